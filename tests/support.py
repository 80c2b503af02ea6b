"""What the tests share: starting the command, the back ends, and variants for every switch."""

import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import pytest

from gapsbench.build import build, commands, sources
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.files import replacing, write_atomically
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

# These compile as a draft does. They also leave out packs of IFMA, which take long to compile and
# which valgrind cannot run. test_packs.py tests those.
QUICK_FLAGS = ["-O1", "-DGAPSBENCH_DRAFT", *MEMCHECK]
if machine.has_extensions(*machine.IFMA):
    QUICK_FLAGS.append("-mno-avx512f")

_STANDARD_HEADERS = ("algorithm", "bit", "cstdio", "cstring", "span", "string_view", "utility")

GPU = machine.find_gpu()
needs_nvcc = pytest.mark.skipif(not toolchain.find("nvcc"), reason="no nvcc on this machine")
needs_gpu = pytest.mark.skipif(
    not (GPU and toolchain.find("nvcc")), reason="no GPU, or no nvcc, on this machine"
)
needs_sass_tools = pytest.mark.skipif(
    bool(toolchain.why_missing(*disassembly.TOOLS)), reason="no nvcc, cuobjdump or nvdisasm"
)
BACKENDS = ["cpu", pytest.param("cuda", marks=needs_gpu)]


def python_environment(root=ROOT):
    """The variables under which Python imports gapsbench from the checkout at `root`.

    They keep the rest of PYTHONPATH, where an offline host has its packages.
    """
    search = os.pathsep.join(filter(None, [str(root / "harness"), os.environ.get("PYTHONPATH")]))
    return os.environ | {"PYTHONPATH": search}


def start(*arguments, root=ROOT, env=None, cwd=None):
    """Starts `gapsbench ARGUMENTS` of the checkout at `root`, and returns the process."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "gapsbench", *map(str, arguments)],
        env=python_environment(root) | (env or {}),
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


def wrapped_compiler(name: str, flags: Sequence[str]) -> toolchain.Tool:
    """A script called `name`, which runs the real compiler with `flags` after all other flags.

    With g++, the script gives each unit its standard headers precompiled.
    """
    compiler, script = full_compiler(), paths.cache() / "tools" / name
    lines = ["#!/bin/sh"]
    if compiler.version.startswith("g++"):
        header = _precompiled_header(compiler, flags, script.parent)
        include = f'set -- -include "${{0%/*}}/{header.name}" "$@"'
        lines.append(f'case "$*" in *" -MF unit.d -c unit.cpp "*) {include};; esac')
    lines.append(f'exec {shlex.quote(compiler.path)} "$@" {shlex.join(flags)}\n')
    with replacing(script) as temporary:
        temporary.write_text("\n".join(lines))
        temporary.chmod(0o755)
    return compiler.model_copy(update={"path": str(script)})


def _precompiled_header(compiler: toolchain.Tool, flags: Sequence[str], folder: Path) -> Path:
    """A header with the standard headers of a unit. Under other flags, g++ reads its text."""
    text = "".join(f"#include <{name}>\n" for name in _STANDARD_HEADERS)
    command = [compiler.path, *commands.CPU_FLAGS, *toolchain.Target.cpu().flags, *flags]
    name = sources.fingerprint(map(os.fsencode, [text, compiler.version, *command]))
    header = folder / f"standard-{name}.hpp"
    if not (precompiled := header.with_suffix(".hpp.gch")).exists():
        write_atomically(header, text)
        with replacing(precompiled) as temporary:
            subprocess.run([*command, header, "-o", temporary], check=True)
    return header


def built_unit(family, variant, target):
    """Builds a family's unit, and returns its path."""
    operation = next(k for k, op in catalog.operations().items() if op.qualified_family == family)
    unit = build.unit(operation, variant, target)
    unit.run()
    return unit.path


def with_small_tables(variant: Variant, backend: str = "cpu") -> Variant:
    """The variant with windows of 4 bits on a CPU, which takes seconds to fill a large table."""
    return variant.changed((("fixed_window", 4),)) if backend == "cpu" else variant


def quick_variant(preset: str, backend: str) -> Variant:
    """A preset, for a test that is not about its tables. Those of `guess` are the slow ones."""
    return with_small_tables(Variant(preset), backend) if preset == "guess" else Variant(preset)


def _effective(settings):
    """The pairs of switch and value that take effect, because what their switch needs is set."""
    switches = catalog.switches()
    return {
        (name, value)
        for name, value in settings.items()
        if all(settings.get(k, values[0]) in values for k, values in switches[name].needs.items())
    }


@cache
def covering_variants(family, backend, names):
    """A few changes of `paper` that, with `paper`, give effect to each value of these switches."""
    switches = {k: catalog.switches()[k] for k in names}
    wanted = [(name, value) for name, switch in switches.items() for value in switch.values]
    variants = [Variant("paper")]
    while True:
        covered = set().union(*(_effective(v.settings(family, backend)) for v in variants))
        changes = {}
        for name, value in wanted:
            if (name, value) in covered or name in changes:
                continue
            now = Variant("paper", tuple(changes.items())).settings(family, backend)
            needs = switches[name].needs.items()
            needed = {k: values[0] for k, values in needs if now.get(k, values[0]) not in values}
            candidate = Variant("paper", tuple((needed | changes | {name: value}).items()))
            if set(candidate.changes) <= _effective(candidate.settings(family, backend)):
                changes = dict(candidate.changes)
        if not changes:
            assert covered >= set(wanted)
            return variants[1:]
        variants.append(Variant("paper", tuple(changes.items())))
