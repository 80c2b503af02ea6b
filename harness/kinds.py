"""The kinds of value that operations take and give, as canonical bytes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from gapsbench.harness.reference import curve
from gapsbench.harness.reference.field import N, Q
from gapsbench.harness.reference.operations import evaluate

NUMBER_BYTES = 32


@dataclass(frozen=True)
class Group:
    title: str
    generator: Callable[[], bytes]
    fixed_base: str  # The operation that makes random members.
    membership: str  # The operation that tests for one.


@dataclass(frozen=True)
class Kind:
    """So many big-endian numbers, each below a modulus."""

    numbers: int
    modulus: int = Q
    nonzero: bool = False
    group: Group | None = None

    @property
    def size(self) -> int:
        return self.numbers * NUMBER_BYTES

    def fault(self, value: bytes) -> str | None:
        """What is wrong with a value, short of its membership in the group."""
        if len(value) != self.size:
            return f"has {len(value)} bytes, not {self.size}"
        starts = range(0, self.size, NUMBER_BYTES)
        if any(int.from_bytes(value[i : i + NUMBER_BYTES]) >= self.modulus for i in starts):
            return "is not below N" if self.modulus == N else "holds a number that is not below q"
        if self.nonzero and not any(value):
            return "is zero"
        return None


@cache
def _gt_generator() -> bytes:
    return evaluate("pairing", [curve.P1, curve.P2])


KINDS = {
    "scalar": Kind(1, modulus=N),
    "fq": Kind(1),
    "fq2": Kind(2),
    "fq6": Kind(6),
    "fq12": Kind(12),
    "fq12_unit": Kind(12, nonzero=True),
    "g1": Kind(2, group=Group("G1", lambda: curve.P1, "g1.mul_fixed", "g1.member")),
    "g2": Kind(4, group=Group("G2", lambda: curve.P2, "g2.mul_fixed", "g2.member")),
    "gt": Kind(12, group=Group("GT", _gt_generator, "gt.exp_fixed", "gt.member")),
}


def groups(fields: dict[str, str]) -> list[Group]:
    """The groups among an operation's fields, in their order."""
    return [group for kind in fields.values() if (group := KINDS[kind].group)]


def size_of(fields: dict[str, str]) -> int:
    return sum(KINDS[kind].size for kind in fields.values())
