"""The command around a checked program. No GPU is needed."""

import resource
import shutil
import signal
import subprocess
import sys

import pytest


def overlap_files(run):
    return {found["file"].rsplit("/")[-1] for found in run.findings if found["rule"] == "overlap"}


def test_a_program_without_the_flags_is_unchecked(cubscope):
    run = cubscope.check("true")
    assert (run.status, run.results["check"]["checked"]) == (2, False)
    assert "unchecked" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "either --cflags, or a program"),
        (["--cflags", "--", "true"], "either --cflags, or a program"),
        (["--", "./absent"], "cannot run './absent'"),
        (["--level", "deep", "--", "true"], "--level"),
        (["--suppress", "overlaps", "--", "true"], "no rule 'overlaps'"),
        (["--suppress", "overlap@a.cu:x", "--", "true"], "RULE@FILE:LINE"),
        (["--out", "/dev/null/out.json", "--", "true"], "/dev/null"),
    ],
)
def test_bad_usage_names_its_cause(cubscope, arguments, cause):
    run = cubscope.call("check", *arguments)
    assert (run.status, cause in run.stderr) == (2, True), run.stderr


def test_arguments_and_output_are_the_programs_own(cubscope):
    run = cubscope.check("printf", "<%s>", "--level", "a b", "$HOME;x", "", "[1,2]", "--")
    assert run.stdout == "<--level><a b><$HOME;x><><[1,2]><-->"


def test_children_of_a_script_are_checked_together(cubscope, spellings):
    once = cubscope.check(spellings)
    twice = cubscope.check("sh", "-c", '"$0" 2>/dev/null & "$0"; wait', spellings)
    assert {2 * found["count"] for found in once.findings} == {
        found["count"] for found in twice.findings
    }
    assert len(once.findings) == len(twice.findings) > 0


def test_suppressions_go_by_rule_file_and_line(cubscope, spellings):
    (site,) = (
        found
        for found in cubscope.check(spellings).findings
        if found["rule"] == "overlap" and found["file"].endswith("device_code.cu")
    )
    flags = [
        "--suppress=Overlap@spellings/main.cu",
        f"--suppress=overlap@device_code.cu:{site['line']}",
        "--suppress=overlap@wrapped_library.cu:999",
        "--suppress=overlap@library.cu",
    ]
    run = cubscope.check(spellings, flags=flags)
    assert overlap_files(run) == {"wrapped_library.cu"}
    assert run.results["check"]["suppressed"] > 0


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\n"])
def test_a_file_of_suppressions(cubscope, spellings, line_end):
    file = cubscope.folder / "known.txt"
    lines = ["\ufeff# Ours", "", " Overlap@main.cu  # on purpose", "overlap@device_code.cu"]
    file.write_bytes(line_end.join(lines).encode())
    run = cubscope.check(spellings, flags=["--suppressions", file])
    assert overlap_files(run) == {"wrapped_library.cu"}
    for content, cause in (
        (f"overlap{line_end}overlaps", "line 2: there is no rule"),
        ("#" * 2**17, "KiB"),
    ):
        file.write_text(content)
        run = cubscope.check(spellings, flags=["--suppressions", file])
        assert (run.status, cause in run.stderr) == (2, True)
    assert "No such file" in cubscope.check("true", flags=["--suppressions=absent"]).stderr


def test_calls_that_fail_for_want_of_a_gpu_are_no_pass(cubscope, spellings):
    run = cubscope.check(spellings, flags=["--suppress=overlap"], CUDA_VISIBLE_DEVICES="")
    assert (run.status, run.findings) == (2, [])
    assert "unchecked: DeviceReduce::Sum, which failed" in run.stderr
    assert "nothing was checked" in run.stderr
    cubscope.call("report", "out.json", "--out=out.xml")
    assert "<error" in (cubscope.folder / "out.xml").read_text()


def test_the_programs_own_failure_is_no_success(gpu, cubscope, spellings):
    quiet = ["--suppress=overlap", "--suppress=surprise", "--suppress=pointer"]
    assert cubscope.check(spellings, flags=quiet).status == 0
    run = cubscope.check("sh", "-c", '"$0"; exit 7', spellings, flags=quiet)
    assert (run.status, run.results["check"]["exit_status"]) == (1, 7)


def test_a_process_that_cannot_reach_the_others_prints_its_own_findings(cubscope, spellings):
    run = cubscope.check("env", "CUBSCOPE_LEDGER=/absent/ledger", spellings)
    assert (run.status, run.findings) == (2, [])
    assert "'spellings' prints its own findings" in run.stderr
    assert "error [overlap] DeviceReduce::Sum" in run.stderr


