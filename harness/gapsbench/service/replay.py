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

Drawn = NDArray[np.uint32]  # Indices of items in the pool. An index may occur many times.

# Operations with these endings make keys. Their inputs never depend on a reply.
_KEY_MAKERS = ("_keygen", ".mul_fixed")


def _rows(of_pool: Column, drawn: Drawn) -> Column:
    return of_pool if len(of_pool) == 1 else of_pool.take(drawn, axis=0)


@dataclass(frozen=True, eq=False)
class _PoolInputs(SeededInputs):
    """Inputs that derive each field once for the whole pool, and then look items up."""

    pool: range
    derived: Columns

    def numbers(self, field: str, items: range | Drawn, kind: Numbers = SCALAR) -> Column:
        return self._look_up(super().numbers, field, items, kind)

    def byte_strings(self, field: str, items: range | Drawn, width: int) -> Column:
        return self._look_up(super().byte_strings, field, items, width)

    def _look_up(
        self, derive: Callable[..., Column], field: str, items: range | Drawn, argument: object
    ) -> Column:
        if isinstance(items, range):
            return derive(field, items, argument)
        if field not in self.derived:
            self.derived[field] = derive(field, self.pool, argument)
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
        """The round trip of these items, with the keys that `of_pool` has recorded."""
        keys = iter(self._keys)

        def replaying(operation: str, columns: Columns) -> Columns:
            if operation.endswith(_KEY_MAKERS):
                return {field: _rows(rows, drawn) for field, rows in next(keys).items()}
            return self._helper(operation, columns)

        # The cast is safe: a round trip only indexes its items, and hands them to the inputs.
        return RoundTrip(self._inputs, cast(range, drawn), replaying)
