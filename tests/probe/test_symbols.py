"""The lines of a finding's callers, however a program's debug information was packed."""

import os
import shutil
import socket
import subprocess

import pytest

SPLIT = "objcopy --only-keep-debug app app.debug; objcopy -g --add-gnu-debuglink=app.debug app"


@pytest.fixture
def app(cubscope, build):
    return shutil.copy(
        build / "tests" / "checker" / "programs" / "callers", cubscope.folder / "app"
    )


def callers(run):
    return sorted((one["file"], one["line"]) for found in run.findings for one in found["callers"])


@pytest.mark.parametrize(
    ("change", "has_lines"),
    [
        ("objcopy --compress-debug-sections=zlib app", True),
        ("objcopy --remove-section=.debug_aranges app", True),
        (SPLIT, True),
        (SPLIT + "; mkdir .debug; mv app.debug .debug", True),
        (SPLIT + "; echo of another build >> app.debug", False),
        (SPLIT + "; rm app.debug", False),
        ("seq 9999 > junk; objcopy --update-section .debug_info=junk app", False),
    ],
)
def test_lines_are_the_same_or_else_unknown(cubscope, app, change, has_lines):
    whole = callers(cubscope.check(app))
    assert [file.endswith("/callers.cu") for file, _ in whole] == [True] * 4
    subprocess.run(["sh", "-ec", change], cwd=cubscope.folder, check=True)
    run = cubscope.check(app)
    assert run.status == 1
    assert [place for place in callers(run) if place[1]] == (whole if has_lines else [])


def test_a_checked_program_needs_no_other_program_and_no_large_stack(app):
    variables = os.environ | {"PATH": "/absent"}
    command = ["/bin/sh", "-c", 'ulimit -s 96; exec "$0"', app]
    alone = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
    assert alone.stderr.count("callers.cu:28 in main") >= 1


def test_no_server_is_asked_for_debug_information(cubscope, app):
    subprocess.run(["strip", app], check=True)
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert cubscope.check(app, DEBUGINFOD_URLS=url, DEBUGINFOD_TIMEOUT="1").status == 1
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
