"""The command `new`, which writes a working file of the user's own code to start from."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from gapsbench.build import starters
from gapsbench.common.errors import InputError
from gapsbench.common.files import write_new
from gapsbench.common.progress import console


def new(
    what: Annotated[
        str,
        typer.Argument(
            help="A switch such as fq2_mul; an operation such as g1.mul; `operation`; or `curve`."
        ),
    ],
    file: Annotated[
        Path, typer.Argument(help="For those four: NAME.hpp, NAME.cu or .cpp, NAME.py, NAME.yaml.")
    ],
) -> None:
    """Write a working file to start from. It is a part, a kernel, an operation or a curve."""
    starter = starters.starter(what, file.expanduser())
    if taken := next((path for path in starter.files if path.exists()), None):
        raise InputError(f"{taken} exists. Remove it, or give another name.")
    for path, text in starter.files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_new(path, text.replace("THIS_FILE", path.name))
    console.print(f"Wrote {', '.join(map(str, starter.files))}.")
    if starter.command:
        console.print(f"Next: gapsbench {shlex.join(starter.command)}")
