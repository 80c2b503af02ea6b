"""What the tests share: the command, the back ends, and variants that cover every switch."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.host import machine, toolchain

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
FAMILIES = list(dict.fromkeys(op.family for op in catalog.public_operations().values()))

GPU = machine.find_gpu()
needs_nvcc = pytest.mark.skipif(not toolchain.find("nvcc"), reason="no nvcc on this machine")
needs_gpu = pytest.mark.skipif(
    not (GPU and toolchain.find("nvcc")), reason="no GPU, or no nvcc, on this machine"
)
BACKENDS = ["cpu", pytest.param("cuda", marks=needs_gpu)]


def start(*arguments, root=ROOT, env=None, cwd=None):
    """The command of the checkout at `root`."""
    search = os.pathsep.join([str(root / "harness"), os.environ.get("PYTHONPATH", "")]).rstrip(
        os.pathsep
    )
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "gapsbench", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": search} | (env or {}),
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell has its background jobs ignore Ctrl-C, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process):
    out, err = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def gapsbench(*arguments, **where):
    return finish(start(*arguments, **where))


def target(backend):
    if backend == "cpu":
        return toolchain.Target.cpu()
    return toolchain.Target.cuda(GPU.architecture if GPU else 90)


def full_compiler():
    """The compiler behind the quick one of conftest.py."""
    tool = toolchain.require("c++")
    return tool.model_copy(update={"path": os.environ.get("FULL_CXX", tool.path)})


def _effective(settings):
    switches = catalog.switches()
    return {
        (name, value)
        for name, value in settings.items()
        if all(settings.get(k, values[0]) in values for k, values in switches[name].needs.items())
    }


def covering_variants(family, backend, names):
    """A few changes of `paper` in which every other value of these switches takes effect."""
    switches = {k: catalog.switches()[k] for k in names}
    wanted = [(name, value) for name, switch in switches.items() for value in switch.values]
    variants = [Variant("paper")]
    while True:
        covered = set().union(*(_effective(v.settings(family, backend)) for v in variants))
        changes = {}
        for name, value in wanted:
            now = Variant("paper", tuple(changes.items())).settings(family, backend)
            needs = switches[name].needs.items()
            needed = {k: values[0] for k, values in needs if now.get(k, values[0]) not in values}
            trial = Variant("paper", tuple((needed | changes | {name: value}).items()))
            if (name, value) not in covered and name not in changes:
                takes_effect = set(trial.changes) <= _effective(trial.settings(family, backend))
                changes = dict(trial.changes) if takes_effect else changes
        if not changes:
            assert covered >= set(wanted)
            return variants[1:]
        variants.append(Variant("paper", tuple(changes.items())))
