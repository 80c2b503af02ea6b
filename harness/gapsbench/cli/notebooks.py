"""Carries out `gapsbench.measure` and `gapsbench.compare`, each in a process of its own.

A run forks, locks its folder and sets variables, none of which a notebook's process should undergo.
The request comes on stdin, and the reply goes to the file that the first argument names.
"""

import json
import sys
from pathlib import Path
from typing import Any

from gapsbench.cli import compare
from gapsbench.common import paths
from gapsbench.common.errors import GapsbenchError, explain
from gapsbench.studies import study_files
from gapsbench.workflow import reproduce
from gapsbench.workflow.request import Request


def _measure(study: str | dict[str, object], out: str, **options: Any) -> dict[str, object]:  # noqa: ANN401
    if isinstance(study, str):
        request = Request.of([study], out=Path(out), **options)
    else:
        sources = {"notebook": f"measure {json.dumps(study)}"}
        studies = {"notebook": study_files.from_keys(study)}
        request = Request(studies, out=Path(out), sources=sources, **options)
    plan = reproduce.reproduce(request)
    if plan.untimed:
        raise GapsbenchError(f"there are no times, since {plan.untimed}.")
    return {
        "machine": plan.machine.name,
        "path": str(plan.results.path),
        "studies": plan.study_names,
    }


def _compare(sass: bool, **options: Any) -> list[dict[str, object]]:  # noqa: ANN401
    outcomes, _ = compare.comparison_of(**options).run(sass)
    return [outcome.as_json() for outcome in outcomes]


def main(reply_file: str) -> None:
    paths.prepare_environment()
    name, arguments = json.load(sys.stdin)
    reply: dict[str, object]
    try:
        reply = {"value": _measure(**arguments) if name == "measure" else _compare(**arguments)}
    except (GapsbenchError, OSError) as error:
        reply = {"error": explain(error), "exit_status": getattr(error, "exit_status", 1)}
    Path(reply_file).write_text(json.dumps(reply))


if __name__ == "__main__":
    main(sys.argv[1])
