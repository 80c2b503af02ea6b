"""The command `compute`, which runs the kernels on a user's case file."""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import agrees, build_kernels, compute
from gapsbench.cli.options import Backend
from gapsbench.common.errors import InputError, JobError
from gapsbench.common.progress import console
from gapsbench.host import machine, setups, toolchain
from gapsbench.inputs import cases


def _restart_under_the_launcher() -> None:
    """The kernels run within this process, so it is the one that GAPSBENCH_LAUNCHER must start."""
    if launcher := setups.launcher():
        command = [*launcher, sys.executable, *sys.orig_argv[1:]]
        os.execvpe(launcher[0], command, os.environ | {"GAPSBENCH_LAUNCHER": ""})


def compute_cases(
    file: Annotated[
        Path, typer.Argument(metavar="CASES.json", help="See docs/reference/operations.md.")
    ],
    variant: Annotated[
        str | None,
        typer.Option(help="Such as paper+scalar_mul=wnaf. Default: hardened for secrets, or best."),
    ] = None,
    backend: Backend = "auto",
    check: Annotated[
        bool, typer.Option("--check", help="Compare with the file's outputs.")
    ] = False,
    fixed_key: Annotated[
        bool, typer.Option("--fixed-key", help="Use the kernels of the workload fixed_key.")
    ] = False,
) -> None:
    """Run the kernels on your inputs. The output has one JSON object per case."""
    _restart_under_the_launcher()
    chosen, loaded = None if variant is None else Variant.parse(variant), cases.load(file)
    if check and not loaded:
        raise InputError(f"{file} has no cases, so --check has nothing to compare.")
    if check and (bare := next((case for case in loaded if case.expected is None), None)):
        raise InputError(f"{file}: --check needs an output for {bare.label}.")
    if chosen and chosen.whole_kernel and backend == "auto":
        backend = chosen.whole_kernel.backend
    target, fallback = toolchain.choose_target(backend, machine.describe())
    if fallback:
        console.print(f"{fallback}: using the CPU back end.")
    build_kernels(loaded, chosen, target)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the batch.
    outputs = compute(loaded, chosen, target, fixed_key)
    print(json.dumps(outputs, indent=1))
    for case, output in zip(loaded, outputs, strict=True):
        if case.fault:
            state = "is invalid" if output == cases.INVALID else "does not verify"
            console.print(f"{case.label} {state}: {case.fault}.")
    if check:
        wrong = [
            f"{c.label}: the expected {c.expected_fault}" if c.expected_fault else c.label
            for c, output in zip(loaded, outputs, strict=True)
            if not agrees(c, output)
        ]
        if wrong:
            raise JobError("\n  ".join([f"{len(wrong)} of {len(loaded)} outputs differ:", *wrong]))
        console.print(f"All {len(loaded)} cases agree.")
