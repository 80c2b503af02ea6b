"""The format of the stored results (docs/results.md)."""

from typing import Literal

from pydantic import BaseModel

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
