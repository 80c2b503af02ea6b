"""YAML read as text, so that `off`, `1e6` and `0100` reach their own parsers as written."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml

from gapsbench.errors import InputError
from gapsbench.files import read_text


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping: dict[Hashable, Any] = {}
        for key_node, value_node in node.value:
            key = str(self.construct_scalar(key_node)).strip().lower()
            if key in mapping:
                raise yaml.MarkedYAMLError(
                    problem=f"the key '{key}' is given twice", problem_mark=key_node.start_mark
                )
            mapping[key] = self.construct_object(value_node, deep)
        return mapping


def load(path: Path) -> object:
    """Lists, mappings with lower-case keys, and strings."""
    try:
        text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")  # As copied from a web page.
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
    except RecursionError as error:
        raise InputError(f"{path} is nested too deeply.") from error
