"""`cubscope tune` on a toy algorithm on the host, whose policy decides its time and its faults."""

import contextlib
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BY_CCCL = ["stream", "std/functional", "std/version"]


def make_cccl(folder, version=300500):
    for header in [*(f"cuda/{name}" for name in BY_CCCL), "thrust/version.h", "cub/version.cuh"]:
        (folder / header).parent.mkdir(parents=True, exist_ok=True)
        (folder / header).write_text("")
    (folder / "cub" / "version.cuh").write_text(f"#define CUB_VERSION {version}\n")
    shutil.copy(HERE / "toy_cccl.cuh", folder)
    return folder


@pytest.fixture(scope="module")
def toy_cccl(tmp_path_factory):
    return make_cccl(tmp_path_factory.mktemp("toy") / "a cccl")


@pytest.fixture
def command(toy_cccl):
    def words(variant="sound", *more):
        cccl = [] if any(word.startswith("--cccl") for word in more) else [f"--cccl={toy_cccl}"]
        return ["tune", "--suite=ci", f"--filter=^toy/{variant}/", *cccl, *more]

    return words


@pytest.fixture
def tune(faulty, command, with_nvcc):
    def run(variant="sound", *more, budget=300, **environment):
        words = command(variant, f"--budget={budget}", *more)
        return faulty.with_results(*words, **with_nvcc | environment)

    return run


def only(run):
    (tuning,) = run.results["tunings"]
    return tuning


def statuses(tuning):
    return {one["policy"]: one["status"] for one in tuning["candidates"]}


def test_the_fastest_policy_is_found_and_written(tune, faulty, schema):
    run = tune("sound", "--header=tuned.cuh", "--out=tuning.html", "--out=tuning.csv")
    tuning = only(run)
    assert run.status == 0, run.stderr
    assert (tuning["cub_policy"], tuning["policy"]) == ("step=1 fault=none", "step=3 fault=none")
    assert (tuning["ended_by"], len(tuning["candidates"])) == ("converged", 3)
    assert tuning["after_us"] < tuning["before_us"]
    assert [other["label"] for other in tuning["elsewhere"]] == ["n/16", "16n"]
    assert list(schema.iter_errors(run.results)) == []

    selector, call = tuning["code"].split("\n\n")
    header = (faulty.folder / "tuned.cuh").read_text()
    assert "policy.step = 3;" in selector
    assert (selector in header, call in header) == (True, True)
    page = (faulty.folder / "tuning.html").read_text()
    assert all(f"<title>step={step}: " in page for step in (2, 3, 4))
    assert "step=3 fault=none" in (faulty.folder / "tuning.csv").read_text()
    assert faulty.call("report", "out.json", "--out=again.md", "--out=again.xml").status == 0
    assert "policy.step = 3;" in (faulty.folder / "again.md").read_text()
    assert faulty.call("compare", "out.json", "out.json").status == 2


def test_where_cubs_policy_is_the_best_it_says_so(tune):
    run = tune("sound", "--axis=best=1")
    tuning = only(run)
    assert (run.status, tuning["policy"]) == (0, tuning["cub_policy"])
    assert tuning["after_us"] == tuning["before_us"] > 0
    assert "CUB's policy is the best" in run.stdout
    assert "policy.step" not in tuning["code"]


def test_a_faulty_policy_costs_only_itself_however_fast_it_is(tune):
    run = tune("treacherous")
    tuning = only(run)
    assert (run.status, tuning["policy"]) == (0, "step=3 fault=none"), run.stdout
    assert {policy: status for policy, status in statuses(tuning).items() if status != "ok"} == {
        "step=3 fault=wrong": "invalid",
        "step=3 fault=wrong_if_small": "invalid",
        "step=3 fault=crashes": "crashed",
        "step=3 fault=does_not_compile": "not-compiled",
        "step=3 fault=lacks_memory_if_small": "skipped",
    }
    assert "2 invalid, 1 crashed, 1 skipped, 1 did not compile" in run.stdout
    assert "planted" in " ".join(one["reason"] or "" for one in tuning["candidates"])


