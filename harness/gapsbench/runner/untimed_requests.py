"""Puts single requests to a unit, untimed. Those that share their tables are one batch."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gapsbench.inputs.record_layout import KernelLayout, Values, column
from gapsbench.inputs.value_types import BLOCK_BYTES
from gapsbench.runner.client import Kernel, Session


def _blocks(kernel: Kernel, request: Values) -> Values:
    """The data is a batch of its own, since a counter goes by an item's place in it."""
    if not (data := request["data"]):
        return {"data": b""}
    padded = data + bytes(-len(data) % BLOCK_BYTES)
    columns = {field: column(value) for field, value in request.items()}
    columns["data"] = column(padded, len(padded) // BLOCK_BYTES)
    return {"data": kernel(columns)["data"].tobytes()[: len(data)]}


def answers(
    session: Session, unit: Path, layout: KernelLayout, requests: Sequence[Values]
) -> list[Values]:
    by_base: dict[bytes, list[int]] = defaultdict(list)
    for index, request in enumerate(requests):
        by_base[layout.pack_base(request)].append(index)
    found: dict[int, Values] = {}
    for base, indices in by_base.items():
        kernel, batch = (
            session.open(unit, layout, base, replace=True),
            [requests[i] for i in indices],
        )
        if layout.has_blocks:
            outputs = [_blocks(kernel, request) for request in batch]
        else:
            outputs = list(
                map(layout.output.unpack, kernel.serve([*map(layout.input.pack, batch)]))
            )
        found.update(zip(indices, outputs, strict=True))
    return [found[index] for index in range(len(requests))]
