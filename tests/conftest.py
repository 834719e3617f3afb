"""Fixtures that run the built programs as a user would."""

import ctypes
import functools
import importlib.util
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

COMPILING = ("run", "profile", "tune")


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default=Path("build"), help="the CMake build folder")
    parser.addoption("--nvcc", default="nvcc", help="the CUDA compiler")
    parser.addoption("--archive", type=Path, help="a .tar.gz from cpack")
    parser.addoption("--wheel-environment", type=Path, help="a venv that has the wheel")
    parser.addoption(
        "--slurm", action="store_true", help="start a Slurm that any local user may use"
    )
    parser.addoption("--python", action="append", help="one whose frames are to be read")
    parser.addoption("--clang", help="a clang++ that compiles CUDA")
    parser.addoption(
        "--cccl", action="append", default=[], help="NVCC:FOLDER, another CCCL and its compiler"
    )


def pytest_generate_tests(metafunc):
    if "cccl" in metafunc.fixturenames:
        own = Path(shutil.which(metafunc.config.getoption("--nvcc")) or "").resolve()
        folders = (
            [own.parents[1] / "include" / "cccl", own.parents[1] / "include"]
            if own.is_file()
            else []
        )
        pairs = [(str(own), folder) for folder in folders if (folder / "cub").is_dir()]
        others = [one.split(":") for one in metafunc.config.getoption("--cccl")]
        chosen = [(nvcc, Path(folder)) for nvcc, folder in others] or pairs[:1]
        metafunc.parametrize(
            "cccl", chosen, ids=lambda pair: pair[1].parts[-3] + "/" + pair[1].name
        )


def pytest_configure(config):
    config.addinivalue_line("markers", "alone: it fills the GPU, or goes by how long things take")
    config.addinivalue_line("markers", "slow: on a GPU, it should start before the rest")


@functools.cache
def has_driver():
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    results: dict | None

    @property
    def entries(self):
        return self.results["benchmarks"] + self.results["unmeasured"]

    @property
    def findings(self):
        return self.results["findings"]

    def of_variant(self, variant):
        (entry,) = (entry for entry in self.entries if entry["variant"] == variant)
        return entry


@dataclass
class Program:
    path: Path
    folder: Path

    def environment(self, command):
        # Only tests that ask for `with_nvcc` compile on demand.
        environment = os.environ | {"CUDACXX": "none"} if command in COMPILING else dict(os.environ)
        # `profile` starts only with a driver, which the programs that most tests give it lack.
        if command != "profile" or has_driver():
            return environment
        folders = [self.path.parent / "tests" / "fake_driver", os.environ.get("LD_LIBRARY_PATH")]
        return environment | {"LD_LIBRARY_PATH": ":".join(map(str, filter(None, folders)))}

    def call(self, *arguments, under=(), **environment):
        done = subprocess.run(
            [*under, self.path, *arguments],
            cwd=self.folder,
            env=self.environment(arguments[0] if arguments else "") | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
        return Run(done.returncode, done.stdout, done.stderr, None)

    def run(self, pattern, *arguments, axes="", **options):
        """`axes` is like "n=1,2 type=f32"."""
        settings = [f"--axis={axis}" for axis in axes.split()]
        return self.with_results("run", "--filter", pattern, *settings, *arguments, **options)

    def check(self, *program, flags=(), **options):
        return self.with_results("check", *flags, "--", *program, **options)

    def with_results(self, command, *arguments, **options):
        out = self.folder / "out.json"
        out.unlink(missing_ok=True)
        run = self.call(command, "--out", out, *arguments, **options)
        run.results = json.loads(out.read_text()) if out.exists() else None
        return run


@pytest.fixture(scope="session")
def build(request):
    return request.config.getoption("--build").resolve()


@pytest.fixture(scope="session")
def toolkit(request):
    return Path(shutil.which(request.config.getoption("--nvcc"))).resolve().parents[1]


@pytest.fixture(scope="session")
def with_nvcc(request, tmp_path_factory):
    """The environment in which variants are compiled on demand, into a cache of the tests' own."""
    nvcc = shutil.which(request.config.getoption("--nvcc")) or pytest.skip("there is no nvcc")
    return {"CUDACXX": nvcc, "XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture(scope="session")
def schema():
    jsonschema = pytest.importorskip("jsonschema")
    document = json.loads((Path(__file__).parents[1] / "docs" / "results.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(document)
    return jsonschema.Draft202012Validator(document)


@pytest.fixture(scope="session")
def clang_command(request, toolkit):
    compiler = request.config.getoption("--clang") or pytest.skip("--clang is not given")
    flags = [f"--cuda-path={toolkit}", "--offload-arch=sm_90", "-Wno-unknown-cuda-version"]
    return [compiler, *flags, "-std=c++17", "-isystem", f"{toolkit}/include/cccl"]


@pytest.fixture(scope="session")
def fixtures():
    """Files that releases wrote."""
    return sorted(Path(__file__).parent.glob("fixtures/*.json"))


@pytest.fixture
def cubscope(build, tmp_path):
    return Program(build / "cubscope", tmp_path)


@pytest.fixture
def faulty(build, tmp_path):
    return Program(build / "tests" / "cubscope_faulty", tmp_path)


@pytest.fixture(scope="session")
def spellings(build):
    """A checked program that has findings with a GPU and without."""
    return build / "tests" / "checker" / "programs" / "spellings"


@pytest.fixture(scope="session")
def gpu(build, tmp_path_factory):
    """The GPU's description. Skips the test if there is none."""
    program = Program(build / "cubscope", tmp_path_factory.mktemp("probe"))
    context = program.run("^reduce/cub/", "--profile", axes="n=1").results["context"]
    if context["gpu"] is None:
        assert "CUBSCOPE_REQUIRE_GPU" not in os.environ, context["no_gpu_reason"]
        pytest.skip("no GPU")
    return context["gpu"]


@pytest.fixture
def python(gpu):
    """One that has a package."""

    def find(package):
        if importlib.util.find_spec(package):
            return sys.executable
        other = shutil.which("python3")
        probe = f"import importlib.util as u; exit(not u.find_spec('{package}'))"
        if subprocess.run([other, "-c", probe], check=False).returncode != 0:
            pytest.skip(f"{package} is not installed")
        return other

    return find
