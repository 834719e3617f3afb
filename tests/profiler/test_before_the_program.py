"""What `profile` settles before a round, so that no run of the program is wasted."""

import shutil

import pytest

ROUNDS = ["profile", "--no-advice", "--rounds=2", "--out=out.json", "--"]


def in_shell(cubscope, script, *program):
    """`script` has the command as "$@"."""
    return cubscope.call(*ROUNDS, *program, under=["bash", "-c", script, "bash"])


def test_without_a_gpu_the_program_is_not_run(profile, cubscope):
    run = profile("touch", "ran", flags=["--capture=kept"], CUDA_VISIBLE_DEVICES="")
    assert (run.status, "no usable GPU" in run.stderr) == (2, True)
    assert list(cubscope.folder.iterdir()) == []


def test_with_a_probe_that_cannot_load_the_program_is_not_run(cubscope):
    prefix = cubscope.folder / "prefix"
    for folder in ("bin", "lib/cubscope/checked", "lib64/cubscope/checked"):
        (prefix / folder).mkdir(parents=True)
    for library in ("lib", "lib64"):
        (prefix / library / "cubscope/libcubscope_profiler.so").touch()
    environment = cubscope.environment("profile")
    cubscope.path = prefix / shutil.copy(cubscope.path, prefix / "bin")
    run = cubscope.call("profile", "--", "touch", "ran", **environment)
    assert (run.status, "the probe did not load" in run.stderr) == (2, True)
    assert not (cubscope.folder / "ran").exists()


def test_each_round_reads_a_file_from_where_the_first_did(cubscope):
    (cubscope.folder / "input").write_text("header\n3 1 2\n")
    assert in_shell(cubscope, '{ read -r; "$@"; } < input', "cat").stdout == "3 1 2\n" * 2


@pytest.mark.parametrize(
    "script", ['echo 1 | { sleep 0.2; "$@"; }', 'exec 7< <(echo 1); sleep 0.2; "$@" /dev/fd/7']
)
def test_input_in_a_pipe_is_refused(cubscope, script):
    run = in_shell(cubscope, script, "cat")
    assert (run.status, run.stdout, "is a pipe" in run.stderr) == (2, "", True)


def test_input_that_comes_late_ends_the_rounds(cubscope):
    script = '{ until [ -e ran ]; do sleep 0.02; done; echo 1; } | "$@"'
    run = in_shell(cubscope, script, "sh", "-c", "touch ran; cat; echo round")
    assert (run.status, run.stdout, "is a pipe" in run.stderr) == (2, "1\nround\n", True)


@pytest.mark.parametrize("script", ['mkfifo idle; "$@" <> idle', 'true | { sleep 0.2; "$@"; }'])
def test_a_pipe_without_input_is_no_obstacle(cubscope, script):
    run = in_shell(cubscope, script, "echo", "round")
    assert (run.stdout, "is a pipe" in run.stderr) == ("round\n" * 2, False)


def test_one_round_reads_a_pipe(cubscope):
    run = cubscope.call("profile", "--", "cat", under=["sh", "-c", 'echo 1 | "$@"', "sh"])
    assert run.stdout == "1\n"
