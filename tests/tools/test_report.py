"""Each format of report, read back by another program."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import pytest
from support.made_up import CORPUS, REAL, results, save, timed, untimed

AWKWARD = [
    "<script>alert(1)</script>",
    "a|b \\| c",
    "\"double\", 'single'; &amp;",
    "=1+1",
    "@all *a* _b_ `c` [d](e) ![f](g) ~~h~~ $i$ http://j.k www.l.m n@o.pq",
    "]]> --> </svg></title> é 😀",
]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.rows, self.in_cell = [], [], False
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag != "td"

    def handle_data(self, data):
        if self.in_cell:
            self.rows[-1][-1] += data

    @property
    def cells(self):
        return {cell for row in self.rows for cell in row}


def written(cubscope, extension, *arguments):
    run = cubscope.call(*arguments, "--out", f"out.{extension}")
    assert run.status in (0, 1), run.stderr
    return (cubscope.folder / f"out.{extension}").read_text()


@pytest.fixture(params=["report runs", "compare runs/0.json runs/7.json", "history runs"])
def awkward(request, cubscope):
    """A command over runs in which every name is awkward."""
    for run in range(8):
        time = 100 if run < 4 else 120
        entries = [
            timed(name, time, family="topk", variant=name, params={"n": 8, name: name})
            for name in AWKWARD
        ]
        document = results(*entries, gpu_name=AWKWARD[0], commit=f"{AWKWARD[1]}{run}")
        save(cubscope.folder / "runs" / f"{run}.json", document)
    return request.param.split()


def test_names_stay_text_in_html(cubscope, awkward):
    page = Page(written(cubscope, "html", *awkward))
    assert page.cells >= set(AWKWARD)
    assert page.tags.count("script") == 1
    assert "svg" in page.tags


def test_names_stay_text_in_githubs_markdown(cubscope, awkward):
    if not shutil.which("cmark-gfm"):
        pytest.skip("no cmark-gfm")
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
    markdown = written(cubscope, "md", *awkward)
    page = Page(subprocess.check_output(command, input=markdown, text=True))
    assert page.cells >= set(AWKWARD)
    assert not {"script", "a", "img", "em", "del"} & set(page.tags)


def profile_with_advice(cubscope, **fields):
    profile = json.loads(
        (Path(__file__).parents[1] / "fixtures/version-1-profile.json").read_text()
    )
    for site in profile["sites"]:
        site["advice"] = [advice | fields for advice in site["advice"]]
    return save(cubscope.folder / "profile.json", profile)


@pytest.mark.parametrize("kind", ["html", "md"])
def test_code_of_several_lines_is_listed_once_and_can_be_pasted(cubscope, kind):
    code = "struct A {\n  B<char>* b; // `c` & *d*\n};\n\n```\n</pre><script>\n"
    page = written(cubscope, kind, "report", profile_with_advice(cubscope, code=code.rstrip()))
    if kind == "md":
        if not shutil.which("cmark-gfm"):
            pytest.skip("no cmark-gfm")
        page = subprocess.check_output(["cmark-gfm", "-e", "table"], input=page, text=True)
    listings = re.findall(r"<pre[^>]*>(?:<code>)?([^<]*)", page)
    assert list(map(unescape, listings)) == [code]
    assert "Listing 1" in Page(page).cells


@pytest.mark.parametrize("rests", [True, False])
def test_a_headline_says_if_its_advice_rests_on_the_data(cubscope, rests):
    profile = profile_with_advice(cubscope, rests_on_data=rests, key_type=None, end_bit=None)
    page = written(cubscope, "md", "report", profile)
    headline = next(line for line in page.splitlines() if "keep the keys as u32" in line)
    assert headline.startswith("At ")
    assert ("rests on this run" in headline) == rests


def test_names_stay_text_in_csv(cubscope, awkward):
    rows = list(csv.DictReader(written(cubscope, "csv", *awkward).splitlines()))
    assert {row["name"] for row in rows} == {"'" * (name[0] in "=@") + name for name in AWKWARD}
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "@"))]


def test_names_stay_text_in_xml_and_in_a_log(cubscope):
    names = [*AWKWARD, "line\n::error::injected \x1b[2J \uffff"]
    file = save(cubscope.folder / "run.json", results(*(timed(name, 1) for name in names)))
    for command in (["report", file], ["compare", file, file]):
        cases = ET.fromstring(written(cubscope, "xml", *command)).iter("testcase")
        assert {case.get("name") for case in cases} == {
            *AWKWARD,
            "line ::error::injected  [2J \ufffd",
        }
    log = cubscope.call("compare", file, file).stdout
    assert "\x1b" not in log
    assert "\n::" not in log


def test_the_hint_after_a_run_is_a_command_that_works(cubscope):
    out = "it's $(a) run.json"
    run = cubscope.call("run", "--filter", "^reduce/host_std/", "--axis", "n=100", "--out", out)
    hint = run.stdout.split("For charts: ")[1].splitlines()[0]
    assert shlex.split(hint)[1:3] == ["report", out]
    subprocess.run(hint, shell=True, cwd=cubscope.folder, check=True)
    assert "<svg" in (cubscope.folder / "it's $(a) run.html").read_text()


def test_conclusions_come_first_and_floors_are_not_ranked(cubscope):
    document = results(
        timed("f/slow/n:8", 30),
        timed("f/quick/n:8", 20),
        timed("f/floor/n:8", 10, is_floor=True),
        untimed("f/wrong/n:8", "invalid", "[order] out of order"),
    )
    html = written(cubscope, "html", "report", save(cubscope.folder / "run.json", document))
    header = html[html.index("<header>") : html.index("</header>")]
    assert "GPU A" in header
    assert "Some failed: 3 validated and timed, 1 invalid." in header
    failure, winner = [row for row in Page(html).rows if row][:2]
    assert failure == ["invalid", "f/wrong/n:8", "[order] out of order"]
    assert (winner[:3], winner[-1]) == (["f n:8", "quick", "20.00 us"], "slow, 1.50×")


def test_a_known_bug_is_neither_hidden_nor_called_new(cubscope):
    known = untimed("f/wrong/n:8", "invalid") | {"known_bug": "it overflows"}
    path = save(cubscope.folder / "run.json", results(timed("f/right/n:8", 20), known))
    html = written(cubscope, "html", "report", path)
    assert "Nothing new failed: 1 validated and timed, 1 invalid" in html


def test_choices_of_a_collective_are_ranked_across_its_tiles(cubscope):
    times = {"raking/n:8/tile:a": 30, "raking/n:8/tile:b": 10, "warp_scans/n:8/tile:a": 20}
    entries = (timed(f"block_scan/{name}", time, timing_mode="net") for name, time in times.items())
    path = save(cubscope.folder / "run.json", results(*entries))
    chart = written(cubscope, "html", "report", path).split("<h2>Collectives")[1].split("</svg>")[0]
    assert re.findall(r">(\w+ [ab])</text>", chart) == ["raking b", "warp_scans a", "raking a"]


def test_the_chart_with_the_most_sizes_leads(cubscope):
    sizes = {"few": (8, 16), "many": (8, 16, 32)}
    entries = [timed(f"{family}/v/n:{n}", 20) for family in sizes for n in sizes[family]]
    path = save(cubscope.folder / "run.json", results(*entries))
    captions = written(cubscope, "html", "report", path).split("<figcaption>")[1:]
    # The scorecard comes first.
    assert [caption.split()[0] for caption in captions[1:]] == ["many", "few"]


def test_one_size_gets_bars_from_the_fastest_down_and_several_get_lines(cubscope):
    def chart(*sizes):
        times = {"slow": 40, "quick": 20}
        entries = [timed(f"f/{name}/n:{n}", time) for name, time in times.items() for n in sizes]
        for entry in entries:
            entry["bytes_per_second"] = 1e11 / entry["real_time"]
        path = save(cubscope.folder / "run.json", results(*entries))
        return written(cubscope, "html", "report", path).split("<svg")[1].split("</svg>")[0]

    bars = chart(8)
    are_lines = ["n (items)" in one for one in (bars, chart(8, 16), chart(8, 16, 32))]
    assert are_lines == [False, False, True]
    assert bars.index(">quick<") < bars.index(">slow<")


def test_a_real_run_has_each_chart_and_its_findings_fix(cubscope):
    html = written(cubscope, "html", "report", CORPUS / "cubscope.json")
    times = {entry["variant"]: entry["real_time"] for entry in REAL["benchmarks"]}
    for words in (
        "throughput (GB/s)",
        "read ceiling 3.18 TB/s",
        f"fast {times['fast'] / times['read_floor']:.2f}×",
        f"{times['global'] / times['shared']:.2f}×, ",
        "wrong rows",
    ):
        assert any(words in chart.split("</svg>")[0] for chart in html.split("<svg")[1:]), words
    assert REAL["findings"][0]["fix"] in Page(html).cells


@pytest.mark.parametrize(
    ("other", "labels"),
    [
        ({"gpu_name": "GPU B"}, ("GPU A", "GPU B")),
        ({"cub_version": "3.2.0"}, ("CUB 3.0.1", "CUB 3.2.0")),
        ({}, ("a.json", "b.json")),
    ],
)
def test_runs_overlay_under_what_sets_them_apart(cubscope, other, labels):
    for name, time, context in (("a", 100, {}), ("b", 50, other)):
        entries = [timed(f"f/v/n:{n}", time) for n in (1024, 4096)]
        save(cubscope.folder / f"{name}.json", results(*entries, **context))
    html = written(cubscope, "html", "report", "a.json", "b.json")
    chart = html.split("<svg")[1].split("</svg>")[0]
    assert all(f">v, {label}<" in chart for label in labels)
    assert f"With {labels[1]} against {labels[0]}: 2 faster." in html


def test_csv_and_junit_have_every_configuration(cubscope):
    statuses = ["invalid", "crashed", "timeout", "skipped"]
    document = results(timed("f/ok/n:8", 12.5), *(untimed(f"f/{s}/n:8", s) for s in statuses))
    file = save(cubscope.folder / "run.json", document)
    rows = csv.DictReader(written(cubscope, "csv", "report", file).splitlines())
    assert [(row["status"], row["time_us"], row["params.n"]) for row in rows] == [
        ("ok", "12.5", "8"),
        *((status, "", "8") for status in statuses),
    ]
    (suite,) = ET.fromstring(written(cubscope, "xml", "report", file))
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("5121")
    assert [case[0].tag for case in suite][1:] == ["failure", "error", "error", "skipped"]


def test_a_page_says_what_a_check_could_not_see(cubscope):
    results = json.loads((CORPUS / "check.json").read_text())
    assert "followed" not in written(cubscope, "md", "report", CORPUS / "check.json")
    results["check"] |= {"observed": False, "dropped": 3}
    (cubscope.folder / "partial.json").write_text(json.dumps(results))
    page = written(cubscope, "md", "report", "partial.json")
    assert "could not all be followed" in page
    assert "3 findings did not fit" in page


def test_a_checks_errors_fail_in_junit(cubscope):
    findings = json.loads((CORPUS / "check.json").read_text())["findings"]
    errors = [finding for finding in findings if finding["severity"] == "error"]
    xml = ET.fromstring(written(cubscope, "xml", "report", CORPUS / "check.json"))
    assert errors
    assert [one.get("message") for one in xml.iter("failure")] == [e["message"] for e in errors]


def test_markdown_fits_in_a_comment_and_says_what_it_left_out(cubscope):
    for name, time in (("a", 100), ("b", 110)):
        save(
            cubscope.folder / f"{name}.json",
            results(*(timed(f"f/v/n:{n}", time) for n in range(5000))),
        )
    for command in ("report", "compare"):
        markdown = written(cubscope, "md", command, "a.json", "b.json")
        assert len(markdown) < 65536
        assert "5000 slower" in markdown[:1000]
        assert "more rows" in markdown


def test_google_benchmarks_compare_script_reads_our_json(faulty):
    script = Path("/usr/share/benchmark/compare.py")
    if not script.exists():
        pytest.skip("no libbenchmark-tools")
    for name in ("a", "b"):
        faulty.call("run", "--filter", "/(a_right|one_wrong)/", "--rounds=2", f"--out={name}.json")
    command = [
        sys.executable,
        script,
        "--no-color",
        "-d",
        "d.json",
        "benchmarks",
        "a.json",
        "b.json",
    ]
    subprocess.run(command, cwd=faulty.folder, check=True)
    a, b, theirs = (json.loads((faulty.folder / f"{name}.json").read_text()) for name in "abd")
    assert theirs[0]["name"] == "faulty/a_right/n:1000"
    change = b["benchmarks"][0]["real_time"] / a["benchmarks"][0]["real_time"] - 1
    assert theirs[0]["measurements"][0]["time"] == pytest.approx(change)
