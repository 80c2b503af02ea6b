"""The stored results: their format, and their place in a machine's folder (docs/results.md)."""

import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from gapsbench.common.errors import InputError
from gapsbench.common.files import visible_files, write_whole
from gapsbench.results.findings import Inspected, Profile

FORMAT = 1

Timing = Literal["kernel", "end_to_end", "table", "service"]
View = Literal[
    "sweep", "peak", "latency", "scaling", "breakdown", "threshold", "related", "engines",
    "ladder", "ablation", "claims", "sass", "profile", "issue", "bandwidth", "service",
]  # fmt: skip
DEFAULT_TOLERANCE = 0.05
POLICIES = ("cpu", "gpu", "paper", "measured")


class Document(BaseModel):
    format: int = FORMAT


class Gpu(BaseModel, frozen=True):
    name: str
    architecture: int  # 90 for sm_90
    multiprocessors: int
    clock_mhz: int
    memory_bytes: int
    driver: str


class Machine(Document):
    name: str
    cpu: str
    cores: int
    gpu: Gpu | None


class Setup(BaseModel, frozen=True):
    """The machine as it was set up for a time. Under any other, that time is not reused."""

    cpu: str
    cores: int
    gpu: Gpu | None = None  # These three only for a time on the card.
    power_watts: int | None = None
    display: bool = False
    tolerance: float  # The share of a sample's time that other work was allowed to take.
    # A cluster's scheduler chooses these two, so there they are left out.
    allowed_cores: str | None
    device: str | None  # As in Origin.


class Load(BaseModel, frozen=True):
    """What a server is given, and how it dispatches (docs/service.md)."""

    policy: str
    connections: int
    packing: int  # Items in a frame.
    rate: int  # Items a second. Zero is a closed loop.
    burst: int
    zipf: float
    seconds: float

    def __str__(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self if value)


class Conditions(BaseModel, frozen=True):
    """What, besides the code and the batch size, decides a measurement."""

    workload: str = "default"
    timing: Timing
    threads: int = 1
    links: int
    seed: int
    repetitions: int
    load: Load | None = None
    setup: Setup | None = None  # A stored time without one is shown, but never reused.


class Origin(BaseModel):
    """Where a measurement came from."""

    switches: dict[str, int | str]
    unit: str
    compiler: str
    driver: str | None
    library: str | None = None  # Its name, version and source.
    commit: str | None
    run: str
    device: str | None = None  # A hash that stands for the very card, or host.


class Served(BaseModel):
    """Of a load. Its repetitions are windows of time, and their `seconds` median latencies."""

    rates: list[float]  # Items answered a second.
    median_seconds: float  # These are of the frames that were planned in any window.
    p99_seconds: float
    planned: int
    answered: int
    on_gpu: int
    eta: int | None  # None: the GPU gets nothing.
    threads: str  # Those of the server and of the generator.
    in_turns: bool = False  # With the other servers of its study that had the same load.
    cache_hit_rate: float | None = None  # Warm-ups included. None without a cache.


class Measured(BaseModel):
    seconds: list[float]  # One per repetition, each the mean of `iterations` runs.
    allocation_seconds: list[float] = []  # Two parts of each, end to end on a GPU.
    kernel_seconds: list[float] = []
    iterations: int
    digest: str
    checked_items: list[int]
    clock_mhz: list[int]  # The lowest, median and highest reading; empty if none can be had.
    throttling: list[str]
    device_bytes: int
    table_bytes: int
    table_seconds: float
    cache_hits: int | None = None  # In one batch. None without a cache.
    served: Served | None = None


class Skipped(BaseModel):
    reason: str
    budget: float | None = None  # The seconds that it did not fit into. None: it is tried again.
    disturbed: bool = False


class Cell(BaseModel):
    conditions: Conditions
    batch: int
    origin: Origin
    result: Measured | Skipped


class Series(Document):
    """Everything measured of one operation in one piece of compiled code."""

    operation: str
    backend: str
    code: str
    cells: list[Cell] = []
    profiles: list[Profile] = []

    def profile(self, conditions: Conditions, batch: int) -> Profile | None:
        wanted = conditions.workload, conditions.seed, batch
        return next((p for p in self.profiles if (p.workload, p.seed, p.batch) == wanted), None)

    def cell(self, conditions: Conditions, batch: int) -> Cell | None:
        return next((c for c in self.cells if (c.batch, c.conditions) == (batch, conditions)), None)


