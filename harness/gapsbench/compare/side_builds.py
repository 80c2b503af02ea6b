"""Builds what one side of a comparison needs, and returns the products' paths.

For a git revision this file is run as a script, with that revision's package on the path. So it
uses only functions that earlier revisions have too.
"""

import json
import sys
from typing import Any

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import GapsbenchError
from gapsbench.common.progress import console
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols


def products(
    variant: str, operations: list[str], architecture: int | None, helpers: bool, runner: bool
) -> dict[str, Any]:
    """Without an architecture, for the CPU."""
    target = Target.cuda(architecture) if architecture else Target.cpu()
    names = [catalog.operation_name(name) for name in operations]
    helping = {other for name in names if helpers for other in protocols.helpers_of(name)}
    groups = {
        "runner": {"runner": build.runner(target)} if runner else {},
        "units": {name: build.unit(name, Variant.parse(variant), target) for name in names},
        "helpers": {name: build.unit(name, Variant("paper"), target) for name in helping},
    }
    wanted = [one for group in groups.values() for one in group.values()]
    build.run_all(wanted, lambda done: console.print(f"built {done.label}"))
    return {key: {k: str(one.path) for k, one in group.items()} for key, group in groups.items()}


if __name__ == "__main__":
    try:
        print(json.dumps(products(**json.loads(sys.argv[1]))))
    except GapsbenchError as error:
        print(json.dumps({"error": str(error), "status": error.exit_status}))
