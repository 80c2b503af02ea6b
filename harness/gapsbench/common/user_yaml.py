"""Reads a user's YAML file within limits, and finds the line to which an error belongs.

Every scalar stays a string, so that `off`, `1e6` and `0100` reach their own parsers as written.
"""

import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import yaml

from gapsbench.common.errors import InputError, normalized
from gapsbench.common.files import MAX_NESTING, read_bytes

MAX_BYTES = 2**19
MAX_VALUES = 50_000  # An alias counts as all the values that it stands for.

# Advice for the usual cause of these messages of PyYAML.
_ADVICE = {
    "mapping values are not allowed": " Check the indentation, and quote text that has a colon.",
    "found character '\\t'": " Write spaces in place of tabs.",
}


class WrittenMapping(dict[Hashable, Any]):
    is_merged = False  # Whether a `<<:` merges this mapping, which may then be under any key.


class _RefusalError(yaml.MarkedYAMLError):
    """The file is valid YAML, but breaks one of our rules or limits."""

    def __init__(self, problem: str, mark: yaml.Mark) -> None:
        super().__init__(problem=problem, problem_mark=mark)


def _are_joined_by_comma(left: yaml.Node, right: yaml.Node) -> bool:
    """Whether two scalars were written with only a comma between digits, as in 16,384."""
    return (
        all(isinstance(node, yaml.ScalarNode) and not node.style for node in (left, right))
        and left.end_mark.index + 1 == right.start_mark.index
        and bool(re.fullmatch(r"\d\d", left.value[-1:] + right.value[:1]))
    )


class _Loader(yaml.BaseLoader):
    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self.buffer = self.buffer.replace("\N{NO-BREAK SPACE}", " ")  # Pasted from a web page.
        self._depth = self._values = 0
        self._sizes: dict[yaml.Node, tuple[int, int]] = {}  # A node's count of values, and depth.

    def fetch_flow_collection_start(self, TokenClass: type) -> None:
        """Refuses deep brackets in the scanner, which looks far ahead and is slowed by each."""
        self._check_limits(self.flow_level, self.get_mark())
        super().fetch_flow_collection_start(TokenClass)

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        mark = self.peek_event().start_mark  # type: ignore[no-untyped-call]
        before = self._values
        is_alias = self.check_event(yaml.AliasEvent)
        self._check_limits(self._depth, mark)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if is_alias and node not in self._sizes:
            raise _RefusalError("an alias stands inside its own anchor", mark)
        commas = node.value.count(",") if isinstance(node, yaml.ScalarNode) else 0
        self._values += self._sizes[node][0] if is_alias else 1 + commas
        depth = self._sizes[node][1] if is_alias else self._depth_of(node)
        self._sizes[node] = self._values - before, depth
        self._check_limits(self._depth + depth, mark)
        return node

    def _depth_of(self, node: yaml.Node) -> int:
        if isinstance(node, yaml.MappingNode):
            return 1 + max((self._sizes[value][1] for _, value in node.value), default=0)
        if isinstance(node, yaml.SequenceNode):
            return 1 + max((self._sizes[item][1] for item in node.value), default=0)
        return 0

    def _check_limits(self, depth: int, mark: yaml.Mark) -> None:
        if depth > MAX_NESTING:
            raise _RefusalError(f"it is nested too deeply: the limit is {MAX_NESTING} levels", mark)
        if self._values > MAX_VALUES:
            raise _RefusalError(f"it has more than {MAX_VALUES:,} values, which is the limit", mark)

    def construct_sequence(self, node: yaml.SequenceNode, deep: bool = False) -> list[Any]:
        """Keeps 16,384 as one text, so that a reader of numbers sees how it was written."""
        runs: list[list[yaml.Node]] = []
        for item in node.value:
            if runs and _are_joined_by_comma(runs[-1][-1], item):
                runs[-1].append(item)
            else:
                runs.append([item])
        return [
            ",".join(item.value for item in run) if run[1:] else self.construct_object(run[0], deep)
            for run in runs
        ]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> WrittenMapping:
        mapping, previous = WrittenMapping(), None
        for key_node, value_node in node.value:
            key, mark = normalized(self.construct_scalar(key_node)), key_node.start_mark
            if previous and _are_joined_by_comma(previous, key_node):
                run = f"{previous.value},{key}"
                raise _RefusalError(
                    f"'{run}' is neither a plain number nor a list in brackets", mark
                )
            if key in mapping:
                raise _RefusalError(f"the key '{key}' is given twice", mark)
            mapping[key], previous = self.construct_object(value_node, deep), value_node
        merged = mapping.pop("<<", [])
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, WrittenMapping):
                raise _RefusalError("`<<:` takes a mapping, or a list of mappings", node.start_mark)
            source.is_merged = True
            mapping.update({key: value for key, value in source.items() if key not in mapping})
        return mapping

    def only_document(self) -> yaml.Node | None:
        """The file's one document. The empty one after a closing `---` does not count."""
        found = None
        while self.check_node():
            node = self.get_node()
            if node and node.value != "":
                if found:
                    problem = "a second document begins here. Give each its own file"
                    raise _RefusalError(problem, node.start_mark)
                found = node
        return found


def _describe(error: yaml.MarkedYAMLError) -> str:
    if isinstance(error, _RefusalError):
        return f"{error.problem}."
    said = ", ".join(filter(None, [error.context, error.problem]))
    advice = "".join(advice for words, advice in _ADVICE.items() if words in said)
    return f"this is not valid YAML ({said}).{advice}"


class YamlFile:
    """A user's YAML file. `data` holds lists, mappings with lower-case keys, and strings."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            loader = _Loader(read_bytes(path, MAX_BYTES))
            self._root = loader.only_document()
            self.data: object = self._root and loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(f"{path}{line}: {_describe(error)}") from error
        except yaml.reader.ReaderError as error:
            raise InputError(
                f"{path} is not text in UTF-8, or in UTF-16 with a byte-order mark "
                f"({error.reason}, at position {error.position:,}). Save it as UTF-8."
            ) from error

    def place(self, keys: Sequence[str | int], message: str) -> str:
        """The file and line of the value at `keys`, or of the part of it that `message` quotes."""
        node, line = self._root, None
        for key in keys:
            if found := _children(node).get(key):
                named, node = found
                line = named.start_mark.line
        for named, _ in _children(node).values():
            text = str(named.value).strip() if isinstance(named, yaml.ScalarNode) else None
            if text and f"'{text}'".lower() in message.partition(" Did you mean")[0].lower():
                line = named.start_mark.line
                break
        return f"{self._path}{'' if line is None else f', line {line + 1}'}"


def _children(node: yaml.Node | None) -> dict[str | int, tuple[yaml.Node, yaml.Node]]:
    """Maps each key to its node and its value's node, or each index to its item's node twice."""
    if isinstance(node, yaml.MappingNode):
        return {normalized(key.value): (key, value) for key, value in node.value}
    items = node.value if isinstance(node, yaml.SequenceNode) else []
    return {i: (item, item) for i, item in enumerate(items)}
