"""Whether the compiler kept a link's work, and unrolled and inlined only what it was asked to."""

from collections.abc import Mapping

from gapsbench.results.findings import FieldCounts, Link

_ADDITIVE = ("Fq::add", "Fq::subtract", "Fq::halve")
_LIMBS = 8
_WIDE = 128 / 136  # The 8 factors of a reduction could be had without a multiply.


def fq_operations(counts: FieldCounts) -> float:
    return counts.multiplications + counts.squarings + counts.additions


def fq_calls(link: Link) -> int:
    return sum(count for name, count in link.calls.items() if name.startswith("Fq::"))


def disagreement(link: Link, counts: FieldCounts, switches: Mapping[str, int | str]) -> str | None:
    """Against the counting field's counts. Rolled, each operation in Fq has a loop at least."""
    products = counts.multiplications + counts.squarings
    if switches["unroll"] == "off":
        if link.loops < fq_operations(counts):
            return "no: unrolled, or work is missing"
        if link.multiplies < products + counts.reductions:
            return "no: work is missing"
    elif link.loops:
        return "no: not unrolled"
    elif (
        link.multiplies < _WIDE * counts.multiplies or link.instructions < _LIMBS * counts.additions
    ):
        return "no: work is missing"

    additive = sum(link.calls.get(name, 0) for name in _ADDITIVE)
    called = {"off": (counts.additions, products), "add": (0, products)}
    wanted, found = (
        called.get(str(switches["inline"]), (0, 0)),
        (additive, fq_calls(link) - additive),
    )
    if any(have > want for have, want in zip(found, wanted, strict=True)):
        return "no: not inlined"
    is_lazy = counts.reductions < products  # Its parts are always inlined.
    return None if found == wanted or is_lazy else "no: inlined"