@pytest.mark.alone
def test_a_child_that_outlives_the_program_is_not_lost(cubscope, spellings):
    script = '(sleep 0.3; "$0") &'
    assert overlap_files(cubscope.check("sh", "-c", script, spellings, CUDA_VISIBLE_DEVICES=""))
    # The output is read until the last process has closed it.
    run = cubscope.check("sh", "-c", script.replace("0.3", "4"), spellings)
    assert (run.status, run.findings, "was still running" in run.stderr) == (2, [], True)
    assert "error [overlap]" in run.stderr


def test_a_process_that_the_shell_started_is_not_the_programs(cubscope):
    run = cubscope.call("check", "--", "true", under=["bash", "-c", '"$@" 2> >(cat)', "bash"])
    assert ("not built with the flags" in run.stdout, "still running" in run.stdout) == (
        True,
        False,
    )


def test_a_library_that_does_not_load_is_the_cause(cubscope, spellings):
    (cubscope.folder / "empty.so").write_text("")
    run = cubscope.check("env", f"CUBSCOPE_LIBRARY={cubscope.folder}/empty.so", spellings)
    (failure,) = run.results["check"]["failures"]
    assert (run.status, "empty.so" in failure["name"]) == (2, True)
    assert "not built with the flags" not in run.stderr


def test_the_lack_of_a_driver_is_not_laid_to_another_tool(cubscope, spellings):
    run = cubscope.check(spellings, flags=["--suppress=overlap"])
    assert "another tool" not in run.stderr
    assert run.status != 2 or "no CUDA driver" in run.stderr or "no usable GPU" in run.stderr


def test_a_temporary_folder_that_is_missing_or_full(cubscope, spellings):
    run = cubscope.call("check", "--", spellings, TMPDIR="/absent")
    assert (run.status, "TMPDIR" in run.stderr) == (2, True)

    def allow_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    command = [cubscope.path, "check", "--", spellings]
    done = subprocess.run(command, preexec_fn=allow_small_files, capture_output=True, check=False)
    assert (done.returncode, b"TMPDIR" in done.stderr) == (2, True)


@pytest.mark.parametrize(("name", "status"), [("a b", 2), ("a,b", 2), ("a-b+é", 0)])
def test_flags_are_refused_for_a_folder_that_they_cannot_name(cubscope, name, status):
    prefix = cubscope.folder / name
    for folder in ("bin", "lib/cubscope/checked", "lib64/cubscope/checked"):
        (prefix / folder).mkdir(parents=True)
    for library in ("lib", "lib64"):
        (prefix / library / "cubscope/libcubscope_checker.so").touch()
    command = [shutil.copy(cubscope.path, prefix / "bin"), "check", "--cflags"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, name in (done.stderr if status else done.stdout)) == (status, True)


def test_a_suppression_of_a_caller_needs_lines(cubscope, build):
    program = build / "tests" / "checker" / "programs" / "callers"
    subprocess.run(["strip", "-o", cubscope.folder / "stripped", program], check=True)
    for path, says in ((program, False), ("./stripped", True)):
        run = cubscope.check(path, flags=["--suppress=overlap@callers.cu:999"])
        assert ("cannot tell whether callers.cu:999 is a caller" in run.stderr) == says


@pytest.mark.parametrize("entry", ["cubscope_attach_v1()", "cubscope_attach(0, 0)"])
def test_a_program_with_another_versions_flags_is_to_be_rebuilt(cubscope, entry):
    program = f"import ctypes, os; ctypes.CDLL(os.environ['CUBSCOPE_LIBRARY']).{entry}"
    run = cubscope.check(sys.executable, "-c", program)
    assert (run.status, "rebuild with this cubscope's flags" in run.stderr) == (2, True)


def test_annotations_for_github(cubscope, spellings):
    run = cubscope.check(spellings, flags=["--github"])
    lines = run.stdout.splitlines()
    assert len(lines) == len(run.findings)
    assert "title=[overlap] DeviceReduce%3A%3ASum::d_out" in lines[0]
    assert lines[0].startswith("::error file=")
    more = sum(found["severity"] == "error" for found in run.findings) - 10
    assert lines[9].endswith(f"GitHub shows 10 errors; the log has {more} more.")


def test_run_alone_it_prints_to_stderr(spellings, monkeypatch):
    def stderr():
        return subprocess.run([spellings], capture_output=True, text=True, check=True).stderr

    assert "error [overlap] DeviceReduce::Sum" in stderr()
    monkeypatch.setenv("CUBSCOPE_LEVEL", "off")
    assert stderr() == ""
    monkeypatch.setenv("CUBSCOPE_LIBRARY", "/absent.so")
    assert "runs unchecked: /absent.so" in stderr()
