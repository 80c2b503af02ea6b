"""The static side of a study, or of `sass`: machine code, and counts of operations in Fq."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import build, sources
from gapsbench.build.build import Build
from gapsbench.catalog.variant import Variant
from gapsbench.common.files import write_atomically
from gapsbench.host import machine, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs.workload import Workload
from gapsbench.machine_code.counting import Counting, is_countable
from gapsbench.machine_code.disassembly import TOOLS, disassemble
from gapsbench.results.findings import InspectionRow
from gapsbench.results.schema import Inspection, Published

Wanted = tuple[str, Variant, Workload, int]  # The first is an operation, the last an architecture.


class Subject(BaseModel):
    row: InspectionRow  # It waits for its code and its counts.
    kernel: str
    unit: Build | None
    counting: Counting | None


def listing_path(folder: Path, row: InspectionRow) -> Path:
    workload = f".{row.workload}" * (row.workload != "default")
    variant = row.variant
    if len(variant) > 200:  # The limit of a file's name is near.
        variant = f"{variant[:180]}~{sources.fingerprint([variant.encode()])}"
    return folder / variant / f"{row.operation}{workload}.sm_{row.architecture}.sass"


def _subject(wanted: Wanted, has_tools: bool, counted: bool) -> Subject:
    operation, variant, workload, architecture = wanted
    unit = None
    if has_tools:
        unit = build.unit(operation, variant, Target.cuda(architecture))
        unit.label = unit.label.replace("cuda)", f"sm_{architecture})")
    row = InspectionRow(
        operation=operation,
        variant=str(variant),
        workload=str(workload),
        architecture=architecture,
        switches=unit.settings or {} if unit else {},
        code=None,
        counts=None,
    )
    counted = counted and not workload.hit_rate and is_countable(operation, variant)
    return Subject(
        row=row,
        kernel=workload.layout(operation).kernel,
        unit=unit,
        counting=Counting.of(operation, variant, str(workload)) if counted else None,
    )


class PlannedInspection(BaseModel):
    name: str
    title: str
    subjects: list[Subject]
    remarks: list[str]
    published: Published | None = None
    source: str | None = None
    quick: bool = False

    @classmethod
    def of(
        cls, name: str, title: str, wanted: Iterable[Wanted], counted: bool = True
    ) -> "PlannedInspection":
        rows, lack = list(dict.fromkeys(wanted)), toolchain.why_missing(*TOOLS)
        remarks = [f"There is no SASS: {lack}"] if lack else []
        if not lack:
            toolchain.require_architectures(architecture for *_, architecture in rows)
        if counted and any(workload.hit_rate for _, _, workload, _ in rows):
            remarks.append("Fq is not counted with a warm cache: filling it would count too.")
        subjects = [_subject(row, not lack, counted) for row in rows]
        return cls(name=name, title=title, subjects=subjects, remarks=remarks)

    def builds(self) -> Iterator[Build]:
        for subject in self.subjects:
            yield from filter(None, [subject.unit])
            yield from subject.counting.builds() if subject.counting else ()

    def fingerprint(self) -> str:
        """Of all that its result depends on."""
        readers = sorted(Path(__file__).parent.glob("*.py"))
        facts = [
            self.title,
            repr((self.published, self.source, self.quick)),
            *self.remarks,
            *(unit.cache_entry for unit in self.builds()),
        ]
        facts += [subject.row.model_dump_json() for subject in self.subjects]
        return sources.fingerprint([*map(str.encode, facts), *map(Path.read_bytes, readers)])

    def run(self, listings: Path) -> Inspection:
        """Its builds must exist. The listings go below that folder."""

        def inspect(subject: Subject) -> InspectionRow:
            row = subject.row.model_copy()
            if subject.unit:
                found = disassemble(subject.unit.path, subject.kernel)
                write_atomically(listing_path(listings, row), found.listing)
                row.code = found.code
            return row

        def key(counting: Counting) -> tuple[str, ...]:
            return counting.unit.name, counting.operation, counting.workload

        distinct = {key(s.counting): s.counting for s in self.subjects if s.counting}
        with ThreadPoolExecutor(machine.cores()) as pool:
            rows = list(pool.map(inspect, self.subjects))
            counts = dict(zip(distinct, pool.map(Counting.counts, distinct.values()), strict=True))
        for row, subject in zip(rows, self.subjects, strict=True):
            row.counts = counts[key(subject.counting)] if subject.counting else None
        return Inspection(
            name=self.name,
            source=self.source,
            quick=self.quick,
            title=self.title,
            sources=self.fingerprint(),
            tools=next((s.unit.target.compiler for s in self.subjects if s.unit), ""),
            rows=rows,
            remarks=self.remarks,
            published=self.published,
        )
