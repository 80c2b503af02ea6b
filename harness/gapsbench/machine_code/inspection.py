"""Inspects variants without timing them, for `sass` or a study: their SASS, and counts in Fq."""

import inspect
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import BaseModel

from gapsbench.build import build, sources
from gapsbench.build.build import Build
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError
from gapsbench.common.files import write_atomically
from gapsbench.host import machine, toolchain
from gapsbench.inputs.workload import Workload
from gapsbench.machine_code import (
    binaries,
    control_flow,
    counting,
    disassembly,
    listing,
    opcodes,
    symbols,
)
from gapsbench.machine_code.counting import Counting, is_countable
from gapsbench.machine_code.disassembly import Disassembly
from gapsbench.results.findings import InspectionRow
from gapsbench.results.published import Published
from gapsbench.results.schema import Gpu, Inspection

Wanted = tuple[str, Variant, Workload, int]  # The str is an operation, the int an architecture.

# A change to the source of one of these modules outdates the stored inspections.
_READERS = (
    *(binaries, control_flow, counting, disassembly, listing, opcodes, symbols),
    sys.modules[__name__],
)


class Subject(BaseModel):
    """One row of an inspection, with the builds from which its code and its counts will come."""

    row: InspectionRow
    kernel: str
    unit: Build | None
    counting: Counting | None
    library: Path | None = None  # A whole kernel that the user has built.

    def inspected(self, listings: Path) -> InspectionRow:
        row = self.row.model_copy()
        if self.unit:
            found = self.disassembled(self.unit)
            write_atomically(listing_path(listings, row), found.listing)
            row.code = found.code
        if self.counting:
            row.counts, row.uncounted = self.counting.counts()
        return row

    def disassembled(self, unit: Build) -> Disassembly:
        if self.library:
            return binaries.all_kernels(self.library, self.row.architecture)
        if unit.users_source:
            return disassembly.disassemble_all(unit.path)
        return disassembly.disassemble(unit.path, self.kernel)


def listing_path(folder: Path, row: InspectionRow) -> Path:
    workload = "" if row.workload == "default" else f".{row.workload}"
    name = f"{_file_name(row.operation)}{workload}.sm_{row.architecture}.sass"
    return folder / _file_name(row.variant) / name


def _file_name(text: str) -> str:
    """A name for the text that has no slash, and fits in the 255 bytes of a file's name."""
    if "/" not in text and len(os.fsencode(text)) <= 200:
        return text
    plain = re.sub(r"[^\w.+=-]+", "_", text, flags=re.ASCII).strip("._")
    return f"{plain[:180]}~{sources.fingerprint([os.fsencode(text)])}"


def subject_of(wanted: Wanted, gpu: Gpu | None, has_tools: bool, counted: bool) -> Subject:
    operation, variant, workload, architecture = wanted
    kernel = variant.whole_kernel
    has_code = has_tools and not (kernel and kernel.backend == "cpu")
    unit = build.unit_to_inspect(operation, variant, architecture, gpu) if has_code else None
    row = InspectionRow(
        operation=operation,
        variant=str(variant),
        workload=str(workload),
        architecture=architecture,
        switches=unit.settings if unit else {},
        code=None,
        counts=None,
        uncounted="what a whole kernel does in Fq is unknown" if kernel and counted else None,
    )
    counted = counted and not (workload.hit_rate or kernel) and is_countable(operation, variant)
    return Subject(
        row=row,
        kernel=workload.layout(operation).kernel,
        unit=unit,
        counting=Counting.of(operation, variant, str(workload)) if counted else None,
        library=Path(kernel.label).absolute() if kernel and kernel.is_built else None,
    )


def of_binaries(files: list[str], architectures: list[int] | None, listings: Path) -> Inspection:
    """Inspects each kernel of these files, for the given architectures or else for all."""
    rows = []
    for file in files:
        found = [k for k in binaries.kernels_in(Path(file)) if k[0] in (architectures or [k[0]])]
        if not found:
            raise InputError(f"{file} has no SASS{' for that --arch' if architectures else ''}.")
        seen = Counter[tuple[int, str]]()
        for architecture, name, (code, text) in found:
            seen[architecture, name] += 1
            number = seen[architecture, name]
            row = InspectionRow(
                operation=name if number == 1 else f"{name} ({number})",
                variant=file,
                workload="default",
                architecture=architecture,
                switches={},
                code=code,
                counts=None,
            )
            write_atomically(listing_path(listings, row), text)
            rows.append(row)
    return Inspection(name="sass", title="Machine code", sources="", tools="those files", rows=rows)


class PlannedInspection(BaseModel):
    """An inspection that has not run yet: its rows, and the builds that they need."""

    name: str
    title: str
    subjects: list[Subject]
    remarks: list[str]
    published: Published | None = None
    source: str | None = None
    quick: bool = False

    @classmethod
    def of(
        cls, name: str, title: str, wanted: Iterable[Wanted], gpu: Gpu | None, counted: bool = True
    ) -> "PlannedInspection":
        rows, missing_tools = list(dict.fromkeys(wanted)), toolchain.why_missing(*disassembly.TOOLS)
        remarks = [f"There is no SASS: {missing_tools}"] if missing_tools else []
        if not missing_tools:
            toolchain.require_architectures(architecture for *_, architecture in rows)
        if counted and any(workload.hit_rate for _, _, workload, _ in rows):
            remarks.append("Fq is not counted with a warm cache: filling it would count too.")
        if any(variant.whole_kernel for _, variant, _, _ in rows):
            remarks.append(
                "A whole kernel has only totals, over all kernels in its file, with their "
                "conversions. Find one link of its chain in its listing."
            )
        subjects = [subject_of(row, gpu, not missing_tools, counted) for row in rows]
        return cls(name=name, title=title, subjects=subjects, remarks=remarks)

    def builds(self) -> Iterator[Build]:
        for subject in self.subjects:
            yield from filter(None, [subject.unit])
            yield from subject.counting.builds() if subject.counting else ()

    def fingerprint(self) -> str:
        """A hash of all that the inspection's result depends on."""
        facts = [
            self.title,
            repr((self.published, self.source, self.quick)),
            *self.remarks,
            *(unit.cache_entry for unit in self.builds()),
        ]
        facts += [subject.row.model_dump_json() for subject in self.subjects]
        facts += [repr(s.counting.unit.user_files) for s in self.subjects if s.counting]
        facts += map(inspect.getsource, _READERS)
        return sources.fingerprint(map(str.encode, facts))

    def run(self, listings: Path) -> Inspection:
        """Inspects the finished builds, and writes their SASS below the folder `listings`."""
        with ThreadPoolExecutor(machine.cores()) as pool:
            rows = list(pool.map(lambda subject: subject.inspected(listings), self.subjects))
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
