"""Control flow in a kernel: its loops, and the path through one link of a chain."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from gapsbench.machine_code.listing import Routine
from gapsbench.machine_code.opcodes import Instruction
from gapsbench.results.findings import Link


class Graph:
    """Nodes are the indices of a routine's instructions."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.forward: dict[int, list[int]] = defaultdict(list)  # No cycle is left in these.
        self.latches: dict[int, list[int]] = defaultdict(list)  # What branches back, by header.
        self.order: list[int] = []  # Each node comes after all that it leads to.
        self._search()

    def _successors(self, node: int) -> list[int]:
        code, labels = self.routine.instructions, self.routine.labels
        instruction = code[node]
        if (
            instruction.opcode == "BRA.DIV"
        ):  # To a slow copy of a shuffle, for a warp that is apart.
            return [node + 1]
        # ptxas writes a very long branch as a call that never returns.
        jumps = instruction.base in ("BRA", "CALL") and instruction.target in labels
        ends = (jumps or instruction.base in ("RET", "EXIT")) and not instruction.is_conditional
        following = [node + 1] * (not ends) + ([labels[instruction.target]] if jumps else [])
        return [other for other in following if other < len(code)]

    def _search(self) -> None:
        stack, is_open = [(0, self._successors(0))], {0: True}
        while stack:
            node, rest = stack[-1]
            if not rest:
                is_open[stack.pop()[0]] = False
                self.order.append(node)
            elif is_open.get(other := rest.pop()):
                self.latches[other].append(node)
            else:
                self.forward[node].append(other)
                if other not in is_open:
                    is_open[other] = True
                    stack.append((other, self._successors(other)))

    @cached_property
    def loops(self) -> dict[int, set[int]]:
        """Each loop's nodes, by its header."""
        before = defaultdict(list)
        for node in self.order:
            for other in self._successors(node):
                before[other].append(node)
        bodies = {}
        for header, latches in self.latches.items():
            body, pending = {header}, list(latches)
            while pending:
                if (node := pending.pop()) not in body:
                    body.add(node)
                    pending += before[node]
            bodies[header] = body
        return bodies

    def longest(self, start: int, within: set[int]) -> list[int]:
        """By a routine's own instructions, so that a branch to one rare call does not win."""
        length: dict[int, int] = {}
        then: dict[int, int | None] = {}
        for node in (node for node in self.order if node in within):
            options = [other for other in self.forward[node] if other in length]
            best = then[node] = max(options, key=length.__getitem__, default=None)
            length[node] = 1 + (0 if best is None else length[best])
        nodes = [start]
        while (following := then[nodes[-1]]) is not None:
            nodes.append(following)
        return nodes


@dataclass
class _Path:
    instructions: list[Instruction] = field(default_factory=list)
    loops: int = 0
    calls: Counter[str] = field(default_factory=Counter)


class _Walker:
    def __init__(self, graphs: Mapping[str, Graph]) -> None:
        self._graphs, self._whole = graphs, dict[str, _Path]()

    def _callee(self, instruction: Instruction) -> _Path | None:
        label = instruction.target
        if instruction.base != "CALL" or label not in self._graphs:
            return None
        if label not in self._whole:
            graph = self._graphs[label]
            self._whole[label] = self.path(graph, graph.longest(0, set(graph.order)))
        return self._whole[label]

    def path(self, graph: Graph, nodes: list[int]) -> _Path:
        path = _Path(loops=sum(node in graph.latches for node in nodes))
        for instruction in (graph.routine.instructions[node] for node in nodes):
            path.instructions.append(instruction)
            if callee := self._callee(instruction):
                path.instructions += callee.instructions
                path.loops += callee.loops
                path.calls += callee.calls + Counter([instruction.target])
        return path


def _overhead(body: list[Instruction]) -> int:
    """The last branch, the comparison that decides it, and the step of its counter."""
    exits = [i for i in body if i.base in ("BRA", "CALL") and i.is_conditional]
    if not exits:
        return 0
    predicate = (exits[-1].guard or exits[-1].operands[0]).lstrip("!")
    tests = [i for i in body if i.base.endswith("ISETP") and i.operands[0] == predicate]
    compared = {*tests[-1].operands[2:]} if tests else set()
    steps = any(
        i.operands[0] in compared & {*i.operands[1:]}
        and any(re.fullmatch("-?0x1", o) for o in i.operands)
        for i in body
    )
    return 1 + (body[-1] is not exits[-1] and body[-1].base == "BRA") + bool(tests) + steps


def link(graphs: Mapping[str, Graph], names: Mapping[str, str]) -> Link | None:
    """The chain's loop is the longest of those directly inside the kernel's loop over items."""
    kernel, walker = next(iter(graphs.values())), _Walker(graphs)
    candidates = []
    for header, body in kernel.loops.items():
        if sum(header in other for other in kernel.loops.values()) == 2:
            nodes = kernel.longest(header, body)
            candidates.append((walker.path(kernel, nodes), nodes))
    if not candidates:
        return None
    path, nodes = max(candidates, key=lambda candidate: len(candidate[0].instructions))
    overhead = _overhead([kernel.routine.instructions[node] for node in nodes])
    memory = sum(instruction.is_load_or_store for instruction in path.instructions)
    return Link(
        instructions=len(path.instructions) - memory - overhead,
        loads_and_stores=memory,
        loop_overhead=overhead,
        multiplies=sum(instruction.is_multiply for instruction in path.instructions),
        loops=path.loops - 1,
        calls={names[label]: count for label, count in path.calls.most_common()},
        opcodes=dict(Counter(i.base for i in path.instructions).most_common()),
    )
