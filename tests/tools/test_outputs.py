"""No output destroys what a user has, or gives away more than it must."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support.made_up import CORPUS, google_benchmark, results, save, timed

FIXTURES = Path(__file__).parents[1] / "fixtures"
HOST = "--filter ^reduce/host_std/type:u32 --axis n=100"


@pytest.fixture
def belongings(cubscope):
    folder = cubscope.folder
    (folder / "keys.txt").write_text("3\n1\n2\n")
    (folder / "keys.json").write_text("[3, 1, 2]")
    (folder / "link.json").symlink_to("keys.txt")
    (folder / "quiet.json").write_text("overlap\n")
    shutil.copy("/bin/true", folder / "app")
    shutil.copy(CORPUS / "check.json", folder)
    save(folder / "base.json", results(timed("f/v", 100)))
    save(folder / "other.json", results(timed("f/v", 101)))
    save(folder / "foreign.json", google_benchmark(("a", 1, "us", 0)))
    (folder / "package.json").write_text('{"name": "app", "version": "1.0.0"}')
    (folder / "NOTES.md").write_text("## cubscope notes\n\nMine.\n")
    (folder / "index.html").write_text("<!DOCTYPE html>\n<title>cubscope report</title>")
    (folder / "data.csv").write_text("name,family\nAnna,Lee\n")
    (folder / "pom.xml").write_text('<?xml version="1.0"?>\n<testsuites name="pytest">')
    lint = {"$schema": "", "version": "2.1.0", "runs": [{"tool": {"driver": {"name": "lint"}}}]}
    (folder / "lint.sarif").write_text(json.dumps(lint, indent=1))
    for name in ("profile", "diagnose"):
        shutil.copy(FIXTURES / f"version-1-{name}.json", folder / f"{name}.json")
    shutil.copy(FIXTURES / "summaries" / "comparison.json", folder)
    return lambda: {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run --input keys.txt --out keys.txt", "one of the inputs"),
        ("run --input keys.json --out ./keys.json", "one of the inputs"),
        ("run --input keys.txt --out link.json", "one of the inputs"),
        (f"run {HOST} --out keys.txt", "something other than results"),
        (f"run {HOST} --out r.html", "results are JSON"),
        (f"run {HOST} --profile --out base.json", "it has times"),
        ("check --out app -- ./app", "one of the inputs"),
        ("check --out app -- sh -c ./app;true", "something other than results"),
        ("check --out keys.json -- ./app --config=keys.json", "one of the inputs"),
        ("check --suppressions quiet.json --out quiet.json -- ./app", "one of the inputs"),
        ("check --out base.json -- ./app", "it has times"),
        ("check --out new.json --out NOTES.md -- ./app", "something other than"),
        ("check --out index.html -- ./app", "something other than"),
        ("check --out pom.xml -- ./app", "something other than"),
        ("check --out lint.sarif -- ./app", "something other than"),
        ("check --out data.csv -- ./app data.csv", "one of the inputs"),
        ("report check.json --out lint.sarif", "something other than"),
        ("compare base.json other.json --out new.sarif", "the name must end in"),
        ("diagnose --list --out foreign.json", "it has times"),
        ("compare other.json other.json --out base.json", "it has times"),
        ("compare --exec ./app ./app --input keys.json --out keys.json", "one of the inputs"),
        ("compare --exec ./app ./app --keep . --out new.json", "--keep saves a run there"),
        ("history other.json --out base.json", "it has times"),
        ("report check.json --out base.json", "it has times"),
        ("check --out package.json -- ./app", "something other than"),
        ("profile --out package.json -- ./app", "something other than"),
        (f"run {HOST} --out package.json", "something other than"),
        ("diagnose --list --out package.json", "something other than"),
        ("compare base.json other.json --out package.json", "something other than"),
        ("report base.json --out package.json", "something other than"),
        ("report base.json --out new.md --out NOTES.md", "something other than"),
        ("report base.json --out index.html", "something other than"),
        ("history base.json --out data.csv", "something other than"),
        ("compare base.json other.json --out pom.xml", "something other than"),
        ("profile --out NOTES.md -- ./app", "something other than"),
        ("report profile.json --out base.json", "it holds benchmarks"),
        ("profile --out base.json -- ./app", "it holds benchmarks"),
        (f"run {HOST} --out profile.json", "it holds a profile"),
        (f"run {HOST} --out check.json", "it holds a check"),
        (f"run {HOST} --out foreign.json", "another harness"),
        (f"run {HOST} --out comparison.json", "it holds a summary"),
        ("check --out diagnose.json -- ./app", "it holds diagnoses"),
        ("compare base.json other.json --out check.json", "it holds a check"),
    ],
)
def test_an_output_that_would_lose_something_is_refused(cubscope, belongings, command, cause):
    before = belongings()
    run = cubscope.call(*command.split())
    assert (run.status, run.stdout, cause in run.stderr) == (2, "", True), run.stderr
    assert belongings() == before


@pytest.mark.parametrize("variant", ["cub", "host_std"])
def test_a_run_without_a_gpu_leaves_a_baseline(cubscope, belongings, variant):
    before = belongings()["base.json"]
    command = f"run --filter ^scan/{variant}/ --axis n=100 --out base.json"
    run = cubscope.call(*command.split(), CUDA_VISIBLE_DEVICES="")
    assert (run.status, belongings()["base.json"]) == (2, before)
    assert "is left as it was" in run.stderr
    assert json.loads(belongings()["base.partial.json"])["context"]["gpu"] is None


@pytest.mark.parametrize(
    ("command", "name", "status"),
    [
        ("check --out check.json -- true", "check", 2),
        ("diagnose --out diagnose.json", "diagnose", 2),
        ("diagnose --list --out diagnose.json", "diagnose", 0),
    ],
)
def test_results_never_give_way_to_nothing(cubscope, belongings, command, name, status):
    before = belongings()[f"{name}.json"]
    run = cubscope.call(*command.split(), CUDA_VISIBLE_DEVICES="")
    assert (run.status, belongings()[f"{name}.json"]) == (status, before)
    assert "is left as it was" in run.stdout + run.stderr
    assert f"{name}.partial.json" in belongings()


def test_a_profile_and_its_page_never_give_way_to_nothing(cubscope, belongings):
    cubscope.call("report", "profile.json", "--out=profile.html")
    before = belongings()
    run = cubscope.call("profile", "--out=profile.json", "--out=profile.html", "--", "true")
    assert (run.status, run.stderr.count("is left as it was")) == (2, 2)
    assert before.items() < belongings().items()


@pytest.mark.parametrize("command", ["check", "profile"])
def test_a_file_that_the_program_writes_at_the_outputs_path_stays(cubscope, command):
    cubscope.call(command, "--out=r.json", "--", "sh", "-c", "echo mine > r.json")
    assert (cubscope.folder / "r.json").read_text() == "mine\n"
    assert command in json.loads((cubscope.folder / "r.partial.json").read_text())


@pytest.mark.parametrize(
    ("command", "formats"),
    [
        ("report base.json", "html md csv xml json"),
        ("report check.json", "html md csv xml json sarif"),
        ("report profile.json", "html md csv xml json"),
        ("report --reference", "html md"),
        ("compare base.json other.json", "html md csv xml json"),
        ("history base.json other.json", "html md csv json"),
        (f"run {HOST}", "json"),
        (f"run {HOST} --profile", "json"),
    ],
)
def test_an_output_replaces_an_empty_file_and_its_own_kind(cubscope, belongings, command, formats):
    outs = [cubscope.folder / f"out.{extension}" for extension in formats.split()]
    for out in outs:
        out.touch()
    for _ in range(2):
        for out in outs:
            os.utime(out, (0, 0))
        run = cubscope.call(*command.split(), *(f"--out={out}" for out in outs))
        assert run.status == 0, run.stderr
        assert all(out.stat().st_mtime != 0 for out in outs)


def test_a_check_replaces_an_earlier_one(cubscope, belongings, spellings):
    assert cubscope.call("check", "--out=check.json", "--", spellings).status == 1
    assert json.loads(belongings()["check.json"])["check"]["program"] == [str(spellings)]


def test_a_run_in_which_all_was_skipped_is_no_success(cubscope):
    skipped = cubscope.run("^reduce/cub/", axes="n=100", CUDA_VISIBLE_DEVICES="")
    assert (skipped.status, "every configuration was skipped" in skipped.stderr) == (2, True)
    for flags in ([], ["--profile"]):
        run = cubscope.run("^reduce/(cub|host_std)/", *flags, axes="n=100", CUDA_VISIBLE_DEVICES="")
        assert run.status == 0


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w")


def full_disk():
    return open("/dev/full", "w")


@pytest.mark.parametrize("open_stdout", [closed_pipe, full_disk])
@pytest.mark.parametrize(
    "command",
    [
        "compare base.json base.json --out x.md",
        "history base.json --out x.md",
        f"run {HOST} --out x.json",
        "diagnose --list --out x.json",
        "bits keys.txt",
        "list",
    ],
)
def test_files_are_written_though_the_output_is_lost(cubscope, belongings, command, open_stdout):
    with open_stdout() as stdout:
        done = subprocess.run([cubscope.path, *command.split()], stdout=stdout, cwd=cubscope.folder)
    assert done.returncode == 2
    assert "--out" not in command or belongings()[command.split()[-1]]


def test_a_checked_programs_arguments_are_not_stored(cubscope, spellings):
    run = cubscope.check(spellings, "--token=abc")
    assert run.results["check"]["program"] == [str(spellings)]
    assert "token" not in json.dumps(run.results) + run.stderr


def test_pages_name_no_host_or_card(cubscope):
    for run in range(8):
        document = results(timed("f/v", 100 + 50 * (run // 4)), host_name=f"secret-{run}")
        document["context"]["gpu"]["uuid"] = f"GPU-secret-{run}"
        save(cubscope.folder / "runs" / f"{run}.json", document)
    for command, formats in (
        ("report runs", "html md csv xml"),
        ("compare runs/0.json runs/7.json", "html md csv xml json"),
        ("history runs", "html md csv json"),
    ):
        outs = [cubscope.folder / f"{command[:4]}.{extension}" for extension in formats.split()]
        run = cubscope.call(*command.split(), *(f"--out={out}" for out in outs))
        assert "secret" not in run.stdout + "".join(out.read_text() for out in outs), command


def test_controls_do_not_reach_the_terminal(cubscope):
    controls = "\x1b\x85\x9b\u061c\u200f\u2028\u202e\u2066"
    file = save(cubscope.folder / "run.json", results(timed(f"f/a{controls}b", 1)))
    (cubscope.folder / "keys.txt").write_text(f"a{controls[1:]}b\n1\n")
    for command in (["compare", file, file], ["bits", "keys.txt"], ["bits", controls]):
        run = cubscope.call(*command)
        assert not set(controls) & set(run.stdout + run.stderr)


def test_github_makes_no_reference_of_a_name(cubscope):
    file = save(cubscope.folder / "run.json", results(timed("f/#12 GH-3 :tada: @#1", 1)))
    cubscope.call("report", file, "--out=out.md")
    assert "`#`12 GH`-`3 `:`tada: `@#`1" in (cubscope.folder / "out.md").read_text()
