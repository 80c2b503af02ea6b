"""Parses the SASS that `nvdisasm -c` prints, and the resources that ptxas reports."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from gapsbench.machine_code.opcodes import Instruction

_SECTION = re.compile(r"^\s*\.section\s+\.text\.([^,\s]+),.*$", re.MULTILINE)
_LABEL = re.compile(r"(\S+):")
_INSTRUCTION = re.compile(r"\s*/\*([0-9a-f]+)\*/\s+(?:@(\S+)\s+)?([A-Z][\w.]*)\s*(.*?)\s*;")
_TARGET = re.compile(r"`\((\S+)\)")

_RESOURCES = re.compile(
    r"Compiling entry function '(?P<entry>\S+)'"
    r"|Function properties for (?P<function>\S+)\s+(?P<stack>\d+) bytes stack frame, "
    r"(?P<stores>\d+) bytes spill stores, (?P<loads>\d+) bytes spill loads"
    r"|Used (?P<registers>\d+) registers(?:.*?(?P<whole_stack>\d+) bytes cumulative stack)?"
)


@dataclass
class Routine:
    """A kernel's own code, or its copy of a function that it calls."""

    symbol: str
    instructions: list[Instruction] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)  # The instruction's index, by label.


def sections(listing: str) -> dict[str, str]:
    """The text of each kernel, with its copies of the functions that it calls, by its symbol."""
    parts = _SECTION.split(listing)[1:]
    return {
        symbol: text.partition("\n//---")[0]
        for symbol, text in zip(parts[::2], parts[1::2], strict=True)
    }


def routines(kernel: str, section: str) -> dict[str, Routine]:
    """The routines in a kernel's section, by their labels. The kernel's own comes first."""
    found = {kernel: (current := Routine(kernel))}
    for line in section.splitlines():
        if match := _INSTRUCTION.match(line):
            address, guard, opcode, rest = match.groups("")
            target = _TARGET.search(rest)
            operands = _TARGET.sub("label", rest).replace(".reuse", "").split(", ")
            current.instructions.append(
                Instruction(
                    int(address, 16), guard, opcode, tuple(operands), target[1] if target else ""
                )
            )
        elif label := _LABEL.fullmatch(line):
            if label[1].startswith("$"):
                current = found[label[1]] = Routine(label[1].removeprefix(f"${kernel}$"))
            else:
                current.labels[label[1]] = len(current.instructions)
    _drop_padding(current)
    return found


def _drop_padding(last: Routine) -> None:
    """A section ends with a branch to itself and some NOPs, none of which is ever reached."""
    code = last.instructions
    while code and code[-1].base == "NOP":
        code.pop()
    if code and last.labels.get(code[-1].target) == len(code) - 1:
        code.pop()


@dataclass
class Resources:
    """What a kernel needs. `frames` has each function's bytes of stack, spill stores and loads."""

    registers: int = 0
    stack_bytes: int = 0
    frames: dict[str, tuple[int, int, int]] = field(default_factory=dict)


def resources_in_binary(text: str) -> dict[str, Resources]:
    """Each kernel's resources, but no frames, from the output of `cuobjdump -res-usage`."""
    found = re.findall(r"Function (\S+):\s+REG:(\d+) STACK:(\d+)", text)
    return {symbol: Resources(int(registers), int(stack)) for symbol, registers, stack in found}


def resources(log: str) -> dict[str, Resources]:
    """Each kernel's resources by its symbol, from a log of nvcc's `--resource-usage`."""
    found: dict[str, Resources] = defaultdict(Resources)
    kernel = ""
    for match in _RESOURCES.finditer(log):
        kernel = match["entry"] or kernel
        current = found[kernel]
        if match["function"]:
            stack, stores, loads = map(int, match.group("stack", "stores", "loads"))
            current.frames[match["function"]] = stack, stores, loads
            current.stack_bytes = max(current.stack_bytes, stack)
        elif match["registers"]:
            current.registers = int(match["registers"])
            current.stack_bytes = max(current.stack_bytes, int(match["whole_stack"] or 0))
    return dict(found)
