"""`run --input`, `bits`, and the way from a wrong result to a small file that shows it."""

import json
import os
import random
import shlex
import struct
import subprocess

import pytest

ON_INPUT = {"select", "select_indexed", "select_unique", "sort", "topk"}


def write_keys(program, keys, name="keys.txt"):
    (program.folder / name).write_text("".join(f"{key}\n" for key in keys))
    return name


def run_again(program, command):
    """As a shell would split it."""
    path, *arguments = shlex.split(command)
    assert path == str(program.path)
    return program.with_results(*arguments)


def test_input_runs_the_sorts_and_selections(cubscope):
    noise = random.Random(1)
    name = write_keys(cubscope, [noise.randrange(-999, 999) / 8 for _ in range(5000)])
    run = cubscope.with_results("run", "--input", name)
    assert (run.status, run.findings) == (0, [])
    assert run.stdout.startswith("keys.txt: 5000 keys of f32, column 1 from line 1\n")
    assert {entry["family"] for entry in run.results["benchmarks"]} == ON_INPUT
    assert {(e["params"]["n"], e["params"]["dist"]) for e in run.entries} == {(5000, "file")}


@pytest.mark.parametrize(
    "keys", [[1.5, "nan", 2], [1.5, "-inf", 2], ["3e38"] * 50 + [1.5], ["-1.7e308"] * 50 + [1.5]]
)
def test_a_sum_that_cannot_be_checked_is_not_called_wrong(cubscope, keys):
    name = write_keys(cubscope, keys)
    run = cubscope.run("^(segmented_)?(reduce|scan)(_by_key)?/host_std/", "--input", name)
    assert (run.status, len(run.entries)) == (2, 6)
    assert all("keys are not finite, or too large" in entry["reason"] for entry in run.entries)


@pytest.mark.parametrize("key_type", ["u8", "i16", "i64", "f16", "f64"])
def test_every_type_can_be_sorted(cubscope, key_type):
    run = cubscope.run("^sort/", "--input", write_keys(cubscope, [3, 1, 2]), "--type", key_type)
    assert run.status == 0
    assert {entry["params"]["type"] for entry in run.results["benchmarks"]} == {key_type}


def test_a_variant_gets_the_files_keys(faulty):
    for keys, status in [([17, 5, 400], 1), ([400, 5, 17], 0)]:
        assert faulty.run("/loses_400", "--input", write_keys(faulty, keys)).status == status


def test_the_keys_decide_their_axes(cubscope):
    name = write_keys(cubscope, range(10))
    assert "--input decides the axis n" in cubscope.run(".", "--input", name, axes="n=5").stderr
    assert (
        "do not make 3 equal rows" in cubscope.run("^topk", "--input", name, axes="rows=3").stderr
    )
    run = cubscope.run("^topk/host_std", "--input", name, axes="rows=2 k=3")
    assert run.of_variant("host_std")["params"]["n"] == 5


def test_a_large_file_is_held_once(cubscope):
    def peak_bytes(size):
        with (cubscope.folder / "keys.bin").open("wb") as file:
            file.truncate(size)
        command = [cubscope.path, "run", "--input=keys.bin", "--type=u32", "--filter=/host_std/"]
        process = subprocess.Popen([*command, "--profile"], cwd=cubscope.folder)
        _, status, usage = os.wait4(process.pid, 0)
        # The keys are read, and are too many for any host variant.
        assert os.waitstatus_to_exitcode(status) == 2
        return usage.ru_maxrss * 1024

    size = 1 << 29
    peak = peak_bytes(size)
    assert size < peak
    assert peak_bytes(2 * size) - peak == pytest.approx(size, rel=0.25)
    # With a GPU the process takes more, whatever the file.
    results = json.loads(next(cubscope.folder.glob("results/*.json")).read_text())
    assert peak < 1.25 * size or results["context"]["no_gpu_reason"] is None


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ("--min 1 --max 30", ("u32", 0, 5, 1, 3)),
        ("--min 0 --max 255", ("u32", 0, 8, 1, 3)),
        ("--min 0 --max 256", ("u32", 0, 9, 2, 2)),
        ("--min 1024 --max 1279", ("u32", 0, 8, 1, 3)),
        ("--min 9 --max 9", ("u32", 0, 0, 0, 4)),
        ("--min -1 --max 1", ("i32", 0, 32, 4, 0)),
        ("--min -30 --max -1 --type i64", ("i64", 0, 5, 1, 7)),
        ("--min 1 --max 1.5", ("f32", 0, 23, 3, 1)),
        ("--min=-inf --max inf --type bf16", ("bf16", 0, 16, 2, 0)),
    ],
)
def test_bits_between_bounds(cubscope, bounds, expected):
    advice = json.loads(cubscope.call("bits", "--json", *bounds.split()).stdout)
    fields = ("type", "begin_bit", "end_bit", "passes", "passes_saved")
    assert tuple(advice[field] for field in fields) == expected
    assert advice["call"].endswith(f"num_items, {expected[1]}, {expected[2]});")
    assert advice["call"] in cubscope.call("bits", *bounds.split()).stdout


