"""The checker with clang as the CUDA compiler, which --clang names. No GPU is needed."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ON_DEVICE_ONLY = """
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
template <class T>
struct Walker : std::iterator_traits<T*> {
  T* at;
  __device__ T& operator*() const { return *at; }
  __device__ void operator++() { ++at; }
  __device__ bool operator!=(Walker other) const { return at != other.at; }
  __device__ long operator-(Walker other) const { return at - other.at; }
};
__global__ void sum(Walker<int> first, Walker<int> last) {
  *first = thrust::reduce(thrust::seq, first, last);
}
"""


@pytest.fixture
def clang(clang_command, cubscope):
    flags = [*cubscope.call("check", "--cflags").stdout.split(), "-O2", f"-I{ROOT}"]

    def compile_with(*arguments):
        command = [*clang_command, *flags, *arguments]
        done = subprocess.run(
            command, cwd=cubscope.folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr[:4000]

    return compile_with


def test_the_flags_draw_no_warning_and_find_a_mistake_with_its_line(clang, toolkit, cubscope):
    libraries = [f"-L{toolkit}/lib64", f"-L{toolkit}/lib", "-lcudart_static"]
    clang("-Wall", "-Werror", ROOT / "tests/package/app.cu", "-o", "app", *libraries)
    run = cubscope.check("./app")
    assert [(one["rule"], one["line"]) for one in run.findings] == [("overlap", 8)]


def test_thrust_compiles_where_the_device_calls_its_algorithms(clang, cubscope):
    clang("-w", "--cuda-device-only", "-S", ROOT / "tests/checker/programs/thrust_calls.cu")
    (code,) = cubscope.folder.glob("*.s")
    # To try the laws of an operator that only the device can call.
    assert re.search(r"entry \w+run_user_code\w+8Subtract", code.read_text())


def test_a_kernel_may_use_an_iterator_that_only_the_device_can_subtract(clang, cubscope):
    (cubscope.folder / "sum.cu").write_text(ON_DEVICE_ONLY)
    clang("-c", "sum.cu")
    assert (cubscope.folder / "sum.o").exists()
