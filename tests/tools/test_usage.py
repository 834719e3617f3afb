"""The command line: what it lists, what it refuses, and what it does without a GPU."""

import json
import os
import pty
import subprocess

import pytest

SMALL = ("--filter", "^reduce/host_std/type:u32", "--axis", "n=100")
NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}


def test_list_names_every_variant_in_text_and_json(cubscope):
    families = json.loads(cubscope.call("list", "--json").stdout)["families"]
    optional = {"cub_batched", "cub_topk", "nondeterministic", "raft"}
    variants = {
        family["name"]: [v["name"] for v in family["variants"] if v["name"] not in optional]
        for family in families
    }
    plain = """adjacent_difference arg_extreme for_each histogram merge partition reduce
        reduce_by_key run_length scan scan_by_key select select_unique transform
        find find_bound segmented_scan"""
    loads = "direct striped transpose vectorize warp_transpose warp_transpose_timesliced"
    assert variants == dict.fromkeys(plain.split(), ["cub", "host_std"]) | {
        "batched_copy": ["cub_copy", "cub_memcpy", "host_std"],
        "block_load_store": loads.split(),
        "block_merge_sort": ["cub", "cub_radix"],
        "block_reduce": ["raking", "raking_commutative_only", "warp_reductions"],
        "block_scan": ["raking", "raking_memoize", "warp_scans"],
        "block_sort": ["device", "global", "resident", "shared"],
        "segmented_reduce": ["cub", "cub_each", "cub_for", "host_std"],
        "segmented_sort": ["cub", "cub_radix", "cub_stable", "fast", "fast_rows", "host_std"],
        "select_indexed": ["cub", "host_std", "kernel", "thrust", "thrust_cached"],
        "sort": ["cub_merge", "cub_radix", "cub_radix_double_buffer", "fast", "host_std", "thrust"],
        "topk": ["cdp", "cub_sort", "fast", "fast_sorted", "heap", "host_std", "read_floor"],
        "warp_merge_sort": ["cub"],
        "warp_reduce": ["cub"],
        "warp_scan": ["cub"],
    }
    words = set(cubscope.call("list").stdout.split())
    assert all(words.issuperset(names) for names in variants.values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("rnu", "did you mean 'run'"),
        ("run --sede 1", "did you mean '--seed'"),
        ("run --suite quikc", "did you mean 'quick'"),
        ("run --axis dsit=normal", "did you mean 'dist'"),
        ("run --axis dist=nromal", "did you mean 'normal'"),
        ("run --filter topk/haep", "topk/heap/type:f32"),
        ("run --filter ^topk --axis n=4 --axis k=5", "k is larger than n"),
        ("run --filter ^topk --axis type=u16", "type must be one of f32"),
        ("run --seed -1", "--seed takes a number"),
        ("run --type u8", "--type requires --input"),
        ("run --input missing.npy", "No such file or directory"),
        ("run --out missing/out.json", "No such file or directory"),
        ("run --out .", "not a regular file"),
        ("run --out /dev/null", "not a regular file"),
    ],
)
def test_bad_usage_exits_2_before_any_work(cubscope, arguments, message):
    run = cubscope.call(*arguments.split())
    assert (run.status, run.stdout) == (2, "")
    assert message in run.stderr
    assert list(cubscope.folder.iterdir()) == []


def test_the_version_is_that_of_the_results(cubscope):
    context = cubscope.with_results("run", *SMALL).results["context"]
    run = cubscope.call("--version")
    assert run.status == 0
    assert run.stdout.startswith(f"cubscope {context['cubscope_version']} ")
    assert f"CUB {context['cub_version']}," in run.stdout


@pytest.mark.parametrize("command", ["", "run", "check", "diagnose", "bits", "compare", "history"])
def test_help_has_an_example(cubscope, command):
    examples = cubscope.call(*command.split(), "--help").stdout.split("Example")[1]
    assert f"cubscope {command}" in examples


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("com", "compare completion"),
        ("run --sh", "--shard --shrink"),
        ("run --suite ''", "ci full quick"),
        ("run --axis sel", "selectivity="),
        ("compare --exec --filter topk/fa", "topk/fast/ topk/fast_sorted/"),
        ("bits --type f", "f16 f32 f64"),
        ("run --input ''", ""),
    ],
)
def test_completion_in_bash(cubscope, typed, offered):
    script = f"""{cubscope.call("completion").stdout}
        COMP_WORDS=(cubscope {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _cubscope; echo "${{COMPREPLY[*]}}" """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout.strip(), done.stderr) == (offered, "")


def test_each_run_gets_a_new_dated_file(cubscope):
    runs = [cubscope.call("run", *SMALL) for _ in range(2)]
    named = {cubscope.folder / run.stdout.split("Results: ")[1].strip() for run in runs}
    assert len(named) == 2
    assert named == set(cubscope.folder.glob("results/20??-??-??T*.json"))


def test_without_a_gpu_host_variants_run_and_the_rest_say_why_not(cubscope):
    run = cubscope.run("^scan/.*u32", axes="n=1000", **NO_GPU)
    assert run.status == 0
    assert run.of_variant("host_std")["real_time"] > 0
    assert run.of_variant("cub")["status"] == "skipped"
    assert run.of_variant("cub")["reason"].startswith("no usable GPU: ")
    assert "Only host variants ran" in run.stdout
    assert "skipped:" not in run.stdout
    too_long = cubscope.run("^scan/.*u32", axes="n=2^27", **NO_GPU).stdout
    assert [line.split()[0] for line in too_long.splitlines() if "skipped:" in line] == ["host_std"]
    assert "No host variant ran either" in too_long


def test_an_axis_that_no_chosen_family_has_is_named(cubscope):
    run = cubscope.run("^scan/host_std/.*u32", axes="n=1000 k=5", **NO_GPU)
    assert (run.status, run.stderr.count("changes nothing")) == (0, 1)
    assert "--axis k changes nothing" in run.stderr


def test_require_gpu_exits_3_and_writes_nothing(cubscope):
    run = cubscope.run("^scan/", "--require-gpu", **NO_GPU)
    assert (run.status, run.results) == (3, None)
    assert "no usable GPU" in run.stderr


def test_a_device_that_does_not_exist_is_bad_usage(cubscope, gpu):
    run = cubscope.run("^scan/", "--device", "999")
    assert (run.status, run.results) == (2, None)
    assert "--device 999 does not exist" in run.stderr


def test_profile_validates_but_reports_no_time(faulty):
    run = faulty.run("/(a_right|one_wrong|stops_working)/", "--profile")
    assert run.results["benchmarks"] == []
    assert run.of_variant("one_wrong")["status"] == "invalid"
    # A second launch would show its fault.
    assert "launched once and validated" in run.of_variant("stops_working")["reason"]


def test_progress_goes_to_a_terminal_and_not_into_a_log(cubscope):
    assert cubscope.call("run", *SMALL).stderr == ""

    screen, terminal = pty.openpty()
    subprocess.run([cubscope.path, "run", *SMALL], cwd=cubscope.folder, stderr=terminal, check=True)
    shown = os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert b"[1/1] reduce/host_std/" in shown


def test_google_benchmarks_environment_has_no_effect(cubscope):
    run = cubscope.run(
        "^reduce/host_std/type:u32",
        axes="n=100",
        BENCHMARK_FILTER="nothing",
        BENCHMARK_OUT="stray.json",
        BENCHMARK_LIST_TESTS="true",
    )
    assert run.of_variant("host_std")["status"] == "ok"
    assert not (cubscope.folder / "stray.json").exists()
