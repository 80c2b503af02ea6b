"""The `gapsbench` command. Data goes to stdout, progress and errors to stderr."""

import io
import sys
from typing import Annotated

import typer

from gapsbench import __version__
from gapsbench.cli import (
    compare,
    compute,
    doctor,
    listing,
    new,
    options,
    profile,
    refresh,
    render,
    reproduce,
    sass,
    serve,
    tune,
)
from gapsbench.common import paths
from gapsbench.common.errors import GapsbenchError, explain
from gapsbench.common.progress import console
from gapsbench.comparing import side_builds

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich's help prints a type after each flag, as if it took a value.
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


app.command()(reproduce.reproduce)
app.command()(render.render)
app.command("compute")(compute.compute_cases)
app.command()(compare.compare)
app.command(side_builds.COMMAND, hidden=True)(compare.build_one_side)
app.command()(new.new)
app.command()(tune.tune)
app.command()(sass.sass)
app.command()(profile.profile)
app.command()(serve.serve)
app.command("list")(listing.list_topics)
app.command()(doctor.doctor)
app.command(hidden=True)(refresh.refresh)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Tables are not ASCII; a locale may be.
    paths.prepare_environment()
    try:
        app(list(options.spread_lists(sys.argv[1:])), prog_name="gapsbench")
    except GapsbenchError as error:
        console.print(f"error: {error}")
        sys.exit(error.exit_status)
    except OSError as error:
        console.print(f"error: {explain(error)}")
        sys.exit(1)