class PublishedRow(BaseModel, extra="forbid"):
    operation: str  # Or "a + b", for the sum of two times.
    variant: str | None = None  # None: it stands beside every variant.
    backend: str | None = None  # None: beside all. `cpu` stands beside the libraries too.
    timing: Timing | None = None  # None: beside every timing but `table`.
    label: str
    platform: str | None = None  # These two belong to other work that the paper quotes.
    curve: str | None = None
    ops_per_second: float | None = None
    gbit: float | None = None  # A second.
    rsd_percent: float | None = None
    milliseconds: float | None = None
    microseconds: float | None = None  # Of one link of a chain.
    cycles: float | None = None  # Between two instructions.
    opcodes: dict[str, int] = {}  # Of one link, over all its lanes. `total` is all of them.
    batch: int | None = None
    connections: int | None = None  # Of a service, whose `batch` is a frame's items.
    only_at_batch: bool = False  # It stands beside no other size.
    speedup: float | None = None
    gain: float | None = None  # Over the first variant, where the speed-up is over a CPU.
    overall: float | None = None  # Of all steps of a ladder.
    note: str | None = None


class Published(BaseModel, extra="forbid"):
    source: str
    gpu: str | None = None
    multiprocessors: int | None = None
    clock_mhz: int | None = None
    cpu: str | None = None
    times_allocation: bool = False  # Its end-to-end times include allocating the GPU's buffers.
    notes: list[str] = []
    rows: list[PublishedRow] = []


class StudyRow(BaseModel):
    operation: str
    variant: str
    conditions: Conditions
    code: str
    batches: list[int] | None = None  # In place of the study's.
    against: tuple[str, str, str] | None = None  # Its baseline's operation, variant and workload.
    not_measured: str | None = None  # Why a library could not be.
    not_profiled: str | None = None
    payload_bytes: int | None = None  # What an item encrypts or hashes.


class Arm(BaseModel, frozen=True):
    """A variant of a ladder or an ablation, and the one that its speed-up refers to."""

    section: str
    label: str
    variant: str
    over: str | None


class Point(BaseModel, frozen=True):
    """A cell of each of a claim's operations."""

    operation: str | None = None  # In place of the claim's.
    variant: str
    batch: int


class Claim(BaseModel):
    """That a ratio lies within bounds, for each of some operations."""

    text: str
    source: str
    published: str
    operations: list[str]
    timing: Timing
    of: Point
    over: Point | None  # The ratio of two throughputs. None: the kernel's share of the time.
    beats: list[tuple[Point, Point]] = []  # The ratio is divided by the largest of these.
    at_least: float | None = None
    at_most: float | None = None

    def points(self) -> list[Point]:
        return [self.of, *filter(None, [self.over]), *(p for pair in self.beats for p in pair)]


class StudyRun(Document):
    """A study as it was last run on one back end: all that its tables need, but the samples."""

    name: str
    source: str | None = None  # The user's file or command that it came from.
    title: str
    view: View
    backend: str
    library: str | None = None  # Its name and version.
    notes: list[str] = []  # On that library.
    quick: bool
    batches: list[int]
    rows: list[StudyRow]
    published: Published | None
    arms: list[Arm] = []
    claims: list[Claim] = []
    remarks: list[str] = []  # What this run left out of the study, and why.

    @property
    def shape(self) -> tuple[object, ...]:
        """What the runs in one table must share."""
        return self.view, self.arms, self.claims


class Inspection(Document):
    """A study's machine code, and its operations in Fq."""

    name: str
    source: str | None = None  # These two as in StudyRun.
    quick: bool = False
    title: str
    sources: str  # A hash of the builds that it comes from.
    tools: str
    rows: list[Inspected]
    remarks: list[str] = []
    published: Published | None = None


class LeftOut(Document):
    """Studies that were asked for, but could not run here."""

    reasons: dict[str, str] = {}


_D = TypeVar("_D", bound=Document)


def read(path: Path, model: type[_D]) -> _D:
    try:
        data = path.read_bytes()
        content = json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)
        if isinstance(content, dict) and content.get("format") != FORMAT:
            raise InputError(
                f"{path} has format {content.get('format')}, and this gapsbench reads {FORMAT}."
            )
        return model.model_validate(content)
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{path} is missing. `reproduce` measures it again.") from error
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = "unexpected content" if isinstance(error, ValidationError) else error
        raise InputError(f"{path} is damaged ({cause}). Remove it to measure again.") from error


def write(path: Path, document: Document) -> None:
    if path.suffix == ".gz":
        write_whole(path, gzip.compress(document.model_dump_json().encode(), mtime=0))
    else:
        write_whole(path, document.model_dump_json(indent=1) + "\n")


