"""Chooses the names under which a run stores its studies, so that it replaces no other work."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import PurePath

from gapsbench.results import migration
from gapsbench.results.findings import CEILING, COPY
from gapsbench.results.schema import Inspection, StudyRun
from gapsbench.results.store import MachineFolder
from gapsbench.studies.study import Study

_Stored = StudyRun | Inspection
_CEILINGS = (CEILING, COPY)  # A run adds these rows by itself.
_NO_BRACES = str.maketrans("{}", "()")  # Snakemake would read braces as a wildcard.


def _stored(folder: MachineFolder) -> dict[str, list[_Stored]]:
    every: list[_Stored] = [*folder.inspections(), *folder.studies()]
    by_name: dict[str, list[_Stored]] = defaultdict(list)
    for found in every:
        by_name[found.name].append(found)
    return by_name


def _has_changed_curve(found: _Stored, study: Study) -> bool:
    """Whether the study says bn254.X where the stored results have only bn254_nogami.X."""
    stored, named = {row.operation for row in found.rows}, {row.operation for row in study.rows()}
    return any(migration.old_name(operation) in named - stored for operation in stored - named)


def _may_replace(found: _Stored, study: Study, source: str | None) -> bool:
    """Whether a study may replace stored results, as it may those that came from its own file.

    The first release stored no `source`. Its results give way only to a study that covers them.
    """
    if source and _has_changed_curve(found, study):
        return False
    if found.source or not source:
        return found.source == source
    if isinstance(found, StudyRun):
        if not {*found.batches} <= {*study.batch, *study.cpu_batch} and not study.claims:
            return False
        if found.library:  # A library's rows have none of our variants to compare.
            return found.backend in study.libraries
    rows = {(row.operation, row.variant) for row in found.rows if row.operation not in _CEILINGS}
    is_covered = rows <= {row.names()[:2] for row in study.rows()}
    return is_covered and found.title == (study.title or found.name)


def _candidates(name: str, source: str | None) -> Iterator[str]:
    name = name.translate(_NO_BRACES)
    yield name
    if folder := PurePath(source or "").parent.name.strip(". ").translate(_NO_BRACES):
        yield f"{name}-{folder}"
    yield from (f"{name}-{number}" for number in count(2))


def names_in(
    folder: MachineFolder, studies: Mapping[str, Study], sources: Mapping[str, str]
) -> dict[str, str]:
    """The name that each study is stored under: its own, unless another file's study has that."""
    stored, names = _stored(folder), dict[str, str]()
    for name, study in studies.items():
        source = sources.get(name)
        names[name] = next(
            other
            for other in _candidates(name, source)
            if other not in names.values()
            and all(_may_replace(found, study, source) for found in stored[other])
        )
    return names


def notice_of_other_name(folder: MachineFolder, name: str, study: Study, stored_as: str) -> str:
    notice = f"Another study is stored as {name}, so this one is {stored_as}."
    if any(_has_changed_curve(found, study) for found in _stored(folder)[name]):
        notice += " That one ran on Nogami's curve, now bn254_nogami. bn254 is Ethereum's curve."
    return notice


def has_full_run(folder: MachineFolder, names: Mapping[str, str]) -> bool:
    stored = _stored(folder)
    return any(not found.quick for name in names.values() for found in stored[name])
