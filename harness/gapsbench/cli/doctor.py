"""The command `doctor`, which says what this machine lacks."""

from gapsbench.build.prerequisites import examine
from gapsbench.cli.output import print_table
from gapsbench.common.errors import JobError


def doctor() -> None:
    """Say what this machine lacks, and how to get it."""
    findings = examine()
    rows = [[f.name, "ok" if f.present else "missing", f.detail] for f in findings]
    print_table([["what", "state", "detail"], *rows], 1000)  # A command to copy stays on a line.
    if lacking := [f.name for f in findings if f.required and not f.present]:
        raise JobError(f"a run needs what is missing here: {', '.join(lacking)}.")
