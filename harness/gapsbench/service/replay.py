"""Repeats the round trips of a pool's items, in any order, without making their keys again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from gapsbench.inputs.record_layout import Column, Columns
from gapsbench.inputs.round_trip import Helper, RoundTrip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.value_types import SCALAR, Numbers

Drawn = NDArray[np.uint32]  # Items of the pool, by their numbers. One may come many times.

_KEY_MAKERS = ("_keygen", ".mul_fixed")  # No protocol gives these anything of a reply.


def _rows(of_pool: Column, drawn: Drawn) -> Column:
    return of_pool if len(of_pool) == 1 else of_pool.take(drawn, axis=0)


@dataclass(frozen=True, eq=False)
class _PoolInputs(SeededInputs):
    """Inputs that derive each field once for the whole pool, and then look items up."""

    pool: range
    derived: Columns

    def numbers(self, field: str, items: range | Drawn, kind: Numbers = SCALAR) -> Column:
        return self._look_up(field, items, lambda own: SeededInputs.numbers(self, field, own, kind))

    def byte_strings(self, field: str, items: range | Drawn, width: int) -> Column:
        return self._look_up(
            field, items, lambda own: SeededInputs.byte_strings(self, field, own, width)
        )

    def _look_up(
        self, field: str, items: range | Drawn, derive: Callable[[range], Column]
    ) -> Column:
        if isinstance(items, range):
            return derive(items)
        if field not in self.derived:
            self.derived[field] = derive(self.pool)
        return _rows(self.derived[field], items)


class Replay:
    """Makes round trips whose keys come from the pool. `helper` computes all other steps."""

    def __init__(self, inputs: SeededInputs, size: int, helper: Helper) -> None:
        self._inputs = _PoolInputs(inputs.seed, inputs.operation, inputs.workload, range(size), {})
        self._helper = helper
        self._keys: list[Columns] = []  # The outputs of each step that makes keys, in order.

    def of_pool(self) -> RoundTrip:
        """The round trip of the whole pool, which must be finished before any other begins."""

        def recording(operation: str, columns: Columns) -> Columns:
            outputs = self._helper(operation, columns)
            if operation.endswith(_KEY_MAKERS):
                self._keys.append({f: np.ascontiguousarray(rows) for f, rows in outputs.items()})
            return outputs

        return RoundTrip(self._inputs, self._inputs.pool, recording)

    def of(self, drawn: Drawn) -> RoundTrip:
        keys = iter(self._keys)

        def replaying(operation: str, columns: Columns) -> Columns:
            if operation.endswith(_KEY_MAKERS):
                return {field: _rows(rows, drawn) for field, rows in next(keys).items()}
            return self._helper(operation, columns)

        # A round trip only indexes its items, and hands them to the inputs.
        return RoundTrip(self._inputs, cast(range, drawn), replaying)
