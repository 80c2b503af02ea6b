"""YAML read as text, so that `off`, `1e6` and `0100` reach their own parsers as written."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import yaml

from gapsbench.errors import InputError
from gapsbench.files import MAX_NESTING, read_text

MAX_BYTES = 2**19
MAX_VALUES = 50_000  # An alias counts as all that it stands for.


def _refusal(problem: str, mark: yaml.Mark) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


class _Loader(yaml.BaseLoader):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._values = 0
        self._sizes: dict[yaml.Node, tuple[int, int]] = {}  # Values and depth.

    def fetch_flow_collection_start(self, TokenClass: type) -> None:
        """The scanner looks far ahead, and each open bracket slows it."""
        self._require(self.flow_level, self.get_mark())
        super().fetch_flow_collection_start(TokenClass)

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        mark = self.peek_event().start_mark  # type: ignore[no-untyped-call]
        before = self._values
        is_alias = self.check_event(yaml.AliasEvent)
        self._require(self._depth, mark)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if is_alias and node not in self._sizes:
            raise _refusal("an alias stands inside its own anchor", mark)
        self._values += self._sizes[node][0] if is_alias else 1
        depth = self._sizes[node][1] if is_alias else self._depth_of(node)
        self._sizes[node] = self._values - before, depth
        self._require(self._depth + depth, mark)
        return node

    def _depth_of(self, node: yaml.Node) -> int:
        if isinstance(node, yaml.MappingNode):
            return 1 + max((self._sizes[value][1] for _, value in node.value), default=0)
        if isinstance(node, yaml.SequenceNode):
            return 1 + max((self._sizes[item][1] for item in node.value), default=0)
        return 0

    def _require(self, depth: int, mark: yaml.Mark) -> None:
        if depth > MAX_NESTING:
            raise _refusal(f"it is nested too deeply: the limit is {MAX_NESTING} levels", mark)
        if self._values > MAX_VALUES:
            raise _refusal(f"it has more than {MAX_VALUES:,} values, which is the limit", mark)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping: dict[Hashable, Any] = {}
        for key_node, value_node in node.value:
            key = str(self.construct_scalar(key_node)).strip().lower()
            if key in mapping:
                raise _refusal(f"the key '{key}' is given twice", key_node.start_mark)
            mapping[key] = self.construct_object(value_node, deep)
        return mapping


class Yaml:
    """`data` holds lists, mappings with lower-case keys, and strings."""

    def __init__(self, path: Path) -> None:
        self._path = path
        text = read_text(path, MAX_BYTES).replace("\N{NO-BREAK SPACE}", " ")  # From a web page.
        try:
            loader = _Loader(text)
            self._root = loader.get_single_node()
            self.data: object = self._root and loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(f"{path}{line}: {error.problem}.") from error
        except yaml.YAMLError as error:
            raise InputError(f"{path}: {' '.join(str(error).split())}") from error

    def place(self, keys: Sequence[str | int], message: str) -> str:
        """The file, and the line of what these keys lead to: of the part that a message quotes."""
        node, line = self._root, None
        for key in keys:
            if found := _parts(node).get(key):
                named, node = found
                line = named.start_mark.line
        for named, _ in _parts(node).values():
            text = str(named.value).strip() if isinstance(named, yaml.ScalarNode) else None
            if text and f"'{text}'".lower() in message.partition(" Did you mean")[0].lower():
                line = named.start_mark.line
                break
        return f"{self._path}{'' if line is None else f', line {line + 1}'}"


def _parts(node: yaml.Node | None) -> dict[str | int, tuple[yaml.Node, yaml.Node]]:
    """By key or index: the node that names a part, and its value."""
    if isinstance(node, yaml.MappingNode):
        return {key.value.strip().lower(): (key, value) for key, value in node.value}
    items = node.value if isinstance(node, yaml.SequenceNode) else []
    return {i: (item, item) for i, item in enumerate(items)}
