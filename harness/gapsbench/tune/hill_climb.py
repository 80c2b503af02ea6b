"""Searches the switches by hill climbing: tries single changes, and keeps those that help."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from gapsbench.catalog.variant import Changes, Variant

# A race times some variants. It returns each one's time over the first one's, or infinity for one
# that failed. It leaves out those that it had no time for.
Race = Callable[[Sequence[Variant]], dict[Variant, float]]

_GAIN = 0.99  # The ratio of times that a change must beat. A smaller gain is taken for noise.
_SHAPE = ("block", "warps")  # The switches of the launch shape, which are changed together.


@dataclass
class HillClimb:
    """The search for one family. A move is the change from a variant to a neighbour."""

    family: str
    backend: str
    switches: list[str]  # The switches that may be changed.
    best: Variant
    tried: set[str] = field(default_factory=set)  # The identities of the raced variants.
    finished: bool = False
    _turns: Counter[Changes] = field(default_factory=Counter)  # How often a move was raced.

    def step(self, race: Race, width: int) -> None:
        """Races up to `width` untried neighbours, and moves to the fastest if it gains."""
        self.tried.add(self._identity(self.best))
        neighbours = {self.best.changed(move): move for move in self._moves()}
        new = {
            self._identity(v): move for v, move in neighbours.items() if self._is_worth_a_race(v)
        }
        moves = sorted(new.values(), key=self._turns.__getitem__)[:width]  # The least tried first.
        self._turns.update(moves)
        if not moves:
            self.finished = True
            return
        ratios = self._raced(race, [self.best.changed(move) for move in moves])
        gains = [move for move in moves if ratios.get(self.best.changed(move), math.inf) < _GAIN]
        gains.sort(key=lambda move: -ratios[self.best.changed(move)])  # The best is applied last.
        together = self.best.changed(sum(gains, ()))
        if self._is_worth_a_race(together):
            ratios |= self._raced(race, [together])
        if gains:
            self.best = min(ratios, key=ratios.__getitem__)

    def _is_worth_a_race(self, variant: Variant) -> bool:
        is_new = self._identity(variant) not in self.tried
        return is_new and not variant.conflict(self.family, self.backend)

    def _raced(self, race: Race, variants: list[Variant]) -> dict[Variant, float]:
        ratios = race([self.best, *variants])
        self.tried |= {self._identity(variant) for variant in ratios}
        return ratios

    def _identity(self, variant: Variant) -> str:
        """A text that is equal for variants whose switches have the same effect."""
        return repr(variant.effective_settings(self.family, self.backend))

    def _moves(self) -> Iterator[Changes]:
        """The moves from the best variant. Launch shapes come first, as cards differ most there."""
        declared, now = (
            self.best.switches(),
            self.best.effective_settings(self.family, self.backend),
        )
        values = {
            name: [value for value in switch.values if value not in switch.untuned]
            for name, switch in reversed(declared.items())
            if name in now and name in self.switches
        }
        shape = {
            name: values.pop(name)
            for name in _SHAPE
            if name in values and not self.best.whole_kernel
        }
        for chosen in product(*shape.values()):
            sizes = now | dict(zip(shape, chosen, strict=True))
            if shape and 32 * int(sizes["warps"]) % int(sizes["block"]) == 0:
                yield tuple((name, sizes[name]) for name in shape if sizes[name] != now[name])
        yield from (((name, value),) for name, options in values.items() for value in options)