def test_bits_of_a_file_leaves_out_constant_low_bits(cubscope):
    run = cubscope.call("bits", write_keys(cubscope, [4096 * i + 5 for i in range(200)]))
    assert "begin_bit 12, end_bit 20: 1 of 4 passes, 3 saved" in run.stdout


def test_bits_says_what_else_would_help(cubscope):
    assert "With -5 subtracted" in cubscope.call("bits", "--min=-5", "--max=5").stdout
    assert "need no sort" in cubscope.call("bits", write_keys(cubscope, [4, 4])).stdout
    assert "descending sort needs all" in cubscope.call("bits", "--min=0", "--max=0.5").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either a file, or both bounds"),
        ("--min 1", "either a file, or both bounds"),
        ("keys.txt --min 1 --max 2", "either a file, or both bounds"),
        ("--min 3 --max 2", "--min 3 is above --max 2"),
        ("--min 1 --max 300 --type u8", "--max: '300' does not fit u8"),
        ("--min one --max 2", "--min: 'one' is not a number"),
        ("--min 0 --max nan", "NaN is no bound"),
        ("--min 0 --max 1 --type u23", "did you mean"),
    ],
)
def test_bad_usage_of_bits(cubscope, arguments, message):
    run = cubscope.call("bits", *arguments.split())
    assert (run.status, run.stdout) == (2, "")
    assert message in run.stderr


def test_a_failure_prints_the_command_that_reproduces_it(faulty):
    run = faulty.run("/(a_right|one_wrong|throws)/", "--seed", "9", axes="n=600,700")
    assert len(run.results["unmeasured"]) == 4
    for entry in run.results["unmeasured"]:
        assert entry["reproduce"] in run.stdout
        again = run_again(faulty, entry["reproduce"])
        assert (again.status, again.entries, again.results["context"]["seed"]) == (1, [entry], 9)


def test_a_files_name_stays_one_word_in_the_command(faulty):
    name = write_keys(faulty, ["the key", 17, 400], "it's $(a) file.csv")
    (entry,) = faulty.run("/loses_400", "--input", name, "--column", "the key").entries
    assert run_again(faulty, entry["reproduce"]).entries == [entry]


def test_shrinking_leaves_the_keys_that_matter(faulty):
    run = faulty.run("/(a_right|loses_400_after_17)/", "--shrink")
    assert run.status == 1
    (saved,) = faulty.folder.glob("*.npy")
    assert saved.read_bytes()[128:] == struct.pack("<2I", 17, 400)
    command = run.of_variant("loses_400_after_17")["shrunk"]
    assert command in run.stdout
    (entry,) = run_again(faulty, command).entries
    assert (entry["status"], entry["params"]["n"]) == ("invalid", 2)
    assert pytest.importorskip("numpy").load(saved).tolist() == [17, 400]


def test_shrinking_a_fault_that_needs_a_second_launch(faulty):
    run = faulty.run("/stops_working/", "--shrink")
    assert run_again(faulty, run.of_variant("stops_working")["shrunk"]).status == 1


def test_nothing_is_shrunk_where_nothing_is_wrong(faulty):
    assert faulty.run("/a_right/", "--shrink").status == 0
    assert list(faulty.folder.glob("*.npy")) == []


def test_cubs_own_bug_shrinks_to_one_sample(cubscope, gpu):
    run = cubscope.run("^histogram/cub/", "--shrink", axes="type=i16 n=2^20")
    if run.results["benchmarks"]:
        pytest.skip("this CUB has no such bug")
    (entry,) = run_again(cubscope, run.of_variant("cub")["shrunk"]).entries
    assert (entry["status"], entry["params"]["n"]) == ("invalid", 1)
