"""An operation's machine code, from the very unit that is measured."""

import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from gapsbench.build import build_cache, sources
from gapsbench.catalog import catalog
from gapsbench.common import paths
from gapsbench.common.errors import JobError
from gapsbench.host import toolchain
from gapsbench.machine_code import control_flow, listing, symbols
from gapsbench.results.findings import Function, KernelCode, MachineCode

TOOLS = ("nvcc", "cuobjdump", "nvdisasm")

_INSTRUCTION_BYTES = 16


@dataclass(frozen=True)
class Disassembly:
    code: MachineCode
    listing: str  # With short names in place of the symbols.


def _output(command: list[str | Path], folder: Path) -> str:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise JobError(f"{Path(command[0]).name} failed: {result.stderr.strip()[:500]}")
    return result.stdout


def unit_listing(unit: Path) -> str:
    def make(scratch: Path) -> str:
        _output([toolchain.require("cuobjdump").path, "-xelf", "all", unit], scratch)
        nvdisasm = toolchain.require("nvdisasm").path
        cubins = sorted(scratch.glob("*.cubin"))
        return "".join(_output([nvdisasm, "-c", cubin], scratch) for cubin in cubins)

    return build_cache.derived_text(unit.with_name("unit.sass.gz"), make)


def operation_types(unit: Path, family: str, root: Path = paths.ROOT) -> dict[str, str]:
    """By the names under which the unit offers them. `root` holds its sources."""

    def make(scratch: Path) -> str:
        folders = (paths.NATIVE / "type_probe", root / "harness/native", root / "kernels")
        command: list[str | Path] = [toolchain.require("c++").path, "-std=c++20", "-o", "probe"]
        command += [f"-I{folder}" for folder in (*folders, unit.parent)]
        for variable in ("CXXFLAGS", "CUDAFLAGS"):
            command += toolchain.preprocessor_flags(variable)
        _output([*command, root / "harness/native/units/families" / f"{family}.cpp"], scratch)
        return _output([scratch / "probe"], scratch)

    lines = build_cache.derived_text(unit.with_name("types.txt.gz"), make).splitlines()
    return dict(map(str.split, lines))


def _names(routines: dict[str, listing.Routine], kernel: str) -> dict[str, str]:
    """Overloads are numbered."""
    seen, names = Counter[str](), dict[str, str]()
    for label, routine in routines.items():
        name = symbols.short_name(routine.symbol) if names else kernel
        seen[name] += 1
        names[label] = name + f" ({seen[name]})" * (seen[name] > 1)
    return names


def _function(name: str, graph: control_flow.Graph, used: listing.Resources) -> Function:
    code = graph.routine.instructions
    stack, stores, loads = used.frames.get(graph.routine.symbol, (0, 0, 0))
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


def _identity(routines: dict[str, listing.Routine]) -> bytes:
    """The instructions with addresses for labels, whose numbers depend on the unit's other code."""
    places = {label: routine.instructions[0].address for label, routine in routines.items()}
    for label, routine in routines.items():
        start = places[label]
        places |= {name: start + _INSTRUCTION_BYTES * i for name, i in routine.labels.items()}
    code = (instruction for routine in routines.values() for instruction in routine.instructions)
    return repr([(i.guard, i.opcode, i.operands, places.get(i.target)) for i in code]).encode()


def _readable(section: str, names: dict[str, str]) -> str:
    lines = (
        line
        for line in section.splitlines()
        if not line.lstrip().startswith(".") or line.startswith(".L")
    )
    text = "\n".join(lines)
    for label in sorted(names, key=len, reverse=True):
        text = text.replace(label, names[label])
    return text + "\n"


def disassemble(unit: Path, offered_as: str, root: Path = paths.ROOT) -> Disassembly:
    """`offered_as` is a Form's kernel. The kernels that fill tables are left out."""
    operation = catalog.operations()[offered_as.partition("/")[0]]
    wanted = operation_types(unit, operation.family, root).get(offered_as, "")
    sections = listing.sections(unit_listing(unit))
    steps = {symbol: symbols.step_of(symbol, wanted) for symbol in sections}
    ours = sorted((step, symbol) for symbol, step in steps.items() if step is not None)
    used = listing.resources(unit.with_name("build.log").read_text(errors="replace"))
    if not ours or any(symbol not in used for _, symbol in ours):
        raise JobError(f"the kernels of {offered_as} were not found in {unit.parent}.")

    kernels, identities, texts, link = [], [], [], None
    for (step, teams), symbol in ours:
        routines = listing.routines(symbol, sections[symbol])
        name = "kernel" + f" {step + 1}" * (ours[-1][0][0] > 0) + " for teams" * teams
        names = _names(routines, name)
        graphs = {label: control_flow.Graph(routine) for label, routine in routines.items()}
        usage = used[symbol]
        functions = [_function(names[label], graph, usage) for label, graph in graphs.items()]
        kernels.append(
            KernelCode(
                registers=usage.registers, stack_bytes=usage.stack_bytes, functions=functions
            )
        )
        identities.append(_identity(routines))
        texts.append(_readable(sections[symbol], names))
        link = control_flow.link(graphs, names) if operation.chain > 1 else None
    code = MachineCode(digest=sources.fingerprint(identities), kernels=kernels, link=link)
    return Disassembly(code, "".join(texts))
