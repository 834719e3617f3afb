"""The docs' C++ examples are code that compiles, and their links lead somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def test_cpp_examples_are_the_files_that_they_name():
    pattern = r"`([\w/]+\.(?:cu|cpp))`[^`]*```cpp\n(.*?)```"
    examples = [found for page in PAGES for found in re.findall(pattern, page.read_text(), re.S)]
    assert examples
    for path, code in examples:
        assert code in (ROOT / path).read_text(), path


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {path}#{anchor}"


def test_the_symptoms_lead_to_entries_of_their_rule(cubscope):
    catalogue = cubscope.with_results("diagnose", "--list").results["diagnoses"]
    rows = re.findall(r"\[([\w-]+)\]\(rules.* `([\w-]+)` \|$", read("symptoms.md"), re.M)
    assert rows
    assert set(rows) <= {(entry["rule"], entry["name"]) for entry in catalogue}


def test_the_table_has_every_entry_of_the_catalogue(cubscope):
    catalogue = cubscope.with_results("diagnose", "--list").results["diagnoses"]
    assert [e["name"] for e in catalogue if f"`{e['name']}`" not in read("catalogue.md")] == []


def read(page):
    return (ROOT / "docs" / page).read_text()


def test_the_known_bugs_are_those_of_the_list():
    source = (ROOT / "core" / "cub_bugs.hpp").read_text()
    bugs = re.findall(r"""(\d)0(\d)'(\d)0(\d), (\d)0(\d)'(\d)0(\d),\s*"([^"]+)""", source)
    assert len(bugs) == source.count("constexpr CubBug ")
    rows = read("cases.md").replace("`", "").lower()
    for major, _, minor, patch, last_major, _, last_minor, last_patch, cause in bugs:
        versions = f"{major}.{minor}.{patch} to {last_major}.{last_minor}.{last_patch}"
        assert f"| {versions} | {cause} |" in rows
        if "levels" in cause or "samples" in cause:
            assert f"i16 is wrong | A bug of CUB {versions} |" in read("symptoms.md")


def test_the_paths_that_pages_name_exist():
    folders = "|".join(one.name for one in ROOT.glob("*/") if (one / "CMakeLists.txt").exists())
    for page in PAGES:
        for path in re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/]*\.\w+", page.read_text()):
            assert (ROOT / path).exists() or page.name == "adding-a-case.md", f"{page.name}: {path}"


def test_the_changelog_opens_with_this_version(cubscope):
    version = re.search(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1]
    assert cubscope.call("--version").stdout.split()[:2] == ["cubscope", version]
