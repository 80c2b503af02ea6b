"""A mapping by name that has entries for every pairing curve, also for one that a user adds."""

from collections import ChainMap
from collections.abc import Callable, MutableMapping
from functools import cache
from typing import TypeVar

from gapsbench.catalog.curves import curves
from gapsbench.reference.pairing_curve import PairingCurve, reference_of

Entry = TypeVar("Entry")


class CurveTable(ChainMap[str, Entry]):
    """Holds `others`, and what `entries_of` makes of each curve's name and reference."""

    def __init__(
        self, entries_of: Callable[[str, PairingCurve], dict[str, Entry]], others: dict[str, Entry]
    ) -> None:
        self._entries_of, self._others = cache(entries_of), others

    @property
    def maps(self) -> list[MutableMapping[str, Entry]]:  # type: ignore[override]
        of_curves = (self._entries_of(name, reference_of(c)) for name, c in curves().items())
        return [self._others, *of_curves]
