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


def stdout_of(command: list[str | Path], folder: Path) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise JobError(f"{Path(command[0]).name} failed: {result.stderr.strip()[:500]}")
    return result.stdout


def unit_listing(unit: Path) -> str:
    """The SASS of a whole unit, which is cached beside it."""

    def make(scratch: Path) -> str:
        stdout_of([toolchain.require("cuobjdump").path, "-xelf", "all", unit], scratch)
        nvdisasm = toolchain.require("nvdisasm").path
        cubins = sorted(scratch.glob("*.cubin"))
        return "".join(stdout_of([nvdisasm, "-c", cubin], scratch) for cubin in cubins)

    return build_cache.derived_text(unit.with_name("unit.sass.gz"), make)


def operation_types(unit: Path, root: Path = paths.ROOT) -> dict[str, str]:
    """The mangled C++ type of each operation in a unit. `root` is the unit's checkout."""

    def make(scratch: Path) -> str:
        folders = (root / "harness/native/type_probe", root / "harness/native", root / "kernels")
        command: list[str | Path] = [toolchain.require("c++").path, "-std=c++20", "-o", "probe"]
        command.append("-DGAPSBENCH_TYPE_PROBE")
        command += [f"-I{folder}" for folder in (*folders, unit.parent)]
        for variable in ("CXXFLAGS", "CUDAFLAGS"):
            command += toolchain.preprocessor_flags(variable)
        stdout_of([*command, unit.with_name("unit.cpp")], scratch)
        return stdout_of([scratch / "probe"], scratch)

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
    absent = (0, 0, 0) if resources.frames else (0, None, None)
    stack, stores, loads = resources.frames.get(graph.routine.symbol, absent)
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


def of_kernels(
    kernels: list[tuple[str, str]],
    sections: dict[str, str],
    resources: dict[str, listing.Resources],
    is_chain: bool = False,
) -> Disassembly:
    """Reads some kernels, each given by its symbol and the name under which to show it."""
    found, unlabelled, texts, link = [], [], [], None
    for symbol, name in kernels:
        routines, usage = listing.routines(symbol, sections[symbol]), resources[symbol]
        names = _short_names(routines, name)
        graphs = {label: control_flow.Graph(routine) for label, routine in routines.items()}
        functions = [
            _function(names[label], graph, usage)
            for label, graph in graphs.items()
            if not names[label].startswith("ballast<")  # It never runs: see launch/ballast.cuh.
        ]
        found.append(
            KernelCode(
                registers=usage.registers, stack_bytes=usage.stack_bytes, functions=functions
            )
        )
        unlabelled.append(_without_labels(routines))
        texts.append(_readable(sections[symbol], names))
        link = control_flow.link(graphs, names) if is_chain else None
    code = MachineCode(digest=sources.fingerprint(unlabelled), kernels=found, link=link)
    return Disassembly(code, "".join(texts))


def joined(parts: list[Disassembly]) -> Disassembly:
    digest = sources.fingerprint(part.code.digest.encode() for part in parts)
    kernels = [kernel for part in parts for kernel in part.code.kernels]
    code = MachineCode(digest=digest, kernels=kernels, link=None)
    return Disassembly(code, "".join(part.listing for part in parts))


def _resources(unit: Path) -> dict[str, listing.Resources]:
    return listing.resources(unit.with_name("build.log").read_text(errors="replace"))


def disassemble_all(unit: Path) -> Disassembly:
    """Reads every kernel of a unit that was built from a user's source."""
    resources, sections = _resources(unit), listing.sections(unit_listing(unit))
    if not (kernels := [(s, symbols.short_name(s)) for s in sections if s in resources]):
        raise JobError("the whole kernel's file has no code for a GPU of its own.")
    return of_kernels(kernels, sections, resources)


def disassemble(unit: Path, kernel_name: str, root: Path = paths.ROOT) -> Disassembly:
    """Reads the kernels of one operation, without those that fill its tables.

    `kernel_name` is the name under which the unit offers it, such as `g1.mul` or `ceiling/plain`.
    """
    operation = catalog.operations()[kernel_name.partition("/")[0]]
    wanted = operation_types(unit, root).get(kernel_name, "")
    resources, sections = _resources(unit), listing.sections(unit_listing(unit))
    steps = {symbol: symbols.step_of(symbol, wanted) for symbol in sections}
    own_kernels = sorted((step, symbol) for symbol, step in steps.items() if step is not None)
    if not own_kernels or any(symbol not in resources for _, symbol in own_kernels):
        raise JobError(f"the kernels of {kernel_name} were not found in {unit.parent}.")

    named, has_several_steps = [], any(step > 0 for (step, _), _ in own_kernels)
    for (step, kind), symbol in own_kernels:
        name = f"kernel {step + 1}" if has_several_steps else "kernel"
        named.append((symbol, name + kind))
    return of_kernels(named, sections, resources, is_chain=operation.chain > 1)
