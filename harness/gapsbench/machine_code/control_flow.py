"""Finds the loops in a kernel's SASS, and the instructions of one link of its chain."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from gapsbench.machine_code.listing import Routine
from gapsbench.machine_code.opcodes import Instruction
from gapsbench.results.findings import Link


class Graph:
    """A routine's control-flow graph, whose nodes are the indices of its instructions."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.forward: dict[int, list[int]] = defaultdict(list)  # The edges, but for back edges.
        self.latches: dict[int, list[int]] = defaultdict(list)  # Back edges' sources, by header.
        self.postorder: list[int] = []
        self._search_depth_first()

    def _successors(self, node: int) -> list[int]:
        code, labels = self.routine.instructions, self.routine.labels
        instruction = code[node]
        if instruction.opcode == "BRA.DIV":  # Only a diverged warp takes it, to a slow shuffle.
            return [node + 1]
        # ptxas writes a very long branch as a call that never returns.
        jumps = instruction.base in ("BRA", "CALL") and instruction.target in labels
        ends = (jumps or instruction.base in ("RET", "EXIT")) and not instruction.is_conditional
        following = [] if ends else [node + 1]
        if jumps:
            following.append(labels[instruction.target])
        return [other for other in following if other < len(code)]

    def _search_depth_first(self) -> None:
        stack, is_open = [(0, self._successors(0))], {0: True}
        while stack:
            node, rest = stack[-1]
            if not rest:
                is_open[stack.pop()[0]] = False
                self.postorder.append(node)
            elif is_open.get(other := rest.pop()):
                self.latches[other].append(node)
            else:
                self.forward[node].append(other)
                if other not in is_open:
                    is_open[other] = True
                    stack.append((other, self._successors(other)))

    @cached_property
    def loops(self) -> dict[int, set[int]]:
        """The nodes of each loop, by the loop's header."""
        predecessors = defaultdict(list)
        for node in self.postorder:
            for other in self._successors(node):
                predecessors[other].append(node)
        bodies = {}
        for header, latches in self.latches.items():
            body, pending = {header}, list(latches)
            while pending:
                if (node := pending.pop()) not in body:
                    body.add(node)
                    pending += predecessors[node]
            bodies[header] = body
        return bodies

    def longest_path(self, start: int, within: set[int]) -> list[int]:
        """The path with most nodes. Callees do not count, or a rare call would decide it."""
        length: dict[int, int] = {}
        next_node: dict[int, int | None] = {}
        for node in (node for node in self.postorder if node in within):
            options = [other for other in self.forward[node] if other in length]
            best = next_node[node] = max(options, key=length.__getitem__, default=None)
            length[node] = 1 + (0 if best is None else length[best])
        nodes = [start]
        while (following := next_node[nodes[-1]]) is not None:
            nodes.append(following)
        return nodes


def _with_callees(
    graphs: Mapping[str, Graph], graph: Graph, nodes: list[int]
) -> Iterator[tuple[Instruction, bool]]:
    """Yields each instruction on a path and in what it calls, and whether a loop starts there."""
    for node in nodes:
        instruction = graph.routine.instructions[node]
        yield instruction, node in graph.latches
        if instruction.base == "CALL" and (callee := graphs.get(instruction.target)):
            yield from _with_callees(graphs, callee, callee.longest_path(0, set(callee.postorder)))


def _loop_overhead(body: list[Instruction]) -> int:
    """Counts a loop's own instructions: its branches, its comparison, and its counter's step."""
    exits = [i for i in body if i.base in ("BRA", "CALL") and i.is_conditional]
    if not exits:
        return 0
    predicate = (exits[-1].guard or exits[-1].operands[0]).lstrip("!")
    comparisons = [i for i in body if i.base.endswith("ISETP") and i.operands[0] == predicate]
    compared = {*comparisons[-1].operands[2:]} if comparisons else set()
    has_step = any(
        i.operands[0] in compared & {*i.operands[1:]}
        and any(re.fullmatch("-?0x1", o) for o in i.operands)
        for i in body
    )
    has_second_branch = body[-1] is not exits[-1] and body[-1].base == "BRA"
    return 1 + sum([has_second_branch, bool(comparisons), has_step])


def link(graphs: Mapping[str, Graph], names: Mapping[str, str]) -> Link | None:
    """Describes one link of the chain in a kernel, whose graph is the first of `graphs`.

    The chain's loop is the longest of those directly inside the kernel's loop over items.
    """
    kernel = next(iter(graphs.values()))
    paths = [
        kernel.longest_path(header, body)
        for header, body in kernel.loops.items()
        if sum(header in other for other in kernel.loops.values()) == 2
    ]
    if not paths:
        return None
    nodes = max(paths, key=lambda path: len(list(_with_callees(graphs, kernel, path))))
    code, starts_loop = zip(*_with_callees(graphs, kernel, nodes), strict=True)
    overhead = _loop_overhead([kernel.routine.instructions[node] for node in nodes])
    loads_and_stores = sum(instruction.is_load_or_store for instruction in code)
    calls = Counter(names[i.target] for i in code if i.base == "CALL" and i.target in graphs)
    return Link(
        instructions=len(code) - loads_and_stores - overhead,
        loads_and_stores=loads_and_stores,
        loop_overhead=overhead,
        multiplies=sum(instruction.is_multiply for instruction in code),
        loops=sum(starts_loop) - 1,
        calls=dict(calls.most_common()),
        opcodes=dict(Counter(instruction.base for instruction in code).most_common()),
    )
