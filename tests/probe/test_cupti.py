"""Which CUPTI a checked program gets. The loader's own log tells, so no GPU is needed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def copies(spellings):
    def loaded(**variables):
        environment = os.environ | {"LD_DEBUG": "files"} | {k: str(v) for k, v in variables.items()}
        done = subprocess.run(
            [spellings], env=environment, capture_output=True, text=True, check=False
        )
        return [Path(one).resolve() for one in re.findall(r"init: (.*/libcupti.*)", done.stderr)]

    return loaded


@pytest.fixture
def toolkits(copies):
    (found,) = copies()
    return found


def put(source, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, path))


def major_of(library):
    return re.search(rb"libcupti\.so\.(1\d)\0", library.read_bytes())[1].decode()


def test_the_copy_that_is_loaded_already_is_the_only_one(copies, toolkits, tmp_path):
    renamed = put(toolkits, tmp_path / "libcupti-1f2e.so.12")
    assert copies(LD_PRELOAD=renamed) == [renamed]


@pytest.mark.parametrize(
    ("loaded", "folder"),
    [
        ("nvidia/cu13/lib/libcudart.so.{}", "nvidia/cu13/lib"),
        ("nvidia/cuda_runtime/lib/libcudart.so.{}", "nvidia/cuda_cupti/lib"),
        ("cuda/lib64/libcudart.so.{}", "cuda/extras/CUPTI/lib64"),
        ("site-packages/mine/static_runtime.so", "site-packages/nvidia/cuda_cupti/lib"),
    ],
)
def test_one_beside_the_programs_cuda_comes_next(copies, toolkits, build, tmp_path, loaded, folder):
    major = major_of(toolkits)
    runtime = put(build / "tests" / "libfake_nvml.so", tmp_path / loaded.format(major))
    assert copies(LD_PRELOAD=runtime) == [toolkits]
    beside = put(toolkits, tmp_path / folder / f"libcupti.so.{major}")
    assert copies(LD_PRELOAD=runtime) == [beside]


def test_one_that_does_not_load_is_passed_over(copies, toolkits, tmp_path):
    (tmp_path / "lib64").mkdir()
    (tmp_path / "lib64" / f"libcupti.so.{major_of(toolkits)}").touch()
    assert copies(CUDA_HOME=tmp_path) == [toolkits]


@pytest.mark.parametrize("name", ["checker", "profiler"])
def test_no_library_brings_a_copy_of_its_own(build, name):
    # In a build, or in one that was packed for a GPU.
    (library,) = [
        *build.glob(f"libcubscope_{name}.so"),
        *build.glob(f"prefix/lib*/cubscope/libcubscope_{name}.so"),
    ]
    needs = subprocess.check_output(["ldd", library], text=True)
    assert ("libc.so" in needs, "libcupti" in needs) == (True, False)
