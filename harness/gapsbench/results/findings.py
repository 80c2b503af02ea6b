"""What is stored of code besides its times: its SASS, its operations in Fq, and its counters."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

CEILING = "ceiling"  # The operation that a profile times beside its own.
CEILING_MULTIPLIES = 64  # In one link of it.
COPY = "copy"  # The ceiling of SM4 end to end.
ISSUED_IN_A_LINK = 512  # Instructions, of an operation `issue.*`.

SECONDS, INSTRUCTIONS = "gpu__time_duration.sum", "smsp__inst_executed.sum"  # Metrics of ncu.


class Function(BaseModel):
    """A kernel's own code, or its copy of a function that it calls."""

    name: str
    opcodes: dict[str, int]
    pipes: dict[str, int]
    multiplies: int
    loops: int
    code_bytes: int
    stack_bytes: int
    spill_store_bytes: int
    spill_load_bytes: int

    @property
    def instructions(self) -> int:
        return sum(self.opcodes.values())


class KernelCode(BaseModel):
    registers: int
    stack_bytes: int
    functions: list[Function]


class Link(BaseModel):
    """One link of a chain, along the longest path of each function. A loop counts once."""

    instructions: int  # Without the next two.
    loads_and_stores: int
    loop_overhead: int  # Of the chain's own loop.
    multiplies: int
    loops: int
    calls: dict[str, int]
    opcodes: dict[str, int] = {}  # Without their modifiers, and with the chain's own loop.


class MachineCode(BaseModel):
    digest: str  # Of the instructions, without the names of functions and labels.
    kernels: list[KernelCode]
    link: Link | None

    @property
    def functions(self) -> list[Function]:
        return [function for kernel in self.kernels for function in kernel.functions]

    @property
    def opcodes(self) -> Counter[str]:
        return sum((Counter(function.opcodes) for function in self.functions), Counter[str]())

    @property
    def pipes(self) -> Counter[str]:
        return sum((Counter(function.pipes) for function in self.functions), Counter[str]())

    def totals(self) -> dict[str, int]:
        """Registers and stack are those of the kernel that needs most."""
        functions = self.functions
        return {
            "instructions": sum(function.instructions for function in functions),
            "multiplies": sum(function.multiplies for function in functions),
            "registers": max(kernel.registers for kernel in self.kernels),
            "stack_bytes": max(kernel.stack_bytes for kernel in self.kernels),
            "spill_bytes": sum(f.spill_store_bytes + f.spill_load_bytes for f in functions),
            "code_bytes": sum(function.code_bytes for function in functions),
        }


class FieldCounts(BaseModel):
    """Per operation, as a mean over random items. The first four leave out what inversions do."""

    multiplications: float
    squarings: float
    reductions: float
    additions: float
    inversions: float
    multiplies: float  # Of 32-bit limbs, in theory, with those of Fermat's inversions.


class Inspected(BaseModel):
    operation: str
    variant: str
    workload: str
    architecture: int
    switches: dict[str, int | str]
    code: MachineCode | None
    counts: FieldCounts | None


Metrics = dict[str, float | None]  # By the names of ncu, with times in seconds. None is its n/a.


def combine_metrics(launches: Sequence[Metrics]) -> Metrics:
    """Counts add up. What is per instruction is weighted by instructions, and a rate by time."""

    def combine(name: str) -> float | None:
        weight = INSTRUCTIONS if name.endswith(".ratio") else SECONDS
        total = weighted = weights = 0.0
        for launch in launches:
            value, share = launch.get(name), launch.get(weight) or 0
            if value is None:
                return None
            total, weighted, weights = total + value, weighted + value * share, weights + share
        if name.endswith(".sum") or len(launches) == 1:
            return total
        return weighted / weights if weights else None

    return {name: combine(name) for name in launches[0]}


class KernelCounters(BaseModel):
    """All of a kernel's launches in one batch."""

    name: str
    launches: int = 1
    metrics: Metrics


class Profile(BaseModel):
    workload: str
    seed: int
    batch: int
    tool: str
    run: str
    kernels: list[KernelCounters]
