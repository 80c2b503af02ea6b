"""Reads the numbers that the papers printed, from configs/PAPER/published.yaml."""

from functools import cache

from gapsbench.common import paths
from gapsbench.common.files import read_own_yaml
from gapsbench.results.schema import Published

FILE = "published.yaml"


@cache
def tables() -> dict[str, Published]:
    """Every published table, by a name such as `gaps/table4`."""
    found = {}
    for path in paths.CONFIGS.glob(f"*/{FILE}"):
        paper = read_own_yaml(path)
        for name, table in paper["tables"].items():
            found[f"{path.parent.name}/{name}"] = Published.model_validate(paper["machine"] | table)
    return found
