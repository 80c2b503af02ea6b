"""Defines the format of the stored times and studies (docs/reference/result-files.md)."""

from typing import Literal

from pydantic import BaseModel

from gapsbench.results.findings import InspectionRow, Profile
from gapsbench.results.published import Published

FORMAT = 2  # migration.py says how format 1 differs.

Timing = Literal["kernel", "end_to_end", "table", "service"]
# The kinds of table that a study can ask for. analysis/views.py says how each is rendered.
View = Literal[
    "sweep", "peak", "latency", "scaling", "breakdown", "threshold", "related", "engines",
    "curves", "ladder", "ablation", "claims", "sass", "profile", "issue", "bandwidth", "service",
]  # fmt: skip
DEFAULT_TOLERANCE = 0.05  # See Setup.tolerance.
# The work that a user's whole kernel may leave out of its time.
CONVERSIONS, NONCES = "conversions", "nonces"
POLICIES = ("cpu", "gpu", "paper", "measured")  # The ways in which a server can dispatch.
ECHO = "echo"  # In place of a policy, this gives a load to the echo server, which computes nothing.


class Document(BaseModel):
    """The base class of everything that is stored as a file of its own."""

    format: int = FORMAT


class Gpu(BaseModel, frozen=True):
    """A card, as its driver describes it."""

    name: str
    architecture: int  # 90 for sm_90
    multiprocessors: int
    clock_mhz: int
    memory_bytes: int
    driver: str


class Machine(Document):
    """The processor and the card on which results were measured."""

    name: str
    cpu: str
    cores: int
    gpu: Gpu | None


class Setup(BaseModel, frozen=True):
    """How the machine was set up for a measurement. A time is reused only under the same setup."""

    cpu: str
    cores: int
    gpu: Gpu | None = None  # This and the next two fields are set only for a time on a GPU.
    power_watts: int | None = None
    display: bool = False
    tolerance: float  # The share of a sample's time that other work was allowed to take.
    # The next two fields are None on a cluster, where the scheduler chooses them.
    allowed_cores: str | None
    device: str | None  # The same hash as Origin.device.


class Load(BaseModel, frozen=True):
    """The traffic that a server receives, and its dispatch policy (docs/explanation/service.md)."""

    policy: str
    connections: int
    packing: int  # The number of items in a frame.
    rate: int  # The items offered per second. Zero means a closed loop.
    burst: int
    zipf: float
    seconds: float
    # All operations whose queues are loaded at the same time, or none if one is loaded alone.
    together: tuple[str, ...] = ()

    def without_gpu(self) -> "Load":
        return self if self.policy == ECHO else self.model_copy(update={"policy": "cpu"})

    def __str__(self) -> str:
        settings = dict(self) | {"together": ",".join(self.together)}
        return " ".join(f"{key}={value}" for key, value in settings.items() if value)


class Conditions(BaseModel, frozen=True):
    """Everything besides the code and the batch size that decides a measurement."""

    workload: str = "default"
    timing: Timing
    threads: int = 1
    links: int  # The operations per item, which is more than 1 for a chain.
    seed: int
    repetitions: int
    load: Load | None = None
    energy: bool = False  # Whether the energy is measured too.
    # Whether the cell took turns with all sizes on the GPU and the CPU, as a threshold needs.
    interleaved: bool = False
    setup: Setup | None = None  # A stored time without one is shown, but never reused.

    def covers(self, wanted: "Conditions") -> bool:
        """Whether these are the wanted conditions, with at least as many repetitions."""
        if self.repetitions <= wanted.repetitions or self.load:
            return self == wanted
        return self.model_copy(update={"repetitions": wanted.repetitions}) == wanted


class Origin(BaseModel):
    """The build, the tools and the run that a measurement came from."""

    switches: dict[str, int | str]
    unit: str
    compiler: str
    driver: str | None
    library: str | None = None  # The name, version and source of an outside library.
    commit: str | None
    run: str
    device: str | None = None  # A hash that tells this card or host from others of its model.
    user_files: dict[str, str] = {}  # The SHA-256 of each file of the user's code, by its path.


class ServiceStatistics(BaseModel):
    """What a server achieved under a load.

    The repetitions of a load are windows of time, and `Measured.seconds` holds their median
    latencies. The latencies here cover the frames that were planned in any of the windows.
    """

    rates: list[float]  # The items answered per second, in each window.
    median_seconds: float
    p99_seconds: float
    planned: int
    answered: int
    on_gpu: int
    eta: int | None  # The dispatcher's threshold η, if that is fixed and the GPU gets work.
    threads: str  # Describes the threads of the server and of the load generator.
    in_turns: bool = False  # Whether its windows alternated with those of other servers.
    cache_hit_rate: float | None = None  # Warm-ups included. None without a cache.
    kernel: str | None = None  # The operating system's, which decides what a frame costs.


class Measured(BaseModel):
    """The samples of a cell, with the facts that were recorded while they were taken."""

    seconds: list[float]  # One per repetition, each the mean of `iterations` runs.
    # An end-to-end time on a GPU also has these two parts of each repetition.
    allocation_seconds: list[float] = []
    kernel_seconds: list[float] = []
    iterations: int
    digest: str  # The SHA-256 of the outputs.
    checked_items: list[int]
    clock_mhz: list[int]  # The lowest, median and highest reading; empty if none can be had.
    throttling: list[str]
    device_bytes: int
    table_bytes: int
    table_seconds: float
    cache_hits: int | None = None  # The hits in one batch, or None without a cache.
    served: ServiceStatistics | None = None
    untimed_work: list[str] = []  # CONVERSIONS and NONCES, if the times leave them out.
    joules: float | None = None  # The board's energy for one batch.
    no_energy: str | None = None  # Why the energy is missing, if it was asked for.


