"""Generates switches.hpp, the header that gives the kernels a variant's value of each switch."""

from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Settings, Value

_KEYWORDS = {"auto", "default", "double", "inline", "long", "register", "signed", "unsigned"}


def _identifier(name: Value) -> str:
    """The name as C++ can spell it: a keyword gets a trailing underscore."""
    return f"{name}_" if name in _KEYWORDS else str(name)


def _enum_name(switch: str) -> str:
    return switch.title().replace("_", "")


def _member(switch: str, value: Value) -> str:
    if isinstance(value, int):
        return f"  static constexpr int {_identifier(switch)} = {value};"
    constant = f"{_enum_name(switch)}::{_identifier(value)}"
    return f"  static constexpr auto {_identifier(switch)} = {constant};"


def switch_header(settings: Settings) -> str:
    """An enum for each switch whose values are names, and the struct `Chosen` with `settings`.

    Each setting also defines a macro such as GB_FQ2_MUL_IS_LAZY. A header that is included only
    under that macro is no source of the other variants, so an edit to it does not rebuild them.
    """
    enums = [
        f"enum class {_enum_name(name)} {{ {', '.join(map(_identifier, switch.values))} }};"
        for name, switch in catalog.switches().items()
        if isinstance(switch.default, str)
    ]
    return "\n".join(
        [
            "// Generated from variants/switches.yaml.",
            "#pragma once",
            *(
                f"#define GB_{name.upper()}_IS_{str(value).upper()}"
                for name, value in settings.items()
            ),
            "namespace gapsbench {",
            *enums,
            "struct Chosen {",
            *(_member(switch, value) for switch, value in settings.items()),
            "};",
            "}  // namespace gapsbench\n",
        ]
    )
