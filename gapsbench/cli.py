"""The `gapsbench` command. Data goes to stdout, progress and errors to stderr."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from gapsbench import __version__, judging, options, paths
from gapsbench.errors import GapsbenchError, InputError, JobError, choose
from gapsbench.harness import cases, listing, machine, toolchain, workflow
from gapsbench.harness.compute import agrees, compute
from gapsbench.harness.doctor import examine
from gapsbench.harness.progress import console
from gapsbench.harness.variant import Variant
from gapsbench.options import Backend, Out
from gapsbench.records import MachineFolder

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gapsbench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Reproduce GPU cryptography papers on your own card."""


def _print_table(rows: listing.Rows) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for i, heading in enumerate(rows[0]):
        table.add_column(heading, no_wrap=i == 0, overflow="fold")
    for row in rows[1:]:
        table.add_row(*row)
    width = None if sys.stdout.isatty() else 1000  # In a pipe, a row stays on one line.
    Console(markup=False, highlight=False, emoji=False, width=width).print(table)


@app.command()
def reproduce(
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY]...", help="gaps (default), xie, beyond, gaps/table4, or a YAML file."
        ),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Few sizes, 3 repetitions.")] = False,
    backend: Backend = "auto",
    out: Out = Path(),
) -> None:
    """Build, check and measure studies, and write their tables and figures."""
    workflow.run_and_print(workflow.prepare(studies or ["gaps"], backend, quick, out))


@app.command()
def render(
    results: Annotated[
        Path | None, typer.Argument(help="A folder of results. Default: the reference run.")
    ] = None,
    out: Out = Path(),
) -> None:
    """Write tables and figures from stored results. Needs no compiler or GPU."""
    from gapsbench.analysis.render import render as render_folder  # Slow to import.

    source = results or paths.REFERENCE
    folders = MachineFolder.below(source) or MachineFolder.below(source / "results")
    if not any(folder.studies() or folder.inspections() for folder in folders):
        raise InputError(f"{source} holds no finished study. `gapsbench reproduce` makes one.")
    for folder in folders:
        place = folder.path.resolve()
        parent = "reference" if place.parent == paths.REFERENCE.resolve() else ""
        for file in render_folder(folder, out / "paper_figs" / parent / place.name):
            print(file)


@app.command("compute")
def compute_cases(
    file: Annotated[Path, typer.Argument(metavar="CASES.json", help="See docs/compute.md.")],
    variant: Annotated[str, typer.Option(help="Such as paper+scalar_mul=wnaf.")] = "best",
    backend: Backend = "auto",
    check: Annotated[
        bool, typer.Option("--check", help="Compare with the file's outputs.")
    ] = False,
    fixed_key: Annotated[
        bool, typer.Option("--fixed-key", help="Use the kernels of the workload fixed_key.")
    ] = False,
) -> None:
    """Run the kernels on your inputs, and print one JSON object per case."""
    chosen, loaded = Variant.parse(variant), cases.load(file)
    if check and (bare := next((case for case in loaded if case.expected is None), None)):
        raise InputError(f"{file}: --check needs an output for {bare.label}.")
    target, fallback = toolchain.choose_target(backend, machine.describe())
    if fallback:
        console.print(f"{fallback}: using the CPU back end.")
    outputs = compute(loaded, chosen, target, fixed_key)
    print(json.dumps(outputs, indent=1))
    for case in loaded:
        if case.fault:
            console.print(f"{case.label} is invalid: {case.fault}.")
    if check:
        wrong = [
            c.label for c, output in zip(loaded, outputs, strict=True) if not agrees(c, output)
        ]
        if wrong:
            raise JobError("\n  ".join([f"{len(wrong)} of {len(loaded)} outputs differ:", *wrong]))
        console.print(f"All {len(loaded)} cases agree.")


for command in (judging.compare, judging.tune, judging.sass, judging.profile):
    app.command()(command)


@app.command("list")
def list_topics(
    topic: Annotated[str | None, typer.Argument(help=", ".join(listing.TOPICS))] = None,
) -> None:
    """List the studies, operations, workloads, presets and switches."""
    for name in [choose("topic", topic, listing.TOPICS)] if topic else listing.TOPICS:
        _print_table(listing.TOPICS[name]())


@app.command()
def doctor() -> None:
    """Say what this machine lacks, and how to get it."""
    findings = examine()
    rows = [[f.name, "ok" if f.present else "missing", f.detail] for f in findings]
    _print_table([["what", "state", "detail"], *rows])
    if lacking := [f.name for f in findings if f.required and not f.present]:
        raise JobError(f"nothing can be built without {', '.join(lacking)}.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Tables are not ASCII; a locale may be.
    try:
        app(list(options.spread_lists(sys.argv[1:])), prog_name="gapsbench")
    except GapsbenchError as error:
        console.print(f"error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        console.print(f"error: {error}")
        sys.exit(1)
