"""Checks the machine code of one link of a chain against what its switches ask for.

The compiler must have kept all the work, and have unrolled and inlined only what it was asked to.
"""

from collections.abc import Mapping

from gapsbench.results.findings import FieldCounts, Link

_ADDITIVE = ("Fq::add", "Fq::subtract", "Fq::halve")


def fq_operations(counts: FieldCounts) -> float:
    return counts.multiplications + counts.squarings + counts.additions


def fq_calls(link: Link) -> int:
    return sum(count for name, count in link.calls.items() if name.startswith("Fq::"))


def disagreement(link: Link, counts: FieldCounts, switches: Mapping[str, int | str]) -> str | None:
    """Says how the machine code departs from the switches and the counts, or returns None."""
    products = counts.multiplications + counts.squarings
    # Of the n (2n + 1) multiplies of a Montgomery multiplication on n limbs, a compiler may avoid
    # the n that compute the factors of the reduction.
    unavoidable_share = 2 * counts.limbs / (2 * counts.limbs + 1)
    if switches["unroll"] == "off":  # Every operation in Fq then has at least one loop.
        if link.loops < fq_operations(counts):
            return "no: unrolled, or work is missing"
        if link.multiplies < products + counts.reductions:
            return "no: work is missing"
    elif link.loops:
        return "no: not unrolled"
    elif (
        link.multiplies < unavoidable_share * (counts.multiplies or 0)
        or link.instructions < counts.limbs * counts.additions
    ):
        return "no: work is missing"

    # These are pairs: the calls of additive functions in Fq, and the calls of multiplicative ones.
    calls_by_switch = {"off": (counts.additions, products), "add": (0, products)}
    wanted = calls_by_switch.get(str(switches["inline"]), (0, 0))
    additive = sum(link.calls.get(name, 0) for name in _ADDITIVE)
    found = additive, fq_calls(link) - additive
    if any(have > want for have, want in zip(found, wanted, strict=True)):
        return "no: not inlined"
    is_lazy = counts.reductions < products  # The steps of a lazy reduction are always inlined.
    return None if found == wanted or is_lazy else "no: inlined"
