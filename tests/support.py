"""What the tests share: starting the command, the back ends, and variants for every switch."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.files import replacing
from gapsbench.host import machine, toolchain
from gapsbench.machine_code import disassembly

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
# These names have no curve's prefix, so a family that every pairing curve has is SM9's.
FAMILIES = list(dict.fromkeys(op.family for op in catalog.public_operations().values()))
FAMILIES_WITH_SECRETS = list(
    dict.fromkeys(op.family for op in catalog.public_operations().values() if op.secret)
)
FAMILIES_WITH_TEAMS = (
    "gt",
    "pairing",
    "pairing_fixed",
    "pairing_check",
    "verify",
    "receive",
    "exchange",
)

# With this flag, the kernels tell valgrind what they declassify (base/secrets.hpp).
MEMCHECK = ["-DGAPSBENCH_MEMCHECK"] if Path("/usr/include/valgrind/memcheck.h").exists() else []

GPU = machine.find_gpu()
needs_nvcc = pytest.mark.skipif(not toolchain.find("nvcc"), reason="no nvcc on this machine")
needs_gpu = pytest.mark.skipif(
    not (GPU and toolchain.find("nvcc")), reason="no GPU, or no nvcc, on this machine"
)
needs_sass_tools = pytest.mark.skipif(
    bool(toolchain.why_missing(*disassembly.TOOLS)), reason="no nvcc, cuobjdump or nvdisasm"
)
BACKENDS = ["cpu", pytest.param("cuda", marks=needs_gpu)]


def start(*arguments, root=ROOT, env=None, cwd=None):
    """Starts `gapsbench ARGUMENTS` of the checkout at `root`, and returns the process."""
    search = os.pathsep.join(filter(None, [str(root / "harness"), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "gapsbench", *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": search} | (env or {}),
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell makes its background jobs ignore Ctrl-C, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process):
    out, err = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def gapsbench(*arguments, **where):
    """Runs the command to its end."""
    return finish(start(*arguments, **where))


def target(backend):
    if backend == "cpu":
        return toolchain.Target.cpu()
    return toolchain.Target.cuda(GPU.architecture if GPU else 90)


def full_compiler():
    """The real C++ compiler, for which conftest.py may have put in a quick one."""
    tool = toolchain.require("c++")
    return tool.model_copy(update={"path": os.environ.get("FULL_CXX", tool.path)})


def wrapped_compiler(name, flags):
    """A script called `name`, which runs the real compiler with `flags` after all other flags."""
    compiler, script = full_compiler(), paths.cache() / "tools" / name
    with replacing(script) as temporary:
        command = f'{shlex.quote(compiler.path)} "$@" {shlex.join(flags)}'
        temporary.write_text(f"#!/bin/sh\nexec {command}\n")
        temporary.chmod(0o755)
    return compiler.model_copy(update={"path": str(script)})


def built_unit(family, variant, target):
    """Builds a family's unit, and returns its path."""
    operation = next(k for k, op in catalog.operations().items() if op.qualified_family == family)
    unit = build.unit(operation, variant, target)
    unit.run()
    return unit.path


def _effective(settings):
    """The pairs of switch and value that take effect, because what their switch needs is set."""
    switches = catalog.switches()
    return {
        (name, value)
        for name, value in settings.items()
        if all(settings.get(k, values[0]) in values for k, values in switches[name].needs.items())
    }


def covering_variants(family, backend, names):
    """A few changes of `paper` that, with `paper`, give effect to each value of these switches."""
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
            candidate = Variant("paper", tuple((needed | changes | {name: value}).items()))
            if (name, value) not in covered and name not in changes:
                takes_effect = set(candidate.changes) <= _effective(
                    candidate.settings(family, backend)
                )
                changes = dict(candidate.changes) if takes_effect else changes
        if not changes:
            assert covered >= set(wanted)
            return variants[1:]
        variants.append(Variant("paper", tuple(changes.items())))