def test_the_whole_space_can_be_searched_for_each_configuration(tune):
    run = tune("sound", "--exhaustive", "--axis=best=2,4")
    tunings = run.results["tunings"]
    assert [one["policy"].split()[0] for one in tunings] == ["step=2", "step=4"]
    assert {(one["ended_by"], len(one["candidates"])) for one in tunings} == {("whole-space", 3)}
    assert ("struct Toy {" in tunings[0]["code"], "struct Toy2 {" in tunings[1]["code"]) == (1, 1)


def test_a_users_keys_are_tuned_on_and_stay_out_of_pages(tune, faulty):
    (faulty.folder / "keys.txt").write_text("\n".join(str(7654321 + i) for i in range(99)))
    run = tune("treacherous", "--input=keys.txt", "--type=u32", "--out=page.html")
    assert (run.status, "/n:99/" in only(run)["name"]) == (0, True), run.stderr
    assert "7654321" in json.dumps(only(run)["candidates"])
    assert "7654321" not in (faulty.folder / "page.html").read_text()


def nvcc_that(tmp_path, with_nvcc, script):
    """It runs the script before it compiles a variant."""
    path = tmp_path / "nvcc"
    real = with_nvcc["CUDACXX"]
    path.write_text(f'#!/bin/sh\ncase "$*" in *-shared*) {script};; esac\nexec "{real}" "$@"\n')
    path.chmod(0o755)
    return str(path)


def test_variants_are_kept_until_a_header_changes(tune, tmp_path, with_nvcc):
    cccl = make_cccl(tmp_path / "edited")
    log = tmp_path / "compiled"
    counting = nvcc_that(tmp_path, with_nvcc, f"echo >> {log}")

    def compiles():
        log.write_text("")
        run = tune("sound", "--exhaustive", "--axis=best=1", f"--cccl={cccl}", CUDACXX=counting)
        assert run.status == 0, run.stderr
        return len(log.read_text())

    assert (compiles(), compiles()) == (2, 0)
    (cccl / "cuda" / "stream").write_text("// edited\n")
    assert compiles() == 2
    assert (Path(with_nvcc["XDG_CACHE_HOME"]) / "cubscope").stat().st_mode & 0o077 == 0


def test_a_budget_that_ends_before_any_policy_is_no_verdict(tune, tmp_path, with_nvcc, faulty):
    pids = tmp_path / "pids"
    slow = nvcc_that(tmp_path, with_nvcc, f"sleep 600 & echo $! >> {pids}; wait")
    cache = str(tmp_path / "cache")
    run = tune("sound", "--header=tuned.cuh", budget=3, CUDACXX=slow, XDG_CACHE_HOME=cache)
    assert (run.status, only(run)["after_us"]) == (2, None)
    assert "within --budget" in run.stdout
    assert not (faulty.folder / "tuned.cuh").exists()
    assert list(tmp_path.glob("cache/cubscope/variants/job*")) == []
    # On a busy machine, a process that was killed may wait a while for its turn to die.
    deadline = time.monotonic() + 30
    for pid in pids.read_text().split():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            while Path(f"/proc/{pid}/stat").read_text().split()[2] not in "ZX":
                assert time.monotonic() < deadline
                time.sleep(0.01)


