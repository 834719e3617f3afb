"""A run that is cut short keeps what had finished, and spares an earlier file."""

import json
import os
import signal
import subprocess
import time

import pytest


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def cut_short(faulty, out, growing, signal_number):
    """Signals a run once its first result is in `growing`, and returns its exit status."""
    with subprocess.Popen(
        [faulty.path, "run", "--filter", "/(a_right|hangs|z_right)/", "--out", out],
        stdout=subprocess.PIPE,
        start_new_session=True,
        # A shell starts its background jobs with it ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(lambda: growing.exists() and json.loads(growing.read_text())["benchmarks"])
        finally:
            # Ctrl-C reaches the whole group; a kill reaches the one process.
            (os.killpg if signal_number == signal.SIGINT else os.kill)(process.pid, signal_number)
        # The worker shares this pipe, so its end shows that no worker is left.
        process.communicate(timeout=60)
    return process.returncode


@pytest.mark.parametrize(
    ("signal_number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGUSR1, 138), (signal.SIGKILL, -9)],
)
def test_a_signal_leaves_valid_json_with_all_that_finished(faulty, signal_number, status):
    out = faulty.folder / "out.json"
    assert cut_short(faulty, out, out, signal_number) == status
    results = json.loads(out.read_text())
    assert [entry["variant"] for entry in results["benchmarks"]] == ["a_right"]
    assert results["unmeasured"] == []
    assert not results["context"]["complete"]


def test_an_existing_file_gives_way_only_to_a_complete_run(faulty):
    out = faulty.folder / "out.json"
    partial = faulty.folder / "out.partial.json"
    faulty.call("run", "--filter", "/a_right/", "--out", out)
    earlier = out.read_text()
    cut_short(faulty, out, partial, signal.SIGINT)
    assert out.read_text() == earlier

    assert faulty.call("run", "--filter", "/(a|z)_right/", "--out", out).status == 0
    assert len(json.loads(out.read_text())["benchmarks"]) == 2
    assert set(faulty.folder.iterdir()) == {out, partial}
