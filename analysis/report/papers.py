"""Sorts studies as the report shows them: a part for each paper, in the paper's own order."""

from typing import NamedTuple

from gapsbench.analysis.statistics.study_results import StudyResults


class Part(NamedTuple):
    """A part of the report, which holds the studies of one folder of configs/."""

    name: str
    subject: str
    # The studies that come first, after the claims. The others follow in the order of their names.
    order: tuple[str, ...] = ()


_PARTS = {
    "gaps": Part(
        "GAPS",
        "SM9 on a GPU",
        ("table1", "table2", "fig3", "fig4", "fig5", "table4", "table5", "table6", "table7"),
    ),
    "xie": Part("Xie et al.", "faster algorithms for SM9", ("table2", "table3")),
    "gecc": Part(
        "gECC",
        "signatures on SM2's curve",
        ("table2", "table3", "table4", "fig9", "fig10", "table5", "fig11", "fig12"),
    ),
    "guess": Part("Guess", "a server for ECDSA on P-256", ("kernels", "fig3", "fig4")),
    "sm4": Part("Li et al.", "SM4 on a GPU", ("fig5", "fig7", "fig9", "fig10", "table1", "table2")),
    "beyond": Part("Beyond the papers", "our own variants", ("ladder", "pipeline", "teams")),
}
OWN_STUDIES = Part("Your studies", "")


def part_of(study: StudyResults) -> Part:
    folder, _, _ = study.name.rpartition("/")
    return _PARTS.get(folder, OWN_STUDIES)


def has_claims(study: StudyResults) -> bool:
    return any(run.claims for run in study.runs)


def position(study: StudyResults) -> tuple[object, ...]:
    """Returns the key by which studies are sorted."""
    part, (_, _, name) = part_of(study), study.name.rpartition("/")
    place = part.order.index(name) if name in part.order else len(part.order)
    return [*_PARTS.values(), OWN_STUDIES].index(part), not has_claims(study), place, name
