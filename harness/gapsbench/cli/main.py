"""The `gapsbench` command. Data goes to stdout, progress and errors to stderr."""

import io
import json
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from gapsbench import __version__
from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import agrees, compute
from gapsbench.cli import judging, listing, options, serve
from gapsbench.cli.options import Backend, Out
from gapsbench.common import paths
from gapsbench.common.errors import GapsbenchError, InputError, JobError, choose, explain
from gapsbench.common.progress import console
from gapsbench.host import machine, toolchain
from gapsbench.host.doctor import examine
from gapsbench.inputs import cases
from gapsbench.studies import study_files
from gapsbench.workflow import cluster, workflow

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


def _print_table(rows: listing.Rows, pipe_width: int) -> None:
    """Wraps the cells to the terminal's width, or in a pipe to `pipe_width`."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for i, heading in enumerate(rows[0]):
        table.add_column(heading, no_wrap=i == 0, overflow="fold")
    for row in rows[1:]:
        table.add_row(*row)
    width = None if sys.stdout.isatty() else pipe_width
    output = Console(markup=False, highlight=False, emoji=False, width=width)
    with output.capture() as captured:
        output.print(table)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def _report_missing_fonts(titles: str) -> None:
    """Tells the user which characters of the titles the figures had to leave out."""
    if not titles.isascii():
        from gapsbench.analysis.figures import fonts  # Slow to import.

        if advice := fonts.advice(titles):
            console.print(advice)


@app.command()
def reproduce(
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY]...",
            help="gaps (default), xie, gecc, guess, sm4, beyond, gaps/table4, or a YAML file.",
        ),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Few sizes, 3 repetitions.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Measure again what is stored already.")
    ] = False,
    backend: Backend = "auto",
    out: Out = Path(),
    profile: Annotated[
        str | None, typer.Option(help="Run on a cluster: slurm, or a Snakemake profile's folder.")
    ] = None,
    arch: Annotated[
        str | None, typer.Option(metavar="SM", help="The card's, as sm_90. Default: detected.")
    ] = None,
    build_only: Annotated[
        bool, typer.Option("--build-only", help="Only compile. With --arch, it needs no GPU.")
    ] = False,
) -> None:
    """Build, check and measure studies, and write their tables and figures."""
    files = study_files.locate(studies or ["gaps"])
    request = workflow.Request(
        study_files.load_all(files),
        choose("back end", backend, ["auto", *toolchain.BACKENDS]),
        quick,
        out,
        None if profile is None else cluster.find_profile(profile),
        None if arch is None else toolchain.parse_architecture(arch),
        fresh,
        study_files.sources(files, out),
    )
    if request.architecture and request.backend == "cpu":
        raise InputError("--arch names a GPU, so it does not go with --backend cpu.")
    if build_only:
        workflow.build(request)
        console.print(f"All is built, in {paths.cache()}.")
    else:
        workflow.reproduce(request)
        _report_missing_fonts("".join(s.title or name for name, s in request.studies.items()))


@app.command()
def render(
    results: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[RESULTS]...", help="Folders. Default: the reference run."),
    ] = None,
    out: Out = Path(),
) -> None:
    """Write tables, figures and the report from stored results, and compare several machines."""
    from gapsbench.analysis.report import render  # Slow to import.
    from gapsbench.analysis.tables import machines

    folders = machines.find(results or [])
    ours = all(f.path.resolve().parent == paths.REFERENCE.resolve() for f in folders.values())
    figures = out / "paper_figs" / ("reference" * ours)
    for name, folder in folders.items():
        print(*render.render(folder, figures / name), sep="\n")
        _report_missing_fonts("".join(run.title for run in folder.studies()))
    if len(folders) > 1:
        print(*render.render_comparison(folders, figures), sep="\n")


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
    if check and not loaded:
        raise InputError(f"{file} has no cases, so --check has nothing to compare.")
    if check and (bare := next((case for case in loaded if case.expected is None), None)):
        raise InputError(f"{file}: --check needs an output for {bare.label}.")
    target, fallback = toolchain.choose_target(backend, machine.describe())
    if fallback:
        console.print(f"{fallback}: using the CPU back end.")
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


for command in (judging.compare, judging.tune, judging.sass, judging.profile, serve.serve):
    app.command()(command)


@app.command("list")
def list_topics(
    topic: Annotated[str | None, typer.Argument(help=", ".join(listing.TOPICS))] = None,
) -> None:
    """List the studies, operations, workloads, presets and switches."""
    for name in [choose("topic", topic, listing.TOPICS)] if topic else listing.TOPICS:
        _print_table(listing.TOPICS[name](), shutil.get_terminal_size((120, 24)).columns)


@app.command()
def doctor() -> None:
    """Say what this machine lacks, and how to get it."""
    findings = examine()
    rows = [[f.name, "ok" if f.present else "missing", f.detail] for f in findings]
    _print_table([["what", "state", "detail"], *rows], 1000)  # A command to copy stays on a line.
    if lacking := [f.name for f in findings if f.required and not f.present]:
        raise JobError(f"a run needs what is missing here: {', '.join(lacking)}.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Tables are not ASCII; a locale may be.
    paths.confine_tools()
    try:
        app(list(options.spread_lists(sys.argv[1:])), prog_name="gapsbench")
    except GapsbenchError as error:
        console.print(f"error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        console.print(f"error: {explain(error)}")
        sys.exit(1)