class Skipped(BaseModel):
    """The reason why a cell has no samples."""

    reason: str
    # The time budget in seconds that the cell exceeded. Without one, the next run tries again.
    budget: float | None = None
    disturbed: bool = False  # Whether other work on the machine spoiled the samples.


class Cell(BaseModel):
    """One measurement: a batch size of some code, under one set of conditions."""

    conditions: Conditions
    batch: int
    origin: Origin
    result: Measured | Skipped


class Series(Document):
    """All cells and profiles of one operation in one piece of compiled code."""

    operation: str
    backend: str
    code: str
    cells: list[Cell] = []
    profiles: list[Profile] = []

    def of_runs(self, run_ids: list[str] | None) -> "Series":
        """Only the cells and profiles that these runs measured, or with None, those of all runs."""
        if run_ids is None:
            return self
        cells = [cell for cell in self.cells if cell.origin.run in run_ids]
        profiles = [profile for profile in self.profiles if profile.run in run_ids]
        return self.model_copy(update={"cells": cells, "profiles": profiles})

    def profile(self, conditions: Conditions, batch: int) -> Profile | None:
        wanted = conditions.workload, conditions.seed, batch
        return next((p for p in self.profiles if (p.workload, p.seed, p.batch) == wanted), None)

    def cell(self, conditions: Conditions, batch: int) -> Cell | None:
        """The cell of these conditions. A time with more repetitions serves for one with fewer."""
        found = [c for c in self.cells if c.batch == batch and c.conditions.covers(conditions)]
        timed = [cell for cell in found if isinstance(cell.result, Measured)]
        fewest = min(timed, key=lambda cell: cell.conditions.repetitions, default=None)
        return fewest or next((cell for cell in found if cell.conditions == conditions), None)


class StudyRow(BaseModel):
    """One operation and variant of a study. Its `code` and `conditions` lead to its samples."""

    operation: str
    variant: str
    conditions: Conditions
    code: str
    batches: list[int] | None = None  # These sizes replace those of the study.
    against: tuple[str, str, str] | None = None  # The row that its speed-up is over.
    not_measured: str | None = None  # The reason why a library could not be measured.
    not_profiled: str | None = None  # The reason why the profiler gave no counters.
    payload_bytes: int | None = None  # The bytes that one item encrypts or hashes.
    curve: str | None = None  # The title of the curve whose name the operation's begins with.
    pairing_power: str | None = None  # The power of the exact value that a library was timed for.


class Arm(BaseModel, frozen=True):
    """One variant of a ladder or an ablation, and the variant that its speed-up is over."""

    section: str
    label: str
    variant: str
    over: str | None


class ClaimPoint(BaseModel, frozen=True):
    """Selects the cell that a claim uses, for each of the claim's operations."""

    operation: str | None = None  # This operation replaces that of the claim.
    variant: str
    batch: int  # Zero stands for the size that `auto` chooses.
    workload: str = "default"
    on_cpu: bool = False  # Whether this cell is the CPU back end's, even in a run on a GPU.


class Claim(BaseModel):
    """A paper's statement that a ratio lies within bounds, for each of some operations."""

    text: str
    source: str
    published: str
    operations: list[str]
    timing: Timing
    of: ClaimPoint
    # The ratio is the throughput of `of` over that of `over`. Without `over`, it is the kernel's
    # share of the time of `of`.
    over: ClaimPoint | None
    rivals: list[ClaimPoint] = []  # The fastest of these and `over` is the ratio's divisor.
    # Other ratios that the claim's must exceed. It is divided by the largest of them.
    beats: list[tuple[ClaimPoint, ClaimPoint]] = []
    at_least: float | None = None
    at_most: float | None = None
    reading: str = ""  # How we read the paper, where the verdict rests on that.
    not_testable: str = ""  # Why the measured ratio cannot decide the claim, if it cannot.
    of_a_cpu: bool = False  # Whether the paper measured a CPU, so that no GPU is needed.

    def points(self) -> list[ClaimPoint]:
        compared = [point for pair in self.beats for point in pair]
        return [self.of, *filter(None, [self.over]), *self.rivals, *compared]


class StudyRun(Document):
    """A study's last run on one back end: all that its tables need, except the samples."""

    name: str
    source: str | None = None  # The user's file or command that defined the study.
    title: str
    view: View
    backend: str
    library: str | None = None  # The name and version of the library, if the back end is one.
    notes: list[str] = []  # Notes on how that library was built and called.
    quick: bool
    batches: list[int]  # Empty with `cpu_batch: auto`, where each row has a size of its own.
    rows: list[StudyRow]
    published: Published | None
    arms: list[Arm] = []
    claims: list[Claim] = []
    remarks: list[str] = []  # What this run left out of the study, and why.
    # In the reference run, the runs whose cells the study shows. A later study may bring the same
    # cell from another host, whose time must not enter this study's ratios.
    run_ids: list[str] | None = None

    @property
    def table_layout(self) -> tuple[object, ...]:
        """The facts that runs must share in order to appear in one table."""
        return self.view, self.arms, self.claims


class Inspection(Document):
    """The machine code of a study's operations, and their counts of operations in Fq."""

    name: str
    source: str | None = None  # This and `quick` mean the same as in StudyRun.
    quick: bool = False
    title: str
    sources: str  # A hash of the builds that were inspected.
    tools: str  # The versions of the compilers.
    rows: list[InspectionRow]
    remarks: list[str] = []
    published: Published | None = None


class LeftOut(Document):
    """The studies that were asked for but could not run on this machine, each with the reason."""

    reasons: dict[str, str] = {}