def _without_copies(found: dict[Path, _D], place_of: Callable[[_D], Path]) -> list[_D]:
    """A file manager or a program that syncs folders leaves copies under other names."""
    kept: dict[Path, _D] = {}
    for path, document in found.items():
        if (place := place_of(document)) == path or place not in kept:
            kept[place] = document
    return list(kept.values())


class MachineFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.machine_path = path / "machine.json"
        self._left_out_path = path / "left_out.json"

    @classmethod
    def below(cls, path: Path) -> list["MachineFolder"]:
        """The folder itself if it is one, else those directly inside it."""
        found = [*path.glob("machine.json")] or visible_files(path, "*/machine.json")
        return [cls(file.parent) for file in found]

    @classmethod
    def with_results(cls, path: Path) -> list["MachineFolder"]:
        """Those at or below a path, or below its results/, that hold a finished study."""
        folders = cls.below(path) or cls.below(path / "results")
        if found := [f for f in folders if f._study_files() or f._inspection_files()]:
            return found
        raise InputError(f"{path} holds no finished study. `gapsbench reproduce` makes one.")

    def machine(self) -> Machine:
        return read(self.machine_path, Machine)

    def left_out(self) -> dict[str, str]:
        return read(self._left_out_path, LeftOut).reasons if self._left_out_path.exists() else {}

    def set_left_out(self, reasons: dict[str, str]) -> None:
        if reasons:
            write(self._left_out_path, LeftOut(reasons=reasons))
        else:
            self._left_out_path.unlink(missing_ok=True)

    def series_path(self, operation: str, backend: str, code: str) -> Path:
        return self.path / "samples" / operation / f"{backend}-{code}.json.gz"

    def series(self, operation: str, backend: str, code: str) -> Series:
        """What is stored so far, which may be nothing."""
        path = self.series_path(operation, backend, code)
        if path.exists():
            return read(path, Series)
        return Series(operation=operation, backend=backend, code=code)

    def all_series(self, operation: str) -> dict[Path, Series]:
        paths = visible_files(self.path / "samples" / operation, "*.json.gz")
        return {path: read(path, Series) for path in paths}

    def add_cell(self, series: Series, cell: Cell) -> Path:
        """A time gives way to a later time under the same conditions, but not to a skipped cell."""
        replaced = series.cell(cell.conditions, cell.batch)
        path = self.series_path(series.operation, series.backend, series.code)
        if (
            isinstance(cell.result, Measured)
            or not replaced
            or isinstance(replaced.result, Skipped)
        ):
            series.cells = [other for other in series.cells if other is not replaced] + [cell]
            write(path, series)
        return path

    def add_profile(self, series: Series, profile: Profile) -> None:
        series.profiles.insert(0, profile)  # The first of its kind is the one that is shown.
        write(self.series_path(series.operation, series.backend, series.code), series)

    def inspection_path(self, study: str) -> Path:
        return self.path / "sass" / f"{study}.json.gz"

    def inspections(self) -> list[Inspection]:
        found = {path: read(path, Inspection) for path in self._inspection_files()}
        return _without_copies(found, lambda inspection: self.inspection_path(inspection.name))

    def studies(self, name: str | None = None) -> list[StudyRun]:
        """The runs of all studies, or of one."""
        files = self._study_files()
        if name is not None:
            stem = self.path / "studies" / name
            files = [file for file in files if str(file).rsplit(".", 2)[0] == str(stem)]
        return _without_copies({path: read(path, StudyRun) for path in files}, self._study_path)

    def add_study(self, study: StudyRun) -> None:
        write(self._study_path(study), study)

    def update_study(self, runs: list[StudyRun]) -> None:
        """Stores one study's runs. Of the other back ends, our own keep theirs; a library does not.

        Runs from before the study's view, steps or claims were edited go too. Their samples stay.
        A threshold's runs belong together, so they are never replaced by some without the GPU.
        """
        fresh, searched = {run.backend for run in runs}, runs[0].view == "threshold"
        others = [r for r in self.studies(runs[0].name) if r.backend not in fresh]
        if searched and any((run.backend, run.view) == ("cuda", "threshold") for run in others):
            return
        for run in runs:
            self.add_study(run)
        for run in others:
            if run.library or searched or run.shape != runs[0].shape:
                self._study_path(run).unlink()

    def remove_study(self, name: str) -> None:
        for run in self.studies(name):
            self._study_path(run).unlink()

    def _study_files(self) -> list[Path]:
        return visible_files(self.path / "studies", "**/*.*.json")

    def _inspection_files(self) -> list[Path]:
        return visible_files(self.path / "sass", "**/*.json.gz")

    def _study_path(self, study: StudyRun) -> Path:
        return self.path / "studies" / f"{study.name}.{study.backend}.json"
