"""Starts a Slurm cluster of one node on loopback, with all its files in one folder."""

import os
import shlex
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "srun")

_CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
AccountingStorageType=accounting_storage/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
GresTypes=gpu
MpiDefault=none
NodeName={host} NodeAddr=127.0.0.1 CPUs={cpus} RealMemory=64000 Gres=gpu:2
PartitionName=other Nodes={host} Default=YES
PartitionName=compilers Nodes={host}
PartitionName=cards Nodes={host}
"""


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def _wait(is_ready, folder):
    deadline = time.monotonic() + 60
    while not is_ready():
        assert time.monotonic() < deadline, (folder / "daemons.log").read_text()
        time.sleep(0.2)


def _configure(folder):
    facts = {"host": socket.gethostname().partition(".")[0], "folder": folder}
    facts |= {"ports": [_free_port(), _free_port()], "cpus": len(os.sched_getaffinity(0))}
    (folder / "slurm.conf").write_text(_CONFIG.format(**facts))
    (folder / "gres.conf").write_text("Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n")
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    for name in ("state", "spool", "bin"):
        (folder / name).mkdir()
    conf = f"SLURM_CONF={shlex.quote(str(folder / 'slurm.conf'))}"
    srun = folder / "bin" / "srun"  # The job-step plugin drops SLURM_CONF.
    srun.write_text(f'#!/bin/sh\n{conf} exec {shutil.which("srun")} "$@"\n')
    srun.chmod(0o755)
    return {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": f"{srun.parent}:{os.environ['PATH']}"}


@contextmanager
def cluster(folder):
    """Runs the cluster's daemons, and yields the environment that its clients need."""
    env = _configure(folder)
    munge = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
    with ExitStack() as stack:
        log = stack.enter_context((folder / "daemons.log").open("w"))

        def start(*command):
            daemon = subprocess.Popen(command, env=os.environ | env, stdout=log, stderr=log)
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)

        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *munge)
        _wait((folder / "munge.socket").exists, folder)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        _wait(lambda: ask(env, "sinfo", "-h", "-o%t").strip() == "idle", folder)
        yield env


def ask(env, *command):
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True).stdout


def jobs(env):
    """The fields of each job that the cluster has had."""
    lines = ask(env, "scontrol", "-o", "show", "jobs").splitlines()
    return [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines]
