"""Defines the numbers that the papers printed, and reads them from configs/PAPER/published.yaml."""

from functools import cache

from pydantic import BaseModel

from gapsbench.common import paths
from gapsbench.common.files import read_own_yaml

FILE = "published.yaml"


class PublishedRow(BaseModel, extra="forbid"):
    """One row of a paper's table. Its first fields choose the measured rows to show it beside."""

    operation: str  # Or "a + b", for the sum of two times.
    variant: str | None = None  # None matches every variant.
    backend: str | None = None  # None matches every back end, and `cpu` the libraries too.
    timing: str | None = None  # None matches every timing but `table`.
    label: str
    platform: str | None = None  # This and `curve` describe other work that the paper quotes.
    curve: str | None = None
    multiprocessors: int | None = None  # This and `clock_mhz` describe the card of such work.
    clock_mhz: int | None = None
    ops_per_second: float | None = None
    gbit: float | None = None  # Gbit/s.
    rsd_percent: float | None = None
    milliseconds: float | None = None
    microseconds: float | None = None  # The time of one link of a chain.
    cycles: float | None = None  # The clock cycles from one instruction to the next.
    opcodes: dict[str, int] = {}  # Counts in one link, over all lanes. `total` is their sum.
    batch: int | None = None
    connections: int | None = None  # For a service, where `batch` is the items in a frame.
    only_at_batch: bool = False  # Whether the row matches only a cell of its own batch size.
    speedup: float | None = None
    gain: float | None = None  # The speed-up over the first variant, if `speedup` is over a CPU.
    overall: float | None = None  # The speed-up of all steps of a ladder together.
    note: str | None = None


class Published(BaseModel, extra="forbid"):
    """A table of a paper, and the machine on which its authors measured."""

    source: str
    gpu: str | None = None
    multiprocessors: int | None = None
    clock_mhz: int | None = None
    cpu: str | None = None
    times_allocation: bool = False  # Whether end-to-end times include allocating GPU buffers.
    notes: list[str] = []  # What a reader must know to compare the numbers.
    method: list[str] = []  # Further remarks, which go with the method of our table.
    rows: list[PublishedRow] = []


@cache
def tables() -> dict[str, Published]:
    """Every published table, by a name such as `gaps/table4`."""
    found = {}
    for path in paths.CONFIGS.glob(f"*/{FILE}"):
        paper = read_own_yaml(path)
        for name, table in paper["tables"].items():
            found[f"{path.parent.name}/{name}"] = Published.model_validate(paper["machine"] | table)
    return found
