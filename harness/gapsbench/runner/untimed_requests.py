"""Has a unit compute single requests, such as known answers, without timing them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gapsbench.inputs.record_layout import KernelLayout, Values, column
from gapsbench.inputs.value_types import BLOCK_BYTES
from gapsbench.runner.client import Kernel, Session


def _cipher_answer(kernel: Kernel, request: Values) -> Values:
    """Runs the data's blocks as a batch of their own, since a block's index decides its counter."""
    if not (data := request["data"]):
        return {"data": b""}
    padded = data + bytes(-len(data) % BLOCK_BYTES)
    columns = {field: column(value) for field, value in request.items()}
    columns["data"] = column(padded, len(padded) // BLOCK_BYTES)
    return {"data": kernel(columns)["data"].tobytes()[: len(data)]}


def answers(
    session: Session, unit: Path, layout: KernelLayout, requests: Sequence[Values]
) -> list[Values]:
    """The outputs for the requests, in order. Requests with the same base form one batch."""
    indices_by_base: dict[bytes, list[int]] = defaultdict(list)
    for index, request in enumerate(requests):
        indices_by_base[layout.pack_base(request)].append(index)
    found: dict[int, Values] = {}
    for base, indices in indices_by_base.items():
        kernel = session.open(unit, layout, base)
        if layout.has_blocks:
            outputs = [_cipher_answer(kernel, requests[i]) for i in indices]
        else:
            records = kernel.compute([layout.input.pack(requests[i]) for i in indices])
            outputs = [layout.output.unpack(record) for record in records]
        kernel.close()
        found.update(zip(indices, outputs, strict=True))
    return [found[index] for index in range(len(requests))]
