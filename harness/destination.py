"""The names under which a run stores its studies, so that it replaces no other work."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import PurePath

from gapsbench.harness.study import Study
from gapsbench.records import Inspection, MachineFolder, StudyRun

_Stored = StudyRun | Inspection


def _stored(folder: MachineFolder) -> dict[str, _Stored]:
    """By name. Of a study's runs, a full one counts before a quick one."""
    every: list[_Stored] = [*folder.inspections(), *folder.studies()]
    return {found.name: found for found in sorted(every, key=lambda found: not found.quick)}


def _is_same(found: _Stored, study: Study, source: str | None) -> bool:
    if found.source or not source:
        return found.source == source
    # Where the results do not say which file they are from, their operations must tell.
    return {row.operation for row in found.rows} >= {row.operation for row in study.rows()}


def _candidates(name: str, source: str | None) -> Iterator[str]:
    yield name
    if folder := PurePath(source or "").parent.name.strip(". "):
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
            and (other not in stored or _is_same(stored[other], study, source))
        )
    return names


def has_full_run(folder: MachineFolder, names: Mapping[str, str]) -> bool:
    stored = _stored(folder)
    return any(name in stored and not stored[name].quick for name in names.values())
