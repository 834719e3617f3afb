"""The recipe for Slurm, on a real one of one node, with a host variant in place of the GPU's."""

import getpass
import json
import os
import shlex
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

RECIPE = Path(__file__).parents[2] / "examples" / "ci" / "slurm.sh"
# Its four GPUs are only counted.
CLUSTER = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/node.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:4
PartitionName=all Nodes=ALL Default=YES
"""
GPUS = "".join(f"Name=gpu File=/dev/{name}\n" for name in ("null", "zero", "full", "random"))
# A floor of a second keeps noise from the gate.
PROGRAM = """#!/bin/sh
[ "${SLURM_ARRAY_TASK_ID:-none}" != "$LOST" ] || kill -KILL $$
for word; do
  shift
  case $word in
    --require-gpu) set -- "$@" --rounds=1 --axis=n=100,200,300,400 --axis=type=u32 ;;
    compare) set -- "$@" compare --floor=1000000 ;;
    *host_*) set -- "$@" ^reduce/host_std ;;
    *) set -- "$@" "$word" ;;
  esac
done
"""


def free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


@pytest.fixture
def cluster(request, tmp_path_factory):
    """The environment of its users."""
    if not request.config.getoption("--slurm"):
        pytest.skip("--slurm is not given")
    folder = tmp_path_factory.mktemp("slurm")
    host = socket.gethostname().split(".")[0]
    settings = CLUSTER.format(host=host, ports=free_ports(), user=getpass.getuser(), folder=folder)
    (folder / "slurm.conf").write_text(settings)
    (folder / "gres.conf").write_text(GPUS)
    environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}
    with ExitStack() as running:
        for daemon in ("/usr/sbin/slurmctld", "/usr/sbin/slurmd"):
            process = running.enter_context(subprocess.Popen([daemon, "-D"], env=environment))
            running.callback(process.terminate)
        deadline = time.monotonic() + 120
        state = ["sinfo", "--noheader", "--format=%t"]
        while subprocess.run(state, env=environment, capture_output=True).stdout != b"idle\n":
            assert time.monotonic() < deadline, "the node did not come up"
            time.sleep(0.2)
        yield environment


def test_the_array_gates_on_all_its_shards(cubscope, cluster):
    program = cubscope.folder / "cubscope"
    program.write_text(f'{PROGRAM}exec {shlex.quote(str(cubscope.path))} "$@"')
    program.chmod(0o755)

    def recipe(*arguments, lost=""):
        command = [RECIPE, "./cubscope", *arguments]
        environment = cluster | {"LOST": lost}
        return subprocess.call(command, cwd=cubscope.folder, env=environment, timeout=300)

    assert recipe("first run") == 0
    merged = json.loads((cubscope.folder / "first run" / "results.json").read_text())
    assert len(merged["benchmarks"]) == 4
    assert recipe("100%a", "first run/results.json") == 0
    assert recipe("third", "first run/results.json", lost="3") == 1
    assert recipe("fourth", lost="3") != 0