def test_ctrl_c_keeps_the_best_so_far(faulty, command, tmp_path, with_nvcc):
    # The second generation has the faults, and never ends.
    stuck = tmp_path / "stuck"
    script = f'if grep -q Fault::crashes "$3"; then touch {stuck}; sleep 600; fi'
    environment = os.environ | {
        "CUDACXX": nvcc_that(tmp_path, with_nvcc, script),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    screen, terminal = pty.openpty()
    words = command("treacherous", "--budget=900", "--out=out.json", "--header=tuned.cuh")
    with subprocess.Popen(
        [faulty.path, *words],
        cwd=tmp_path,
        env=environment,
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        deadline = time.monotonic() + 600
        while not stuck.exists() and time.monotonic() < deadline:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(OSError):
            while os.read(screen, 4096):
                pass
    os.close(screen)
    (tuning,) = json.loads((tmp_path / "out.json").read_text())["tunings"]
    assert (process.returncode, tuning["ended_by"]) == (130, "interrupt")
    assert "policy.step = 3;" in (tmp_path / "tuned.cuh").read_text()
    assert b"] 3 tried" in shown


def test_without_the_tools_it_says_how_to_get_them(cubscope, tmp_path, with_nvcc):
    old = make_cccl(tmp_path / "old", 300400)
    for flags, environment, cause in (
        ([], {"CUDACXX": "absent"}, "CUDACXX=absent is no nvcc"),
        ([f"--cccl={old}"], with_nvcc, "CUB 3.4.0 takes no policy"),
        ([f"--cccl={tmp_path}"], with_nvcc, "has no cub/version.cuh"),
    ):
        run = cubscope.call("tune", "--filter=^scan/", *flags, **environment)
        assert (run.status, cause in run.stderr) == (2, True), run.stderr
        assert "pip install" in run.stderr


def test_without_a_gpu_or_a_space_nothing_is_tuned(cubscope, toy_cccl, with_nvcc):
    hidden = with_nvcc | {"CUDA_VISIBLE_DEVICES": ""}
    run = cubscope.call("tune", "--filter=^scan/", f"--cccl={toy_cccl}", **hidden)
    assert (run.status, "no usable GPU" in run.stderr) == (2, True)
    run = cubscope.call("tune", "--filter=^topk/", f"--cccl={toy_cccl}", **hidden)
    assert (run.status, "tune takes sort/cub_radix" in run.stderr) == (2, True)
    run = cubscope.call("tune", "--filter=^sort/cub_merge/", "--axis=bits=0..3", **hidden)
    assert (run.status, "nothing is left to tune: takes no bit" in run.stderr) == (2, True)


@pytest.mark.parametrize("name", ["$(touch ran)", "`touch ran`", 'a"b', "a,b"])
def test_a_path_reaches_no_shell(tune, tmp_path, name):
    run = tune("sound", f"--cccl={make_cccl(tmp_path / name)}")
    assert (run.status, "nvcc cannot be given the path" in run.stderr) == (2, True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("opened", ["cache/cubscope", "cache"])
def test_a_cache_that_others_may_write_is_refused(tune, tmp_path, opened):
    (tmp_path / "cache" / "cubscope").mkdir(parents=True, mode=0o700)
    (tmp_path / opened).chmod(0o777)
    run = tune(XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert (run.status, "cannot keep compiled variants" in run.stderr) == (2, True)


def test_a_header_replaces_only_one_of_ours(tune, faulty):
    header = faulty.folder / "mine.cuh"
    header.write_text("// mine\n")
    assert (tune("sound", "--header=mine.cuh").status, header.read_text()) == (2, "// mine\n")
    assert "--out names it too" in tune("sound", "--header=out.json").stderr
    header.unlink()
    for best in (2, 4):
        assert tune("sound", "--header=mine.cuh", f"--axis=best={best}").status == 0
        assert f"policy.step = {best};" in header.read_text()
    earlier = (faulty.folder / "mine.cuh.~1~").read_text()
    assert "policy.step = 2;" in earlier
    # Otherwise the linker would take the two selectors for one.
    spaces = [re.search(r"inline namespace \w+", text)[0] for text in (earlier, header.read_text())]
    assert spaces[0] != spaces[1]


def test_a_fault_of_cubs_own_policy_is_no_pass(tune, tmp_path):
    header = make_cccl(tmp_path / "faulty") / "toy_cccl.cuh"
    header.write_text(header.read_text().replace("is_wrong ? 1", "is_wrong || n == 1001 ? 1"))
    run = tune("sound", f"--cccl={header.parent}")
    assert (run.status, only(run)["after_us"], only(run)["code"]) == (1, None, "")
    assert "with CUB's own policy, toy/sound/n:1001" in run.stdout


def test_a_size_that_neither_policy_can_run_is_listed(tune, tmp_path):
    header = make_cccl(tmp_path / "short") / "toy_cccl.cuh"
    lacks = "policy.fault == Fault::lacks_memory_if_small && n == 1"
    header.write_text(header.read_text().replace(lacks, "n == 1001"))
    run = tune("sound", f"--cccl={header.parent}")
    assert (run.status, "not tried at n=1001" in run.stdout) == (0, True), run.stdout
