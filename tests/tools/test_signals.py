"""Under `check` and `profile` a program gets each signal once, and nothing is left behind."""

import contextlib
import fcntl
import json
import os
import pty
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

# Python's handlers merge signals that come together, but its wake-up file gets a byte for each.
PROGRAM = """
import os, signal, sys, time
from pathlib import Path
if "own-group" in sys.argv:
    os.setpgid(0, 0)
signal.set_wakeup_fd(os.open("signals", os.O_WRONLY | os.O_CREAT | os.O_NONBLOCK))
for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP, signal.SIGTSTP}:
    signal.signal(number, lambda *_: None)
Path(os.environ.get("CUBSCOPE_PROFILE_FOLDER", "."), "keys").write_text("1")
Path("pid").write_text(str(os.getpid()))
Path("ready").touch()
if "reads" in sys.argv:
    Path("line").write_text(input())
while not os.path.exists("finish"):
    time.sleep(0.01)
Path("saved").touch()
"""
ENDING = [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGHUP]
OTHERS = [signal.SIGUSR1, signal.SIGPIPE, signal.SIGABRT, signal.SIGRTMAX]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_stopped(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"


class Job:
    """The command in a group of its own, around PROGRAM."""

    def __init__(self, cubscope, command):
        self.cubscope, self.command, self.folder = cubscope, command, cubscope.folder
        self.process = None
        (self.folder / "tmp").mkdir()
        (self.folder / "app.py").write_text(PROGRAM)

    def start(self, *arguments, wrapper=(), ignored=(), terminal=None):
        def prepare():
            for number in ENDING:
                signal.signal(number, signal.SIG_IGN if number in ignored else signal.SIG_DFL)
            if terminal is None:
                os.setpgid(0, 0)
            else:
                os.setsid()
                fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        program = [*wrapper, sys.executable, "app.py", *arguments]
        # Whatever it starts inherits this pipe, whose end shows that no process is left.
        self.process = subprocess.Popen(
            [self.cubscope.path, self.command, "--out=out.json", "--", *program],
            cwd=self.folder,
            env=self.cubscope.environment(self.command) | {"TMPDIR": str(self.folder / "tmp")},
            stdin=subprocess.DEVNULL if terminal is None else terminal,
            stderr=subprocess.PIPE,
            preexec_fn=prepare,
        )
        wait_until((self.folder / "ready").exists)
        self.pid = self.process.pid
        self.program = int((self.folder / "pid").read_text())

    def signals(self):
        return list((self.folder / "signals").read_bytes())

    def await_signals(self, count):
        wait_until(lambda: len(self.signals()) >= count)

    def end(self):
        self.process.communicate(timeout=60)
        assert list((self.folder / "tmp").iterdir()) == []
        return self.process.returncode

    def finish(self):
        """Lets the program save, after time enough for a signal to come again."""
        time.sleep(0.4)
        assert self.process.poll() is None
        (self.folder / "finish").touch()
        status = self.end()
        results = json.loads((self.folder / "out.json").read_text())
        assert ((self.folder / "saved").exists(), self.command in results) == (True, True)
        return status, results["context"]["complete"]


@pytest.fixture(params=["check", "profile"])
def job(request, cubscope):
    job = Job(cubscope, request.param)
    yield job
    (job.folder / "finish").touch()
    if job.process and job.process.poll() is None:
        os.killpg(job.process.pid, signal.SIGKILL)
        job.process.wait()


@pytest.fixture
def terminal():
    keyboard, device = pty.openpty()
    yield keyboard, device
    for descriptor in (keyboard, device):
        with contextlib.suppress(OSError):
            os.close(descriptor)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", ENDING)
def test_a_signal_to_end_comes_once_and_the_program_gets_its_time(job, send, number):
    job.start()
    send(job.pid, number)
    job.await_signals(1)
    assert (job.finish(), job.signals()) == ((128 + number, False), [number])


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_other_signals_come_once_and_interrupt_nothing(job, send):
    job.start()
    for count, number in enumerate(OTHERS, 1):
        send(job.pid, number)
        job.await_signals(count)
    # This program uses no CUB, so there is no verdict.
    assert (job.finish(), job.signals()) == ((2, True), OTHERS)


def test_a_second_signal_is_passed_on_like_the_first(job):
    job.start()
    for count, send in enumerate((os.killpg, os.kill, os.kill, os.killpg), 1):
        send(job.pid, signal.SIGTERM)
        job.await_signals(count)
        time.sleep(0.4)
    assert (job.finish(), job.signals()) == ((143, False), [signal.SIGTERM] * 4)


def test_a_signal_to_the_command_and_then_the_group_as_timeout_sends_it(job):
    job.start()
    os.kill(job.pid, signal.SIGTERM)
    os.killpg(job.pid, signal.SIGTERM)
    assert (job.finish(), job.signals()) == ((143, False), [signal.SIGTERM])


@pytest.mark.parametrize("word", ["cubscope", "app.py"])
def test_a_signal_to_each_process_with_a_word_in_its_command_line(job, word):
    job.start()
    children = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    lines = {int(pid): Path(f"/proc/{pid}/cmdline").read_text() for pid in [job.pid, *children]}
    for pid in [pid for pid, line in lines.items() if word in line.replace(sys.executable, "")]:
        os.kill(pid, signal.SIGTERM)
    job.await_signals(1)
    assert (job.finish(), job.signals()) == ((143, False), [signal.SIGTERM])


def test_a_program_in_a_group_of_its_own_still_gets_the_groups_signal(job):
    job.start("own-group")
    os.killpg(job.pid, signal.SIGINT)
    job.await_signals(1)
    assert (job.finish(), job.signals()) == ((130, False), [signal.SIGINT])


def test_a_program_gets_its_time_though_its_wrapper_ends_at_once(job):
    job.start(wrapper=["sh", "-c", '"$@"; true', "sh"])
    os.killpg(job.pid, signal.SIGTERM)
    assert (job.finish(), job.signals()) == ((143, False), [signal.SIGTERM])


@pytest.mark.parametrize(("key", "number"), [(b"\x03", signal.SIGINT), (b"\x1c", signal.SIGQUIT)])
def test_a_program_reads_the_terminal_and_gets_its_signal_once(job, terminal, key, number):
    keyboard, device = terminal
    job.start("reads", terminal=device)
    os.write(keyboard, b"yes\n")
    line = job.folder / "line"
    wait_until(lambda: line.exists() and line.read_text() == "yes")
    os.write(keyboard, key)
    job.await_signals(1)
    assert (job.finish(), job.signals()) == ((128 + number, False), [number])


def test_a_terminal_that_is_closed(job, terminal):
    keyboard, device = terminal
    job.start(terminal=device)
    os.close(keyboard)
    job.await_signals(1)
    assert (job.finish(), job.signals().count(signal.SIGHUP)) == ((129, False), 1)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_both_stop_and_continue(job, send):
    job.start()
    send(job.pid, signal.SIGTSTP)
    wait_until(lambda: is_stopped(job.pid) and is_stopped(job.program))
    send(job.pid, signal.SIGCONT)
    job.await_signals(1)
    assert (job.finish(), job.signals()) == ((2, True), [signal.SIGCONT])


def test_an_ignored_signal_interrupts_nothing_and_reaches_a_handler(job):
    job.start(ignored=[signal.SIGHUP])
    os.kill(job.pid, signal.SIGHUP)
    job.await_signals(1)
    assert (job.finish(), job.signals()) == ((2, True), [signal.SIGHUP])


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_a_kill_leaves_no_process_and_no_folder(job, send):
    job.start()
    assert list((job.folder / "tmp").iterdir()) != []
    send(job.pid, signal.SIGKILL)
    assert job.end() == -signal.SIGKILL


@pytest.mark.parametrize("command", ["check", "profile"])
@pytest.mark.parametrize("ignoring", ["", "trap '' HUP INT PIPE;"])
def test_the_program_starts_with_the_signals_as_they_were(cubscope, command, ignoring):
    show = ["grep", "^Sig[BI]", "/proc/self/status"]
    under = ["sh", "-c", f'{ignoring} exec "$@"', "sh"]
    plain = subprocess.check_output([*under, *show], text=True)
    assert cubscope.call(command, "--", *show, under=under).stdout == plain


@pytest.mark.parametrize("command", ["check", "profile"])
def test_a_program_that_dies_of_a_warning_is_interrupted(cubscope, command):
    run = cubscope.with_results(command, "--", "sh", "-c", "kill -USR1 $PPID; exec sleep 60")
    assert (run.status, run.results[command]["signal"]) == (128 + signal.SIGUSR1, signal.SIGUSR1)


def test_a_closed_pipe_of_the_commands_is_no_signal_for_the_program(cubscope, spellings):
    reader, writer = os.pipe()
    os.close(reader)
    script = '"$0"; sleep 0.6; touch saved'
    command = [cubscope.path, "check", "--out=out.json", "--", "sh", "-c", script, spellings]
    done = subprocess.run(command, cwd=cubscope.folder, stderr=writer, check=False)
    os.close(writer)
    assert done.returncode == 1
    assert {path.name for path in cubscope.folder.iterdir()} == {"saved", "out.json"}
