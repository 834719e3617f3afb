"""The wheel as pip installed it, in an environment that has nothing else."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def environment(request):
    folder = request.config.getoption("--wheel-environment")
    return (folder or pytest.skip("--wheel-environment is not given")).resolve()


@pytest.fixture(scope="session")
def installed(environment):
    (folder,) = environment.glob("lib/python3*/site-packages/cubscope")
    return folder


@pytest.fixture
def call(environment, tmp_path):
    """With no compiler or toolkit on the path."""

    def run(*command, **variables):
        known = {"PATH": str(environment / "bin"), "HOME": str(tmp_path)}
        known |= {"LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", "")}
        options = {"capture_output": True, "text": True, "check": False}
        return subprocess.run(command, cwd=tmp_path, env=known | variables, **options)

    return run


def test_it_serves_every_python_and_has_the_commands_version(call, installed):
    (metadata,) = installed.parent.glob("cubscope-*.dist-info")
    assert "Tag: py3-none-linux_" in (metadata / "WHEEL").read_text()
    version = metadata.stem.removeprefix("cubscope-")
    for command in (["cubscope"], ["python", "-m", "cubscope"]):
        assert call(*command, "--version").stdout.split()[:2] == ["cubscope", version]


def test_the_command_runs_and_reports(call, tmp_path):
    run = call("cubscope", "run", "--filter=^sort/host_std/", "--axis=n=999", "--out=a.json")
    assert run.returncode == 0, run.stderr
    assert json.loads((tmp_path / "a.json").read_text())["benchmarks"]
    assert call("cubscope", "report", "--reference", "--out=a.html").returncode == 0
    assert "overlap" in call("cubscope", "diagnose", "--list").stdout
    assert "--cccl" in call("cubscope", "tune", "--help").stdout
    assert call("cubscope", "no_such_command").returncode == 2


def test_it_checks_a_program_with_its_own_headers_and_pips_cupti(
    call, installed, request, tmp_path
):
    flags = call("cubscope", "check", "--cflags").stdout.split()
    assert flags[0].startswith(f"-I{installed}/")
    source, app = ROOT / "tests" / "package" / "app.cu", tmp_path / "app"
    subprocess.run([request.config.getoption("--nvcc"), *flags, source, "-o", app], check=True)
    run = call("cubscope", "check", "--", app, LD_DEBUG="files")
    assert "error [overlap]" in run.stderr
    copies = {Path(one).resolve() for one in re.findall(r"init: (.*/libcupti.*)", run.stderr)}
    assert copies == set(installed.parent.glob("nvidia/cu13/lib/libcupti.so.13"))


def test_a_program_under_it_ignores_no_signal(call):
    run = call("cubscope", "check", "--", "/bin/grep", "SigIgn", "/proc/self/status")
    assert run.stdout == call("/bin/grep", "SigIgn", "/proc/self/status").stdout


def test_it_needs_only_the_c_and_cpp_libraries(installed):
    programs = [installed / "bin" / "cubscope", *installed.rglob("libcubscope_*.so")]
    assert len(programs) == 4
    lines = subprocess.check_output(["ldd", *programs], env={"PATH": os.defpath}, text=True)
    needed = {name for name, path in re.findall(r"(\S+)\.so\S* => (.*)", lines)}
    others = {name for name in needed if not name.endswith("-cubscope")}
    assert others <= {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"}
    assert "not found" not in lines
    assert list(installed.rglob("*.a")) == []


def test_the_kernels_load_without_a_framework(call):
    code = "from cubscope._native import Call, prepare\n"
    code += "print(prepare(0, Call(2, 0, 1, 1 << 24, 0, 1 << 24, 1, 1))[1])"
    assert int(call("python", "-c", code).stdout) >= 4 << 24


@pytest.mark.parametrize("framework", ["torch", "cupy"])
def test_a_missing_framework_is_named(call, framework):
    assert (
        f"No module named '{framework}'"
        in call("python", "-c", f"import cubscope.{framework}").stderr
    )
