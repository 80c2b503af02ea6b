"""Defines what is stored about a kernel besides its times.

That is its machine code (SASS), its counts of operations in Fq, and the profiler's counters.
"""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

# The operation that measures how many multiply-adds a card can do, and their number in one link
# of its chain. A chain repeats an operation on its own result, and a link is one such step.
CEILING = "ceiling"
CEILING_MULTIPLIES = 64
COPY = "copy"  # The operation that only copies over PCIe, which bounds SM4's end-to-end rate.
ISSUED_IN_A_LINK = 512  # The instructions in one link of an operation `issue.*`.
WARP_SIZE = 32

# Nsight Compute's names for a kernel's duration, and for the instructions that its warps executed.
SECONDS, INSTRUCTIONS = "gpu__time_duration.sum", "smsp__inst_executed.sum"


class Function(BaseModel):
    """Static counts of a kernel's own code, or of its copy of a function that it calls."""

    name: str
    opcodes: dict[str, int]
    pipes: dict[str, int]
    multiplies: int
    loops: int
    code_bytes: int
    stack_bytes: int
    spill_store_bytes: int | None  # Only a compiler's log has these two.
    spill_load_bytes: int | None

    @property
    def spill_bytes(self) -> int | None:
        stores, loads = self.spill_store_bytes, self.spill_load_bytes
        return None if stores is None or loads is None else stores + loads

    @property
    def instructions(self) -> int:
        return sum(self.opcodes.values())


class KernelCode(BaseModel):
    """The machine code of one GPU kernel, with the functions that it calls."""

    registers: int
    stack_bytes: int
    functions: list[Function]


class Link(BaseModel):
    """Static counts of one link of a chain.

    They follow the longest path through each function, and count a loop's body once.
    """

    instructions: int  # All but loads_and_stores and loop_overhead.
    loads_and_stores: int
    loop_overhead: int  # The instructions of the loop that repeats the link.
    multiplies: int
    loops: int
    calls: dict[str, int]
    opcodes: dict[str, int] = {}  # By opcode without modifiers. Includes loop_overhead.


class MachineCode(BaseModel):
    """The machine code of one operation, which may consist of several kernels."""

    digest: str  # A hash of the instructions that ignores the names of functions and labels.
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
        """Sums the counts over all kernels, but takes the maximum of registers and stack.

        If the spills are unknown, they are left out.
        """
        functions = self.functions
        totals = {
            "instructions": sum(function.instructions for function in functions),
            "multiplies": sum(function.multiplies for function in functions),
            "registers": max(kernel.registers for kernel in self.kernels),
            "stack_bytes": max(kernel.stack_bytes for kernel in self.kernels),
            "spill_bytes": sum(function.spill_bytes or 0 for function in functions),
            "code_bytes": sum(function.code_bytes for function in functions),
        }
        if any(function.spill_bytes is None for function in functions):
            del totals["spill_bytes"]
        return totals


class FieldCounts(BaseModel):
    """The operations in Fq that one item needs, as a mean over random items.

    The first four counts leave out the work inside inversions.
    """

    multiplications: float
    squarings: float
    reductions: float
    additions: float
    inversions: float
    # The 32-bit multiplies needed in theory, including Fermat inversions. Unknown if a user's part
    # multiplies or reduces.
    multiplies: float | None
    limbs: int = 8  # The 32-bit words of a number in Fq.


class InspectionRow(BaseModel):
    """The machine code and the counts of one operation, in one variant and architecture."""

    operation: str
    variant: str
    workload: str
    architecture: int
    switches: dict[str, int | str]
    code: MachineCode | None
    counts: FieldCounts | None
    uncounted: str | None = None  # Why some or all counts of a user's code are unknown.


# Counters by Nsight Compute's names, with times in seconds. None means that it printed n/a.
Metrics = dict[str, float | None]


def combine_metrics(launches: Sequence[Metrics]) -> Metrics:
    """Combines the counters of several launches into one set.

    Counts are summed. A ratio per instruction is averaged with the launches' instructions as
    weights, and a rate with their durations.
    """

    def combine(name: str) -> float | None:
        weight = INSTRUCTIONS if name.endswith(".ratio") else SECONDS
        total = weighted = weights = 0.0
        for launch in launches:
            value, launch_weight = launch.get(name), launch.get(weight) or 0
            if value is None:
                return None
            total += value
            weighted += value * launch_weight
            weights += launch_weight
        if name.endswith(".sum") or len(launches) == 1:
            return total
        return weighted / weights if weights else None

    return {name: combine(name) for name in launches[0]}


class KernelCounters(BaseModel):
    """The profiler's counters for one kernel, combined over all its launches in one batch."""

    name: str
    launches: int = 1
    metrics: Metrics


class Profile(BaseModel):
    """The profiler's counters for one batch of an operation."""

    workload: str
    seed: int
    batch: int
    tool: str
    run: str
    kernels: list[KernelCounters]
