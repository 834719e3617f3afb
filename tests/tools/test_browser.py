"""The HTML report in headless Chromium. Screenshots are left in the build folder."""

import itertools
import json
import re
import shutil
from pathlib import Path

import pytest
from support.made_up import CORPUS, results, save, timed

# Each drawing that leaves its SVG, and each pair of texts that overlap.
MISPLACED = """
return [...document.querySelectorAll("svg")].filter(svg => svg.checkVisibility()).flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const boxes = [...svg.querySelectorAll("text")].filter(text => text.textContent)
    .map(text => [text.textContent, text.getBoundingClientRect()]);
  return boxes.filter(([, a], i) =>
    a.left < frame.left - 1 || a.right > frame.right + 1 || a.bottom > frame.bottom + 1 ||
    boxes.slice(0, i).some(([, b]) =>
      a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 2 && b.top < a.bottom - 2)
  ).map(([text]) => text);
});
"""


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    if not shutil.which("chromedriver"):
        pytest.skip("no chromedriver")
    options = webdriver.ChromeOptions()
    for flag in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--window-size=1280,2400",
    ):
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield driver


def visit(browser, cubscope, *files, scheme="light", scripts=True):
    assert cubscope.call("report", *files, "--out", "report.html").status == 0
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
    browser.get((cubscope.folder / "report.html").as_uri())


def find(browser, selector):
    return browser.find_elements("css selector", selector)


def luminance(colour):
    channels = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.fixture
def everything(cubscope):
    """Runs that bring out every section."""
    for run in range(8):
        entries = [
            timed(
                f"sort/{variant}/n:{2**power}", 2 ** (power - 10) * slowness * (1 + run // 4 / 10)
            )
            for power in (16, 20, 24)
            for slowness, variant in enumerate(["radix", "merge", "thrust"], 1)
        ]
        save(cubscope.folder / "runs" / f"{run}.json", results(*entries, commit=f"{run:012}"))
    save(cubscope.folder / "runs" / "8.json", results(*entries, gpu_name="GPU B"))
    return ["runs", CORPUS / "cubscope.json"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_offline_in_both_schemes(browser, cubscope, build, everything, scheme):
    visit(browser, cubscope, *everything, scheme=scheme)
    browser.save_screenshot(str(build / "tests" / f"report-{scheme}.png"))
    assert {heading.text for heading in find(browser, "h2")} >= {
        "Throughput",
        "Top-k winners",
        "Block-sort penalty",
        "Investigations",
        "Findings",
        "Comparison",
        "History",
    }
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.execute_script(MISPLACED) == []
    assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")

    page = luminance(find(browser, "body")[0].value_of_css_property("background-color"))
    assert (page < 0.5) == (scheme == "dark")
    inks = browser.execute_script(
        """return [...document.querySelectorAll("p, td, a, svg text")].map(element =>
             getComputedStyle(element)[element.matches("text") ? "fill" : "color"])"""
    )
    for ink in map(luminance, set(inks)):
        assert (max(ink, page) + 0.05) / (min(ink, page) + 0.05) >= 4.5


def test_charts_show_where_scripts_are_blocked(browser, cubscope):
    visit(browser, cubscope, CORPUS / "cubscope.json", scripts=False)
    assert not find(browser, "nav input")[0].is_displayed()
    assert len([chart for chart in find(browser, "svg") if chart.is_displayed()]) == 5


def test_one_of_5000_configurations_can_be_found(browser, cubscope):
    shapes = itertools.product(range(5), range(1, 21), range(10, 20), range(1, 6))
    entries = [timed(f"topk/v{v}/rows:{r}/n:{2**p}/k:{k}", 10 + v) for v, r, p, k in shapes]
    visit(browser, cubscope, save(cubscope.folder / "large.json", results(*entries)))
    assert (cubscope.folder / "report.html").stat().st_size < 4e6
    assert browser.execute_script(MISPLACED) == []
    find(browser, "nav input")[0].send_keys("V3/rows:17/n:4096/k:2")
    (row,) = find(browser, "tbody tr:not([hidden])")
    assert row.text.startswith("topk/v3/rows:17/n:4096/k:2 13.00 us")


@pytest.mark.parametrize(("width", "least_in_view"), [(1280, 12), (390, 3)])
def test_a_comparison_shows_its_changes_at_a_glance(browser, cubscope, build, width, least_in_view):
    base = Path(__file__).parents[2] / "reports" / "reference" / "h100.json"
    new = json.loads(base.read_text())
    for entry, factor in zip(new["benchmarks"], itertools.cycle([1, 1.4, 1, 1.12, 1, 0.85, 1])):
        entry["rounds"][0]["median"] *= factor
    new = save(cubscope.folder / "new.json", new)
    assert cubscope.call("compare", base, new, "--out", "page.html").status == 1
    screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    try:
        browser.get((cubscope.folder / "page.html").as_uri())
        browser.save_screenshot(str(build / "tests" / f"comparison-{width}.png"))
        rows = [row.rect for row in find(browser, "#section-1 tbody tr")]
        assert sum(row["y"] + row["height"] <= 800 for row in rows) >= least_in_view
        assert len(find(browser, "#section-1 svg title")) == len(rows) > 80
        (strip,) = find(browser, "#section-1 svg")
        assert width / 2 < strip.rect["x"] + strip.rect["width"] < width
        (box,) = find(browser, "#section-1 .table")
        for side in ("Width", "Height"):
            assert box.get_property(f"scroll{side}") <= box.get_property(f"client{side}")
        assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
        assert browser.execute_script(MISPLACED) == []
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
