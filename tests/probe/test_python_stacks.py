"""The frames that the profiler reads, against those that Python itself gives."""

import subprocess
import sys
import textwrap

import pytest

START = """
import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
for name in ("frames", "interpreter", "unknown_version"):
    getattr(library, name).restype = ctypes.c_char_p
frames = library.frames

def own(frame):
    line = f"{frame.f_code.co_filename}:{frame.f_lineno} {frame.f_code.co_name}\\n"
    return line + (own(frame.f_back) if frame.f_back else "")

def check():
    read, expected = frames().decode().splitlines(), own(sys._getframe()).splitlines()
    users = [line for line in expected if "/lib/python3." not in line]
    assert read == users[:6], (read, expected)
    print(len(read))
"""


def pytest_generate_tests(metafunc):
    metafunc.parametrize("interpreter", metafunc.config.getoption("--python") or [sys.executable])


@pytest.fixture
def output_of(interpreter, build, tmp_path):
    def run(code):
        script = tmp_path / "skript é 日本.py"
        script.write_text(START + textwrap.dedent(code), encoding="utf-8")
        command = [interpreter, script, build / "tests" / "libpython_frames.so"]
        return subprocess.check_output(command, encoding="utf-8").split()

    return run


@pytest.fixture
def has_gil(output_of):
    code = "import sysconfig; print(bool(sysconfig.get_config_var('Py_GIL_DISABLED')))"
    return output_of(code) == ["False"]


@pytest.fixture
def counts_of(output_of, has_gil):
    if not has_gil:
        pytest.skip("this Python has no GIL")
    return lambda code: [int(word) for word in output_of(code)]


def test_only_a_python_without_the_gil_is_unknown(output_of, has_gil):
    code = "print(library.interpreter().decode() == sys.executable, bool(frames()))\n"
    code += "print(library.unknown_version().decode()[:2] or 'known')"
    assert output_of(code) == ["True", *(["True", "known"] if has_gil else ["False", "3."])]


def test_each_kind_of_frame(counts_of):
    code = """
        import asyncio, threading
        class Built:
            def __init__(self):
                check()
        def generator():
            yield check()
        async def coroutine():
            await asyncio.sleep(0)
            check()
        check()
        for _ in range(200):  # Until the interpreter has specialised the call.
            Built()
        list(generator())
        sorted([1], key=lambda _: check())
        asyncio.run(coroutine())
        thread = threading.Thread(target=check)
        thread.start(), thread.join()
    """
    counts = counts_of(code)
    assert counts[:203] == [2] + [3] * 202
    assert len(counts) == 205


def test_code_at_the_address_of_earlier_code_has_its_own_lines(counts_of):
    code = """
        for cell in range(300):
            exec(compile("\\n" * (cell % 7) + "check()", f"<cell {cell % 11}>", "exec"))
    """
    assert counts_of(code) == [3] * 300


def test_a_deep_stack_is_cut_and_keeps_the_users_line_above_a_package(output_of, counts_of):
    code = """
        def deep(n):
            return deep(n - 1) if n else check()
        deep(300)
    """
    assert counts_of(code) == [6]
    code = """
        source = "def deep(n):\\n return deep(n - 1) if n else frames()"
        exec(compile(source, "/env/site-packages/a.py", "exec"))
        print(deep(60).decode().split()[-1])
    """
    assert output_of(code) == ["<module>"]
