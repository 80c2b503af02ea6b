"""Disassembles an operation's kernels, from the very unit that is measured."""

import subprocess
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from gapsbench.build import build_cache, sources
from gapsbench.catalog import catalog
from gapsbench.common import paths
from gapsbench.common.errors import JobError
from gapsbench.host import toolchain
from gapsbench.machine_code import control_flow, listing, symbols
from gapsbench.results.findings import Function, KernelCode, MachineCode

TOOLS = ("nvcc", "cuobjdump", "nvdisasm")

_INSTRUCTION_BYTES = 16


class Disassembly(NamedTuple):
    code: MachineCode
    listing: str  # The SASS, with short names in place of the symbols.


def _stdout_of(command: list[str | Path], folder: Path) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise JobError(f"{Path(command[0]).name} failed: {result.stderr.strip()[:500]}")
    return result.stdout


def unit_listing(unit: Path) -> str:
    """The SASS of a whole unit, which is cached beside it."""

    def make(scratch: Path) -> str:
        _stdout_of([toolchain.require("cuobjdump").path, "-xelf", "all", unit], scratch)
        nvdisasm = toolchain.require("nvdisasm").path
        cubins = sorted(scratch.glob("*.cubin"))
        return "".join(_stdout_of([nvdisasm, "-c", cubin], scratch) for cubin in cubins)

    return build_cache.derived_text(unit.with_name("unit.sass.gz"), make)


def operation_types(unit: Path, root: Path = paths.ROOT) -> dict[str, str]:
    """The mangled C++ type of each operation in a unit. `root` is the unit's checkout."""

    def make(scratch: Path) -> str:
        folders = (root / "harness/native/type_probe", root / "harness/native", root / "kernels")
        command: list[str | Path] = [toolchain.require("c++").path, "-std=c++20", "-o", "probe"]
        command += [f"-I{folder}" for folder in (*folders, unit.parent)]
        for variable in ("CXXFLAGS", "CUDAFLAGS"):
            command += toolchain.preprocessor_flags(variable)
        _stdout_of([*command, unit.with_name("unit.cpp")], scratch)
        return _stdout_of([scratch / "probe"], scratch)

    lines = build_cache.derived_text(unit.with_name("types.txt.gz"), make).splitlines()
    return dict(map(str.split, lines))


def _short_names(routines: dict[str, listing.Routine], kernel: str) -> dict[str, str]:
    """A readable name for each routine, by its label. Overloads are numbered."""
    seen, names = Counter[str](), dict[str, str]()
    for label, routine in routines.items():
        name = symbols.short_name(routine.symbol) if names else kernel
        seen[name] += 1
        names[label] = f"{name} ({seen[name]})" if seen[name] > 1 else name
    return names


def _function(name: str, graph: control_flow.Graph, resources: listing.Resources) -> Function:
    code = graph.routine.instructions
    stack, stores, loads = resources.frames.get(graph.routine.symbol, (0, 0, 0))
    return Function(
        name=name,
        opcodes=dict(Counter(instruction.opcode for instruction in code).most_common()),
        pipes=dict(Counter(instruction.pipe for instruction in code).most_common()),
        multiplies=sum(instruction.is_multiply for instruction in code),
        loops=len(graph.latches),
        code_bytes=_INSTRUCTION_BYTES * len(code),
        stack_bytes=stack,
        spill_store_bytes=stores,
        spill_load_bytes=loads,
    )


def _without_labels(routines: dict[str, listing.Routine]) -> bytes:
    """The code with addresses for its labels, whose numbers depend on the unit's other code."""
    addresses = {label: routine.instructions[0].address for label, routine in routines.items()}
    for label, routine in routines.items():
        start = addresses[label]
        addresses |= {name: start + _INSTRUCTION_BYTES * i for name, i in routine.labels.items()}
    code = (instruction for routine in routines.values() for instruction in routine.instructions)
    return repr([(i.guard, i.opcode, i.operands, addresses.get(i.target)) for i in code]).encode()


def _readable(section: str, names: dict[str, str]) -> str:
    """A kernel's listing without assembler directives, and with short names."""
    lines = (
        line
        for line in section.splitlines()
        if not line.lstrip().startswith(".") or line.startswith(".L")
    )
    text = "\n".join(lines)
    for label in sorted(names, key=len, reverse=True):
        text = text.replace(label, names[label])
    return text + "\n"


def disassemble(unit: Path, kernel_name: str, root: Path = paths.ROOT) -> Disassembly:
    """Reads the kernels of one operation, without those that fill its tables.

    `kernel_name` is the name under which the unit offers it, such as `g1.mul` or `ceiling/plain`.
    """
    operation = catalog.operations()[kernel_name.partition("/")[0]]
    wanted = operation_types(unit, root).get(kernel_name, "")
    sections = listing.sections(unit_listing(unit))
    steps = {symbol: symbols.step_of(symbol, wanted) for symbol in sections}
    own_kernels = sorted((step, symbol) for symbol, step in steps.items() if step is not None)
    resources = listing.resources(unit.with_name("build.log").read_text(errors="replace"))
    if not own_kernels or any(symbol not in resources for _, symbol in own_kernels):
        raise JobError(f"the kernels of {kernel_name} were not found in {unit.parent}.")

    kernels, unlabelled, texts, link = [], [], [], None
    has_several_steps = any(step > 0 for (step, _), _ in own_kernels)
    for (step, for_teams), symbol in own_kernels:
        routines = listing.routines(symbol, sections[symbol])
        name = f"kernel {step + 1}" if has_several_steps else "kernel"
        names = _short_names(routines, f"{name} for teams" if for_teams else name)
        graphs = {label: control_flow.Graph(routine) for label, routine in routines.items()}
        usage = resources[symbol]
        functions = [_function(names[label], graph, usage) for label, graph in graphs.items()]
        kernels.append(
            KernelCode(
                registers=usage.registers, stack_bytes=usage.stack_bytes, functions=functions
            )
        )
        unlabelled.append(_without_labels(routines))
        texts.append(_readable(sections[symbol], names))
        link = control_flow.link(graphs, names) if operation.chain > 1 else None
    code = MachineCode(digest=sources.fingerprint(unlabelled), kernels=kernels, link=link)
    return Disassembly(code, "".join(texts))
