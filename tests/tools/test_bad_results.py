"""Every command refuses a bad result file with its name and the cause, and harms nothing."""

import json
import math

import pytest
from support.made_up import CORPUS, google_benchmark, nvbench, results, save, timed

GOOD = results(timed("f/v", 100))
TEXT = json.dumps(GOOD, indent=1)
BAD = {
    "empty": ("", "it is empty"),
    "only a mark": ("\ufeff\r\n", "it is empty"),
    "truncated": (TEXT[: len(TEXT) // 2], "cut short"),
    "two documents": (TEXT + TEXT, "is not JSON"),
    "zeros after": (TEXT + "\0\0junk", "zero byte"),
    "csv": ("name,time\nf/v,100\n", "is not JSON"),
    "foreign": ({"name": "a package"}, "not the JSON of cubscope, Google Benchmark or NVBench"),
    "a list": ([1, 2], "not the JSON of"),
    "newer": (GOOD | {"schema_version": 2}, "schema_version is 2"),
    "no context": (GOOD | {"context": 7}, "context: expected an object, not 7"),
    "nested": ("[" * 100_000, "nested more than 64 deep"),
    "wide": (GOOD | {str(key): 0 for key in range(1000)}, "more than 1000 keys"),
    "nan": (results(timed("f/v", 1, real_time=math.nan)), '"f/v": real_time: expected a finite'),
    "infinite": (results(timed("f/v", [1, 1, math.inf])), "expected a finite number"),
    "negative": (results(timed("f/v", -100)), "which is negative"),
    "negative round": (results(timed("f/v", [1, 1, -1])), "a round's median is -1 us"),
    "zero": (results(timed("f/v", 1, real_time=0)), "not a possible time"),
    "no rounds": (results(timed("f/v", 1, rounds=[])), "no rounds"),
    "other unit": (results(timed("f/v", 1, time_unit="ms")), 'time_unit: expected "us", not "ms"'),
    "duplicate": (results(timed("f/v", 1), timed("f/v", 2)), 'duplicate name "f/v"'),
    "google duplicate": (google_benchmark(("a", 1, "us", 0), ("a", 2, "us", 0)), "duplicate name"),
    "google unit": (google_benchmark(("a", 1, "min", 0)), 'not "min"'),
    "google nan": (google_benchmark(("a", math.nan, "us", 0)), "expected a finite number"),
    "google negative": (google_benchmark(("a", -1, "us", 0)), "negative"),
    "nvbench nan": (nvbench(math.nan), 'expected a finite number, not "nan"'),
    "nvbench negative": (nvbench(-1), "negative"),
    "nvbench newer": (nvbench() | {"meta": {"version": {"json": {"major": 2}}}}, "version 2"),
}
COMMANDS = ["compare runs/good.json runs/bad.json", "report runs/bad.json", "history runs"]


def assert_refused(cubscope, cause):
    save(cubscope.folder / "runs" / "good.json", GOOD)
    earlier = cubscope.folder / "earlier.html"
    earlier.write_text("last week's")
    for command in COMMANDS:
        run = cubscope.call(*command.split(), "--out", earlier)
        assert (run.status, run.stdout) == (2, "")
        assert "'runs/bad.json'" in run.stderr
        assert cause in run.stderr
    assert earlier.read_text() == "last week's"


@pytest.mark.parametrize(("content", "cause"), BAD.values(), ids=BAD)
def test_a_bad_file_exits_2(cubscope, content, cause):
    bad = save(cubscope.folder / "runs" / "bad.json", content)
    if isinstance(content, str):
        bad.write_text(content)
    assert_refused(cubscope, cause)


def test_a_file_past_the_size_limit_is_refused_unread(cubscope):
    with save(cubscope.folder / "runs" / "bad.json", GOOD).open("r+") as file:
        file.truncate(2**30 + 1)
    assert_refused(cubscope, "larger than 1 GiB")


def test_a_syntax_error_has_its_true_line_though_samples_are_passed_over(cubscope):
    (cubscope.folder / "bad.json").write_text(TEXT[:-1] + "]")
    line = TEXT.count("\n") + 1
    assert f"line {line}," in cubscope.call("history", "bad.json").stderr


@pytest.mark.parametrize("name", ["cubscope", "google-benchmark", "nvbench"])
def test_a_byte_order_mark_and_crlf_change_nothing(cubscope, name):
    text = json.dumps(json.loads((CORPUS / f"{name}.json").read_text()), indent=2)
    sheets = []
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n")):
        (cubscope.folder / "run.json").write_bytes(saved.encode())
        assert cubscope.call("report", "run.json", "--out", "run.csv").status == 0
        sheets.append((cubscope.folder / "run.csv").read_text())
    assert sheets[0] == sheets[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compare good.json absent.json", "'absent.json': No such file or directory"),
        ("compare good.json good.json --out good.json", "it is one of the inputs"),
        ("compare good.json good.json --threshold nan", "--threshold takes a number"),
        ("compare good.json good.json --suite ci", "--suite requires --exec"),
        ("compare good.json", "NEW is required"),
        ("compare --exec ./absent ./absent", "cannot run './absent'"),
        ("report good.json --out good.json", "it is one of the inputs"),
        ("report good.json --out report.pdf", "must end in .html, .md, .csv, .xml, .json"),
        ("report good.json --out absent/report.html", "No such file or directory"),
        ("report nvbench.json --out merged.json", "it is from NVBench"),
        ("history empty", "has no .json file"),
        ("history . --out history.xml", "must end in"),
        ("run --rounds 0", "--rounds takes a number from 1 to 100"),
        ("run --shard 0/4", "I from 1 to N"),
        ("run --shard 5/4", "I from 1 to N"),
        ("run --shard 4", "I from 1 to N"),
    ],
)
def test_bad_usage_exits_2_and_leaves_the_inputs(cubscope, arguments, message):
    good = save(cubscope.folder / "good.json", GOOD)
    save(cubscope.folder / "nvbench.json", nvbench())
    (cubscope.folder / "empty").mkdir()
    run = cubscope.call(*arguments.split())
    assert (run.status, run.stdout) == (2, "")
    assert message in run.stderr
    assert json.loads(good.read_text()) == GOOD
    assert len(list(cubscope.folder.iterdir())) == 3
