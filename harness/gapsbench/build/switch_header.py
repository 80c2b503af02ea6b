"""Generates switches.hpp, the header that gives the kernels a variant's value of each switch."""

from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Settings, Value

_KEYWORDS = """alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t
char16_t char32_t class co_await co_return co_yield compl concept const const_cast consteval
constexpr constinit continue decltype default delete do double dynamic_cast else enum explicit
export extern false float for friend goto if inline int long mutable namespace new noexcept not
not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires return
short signed sizeof static static_assert static_cast struct switch template this thread_local throw
true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor
xor_eq"""


def _identifier(name: Value) -> str:
    """The name as C++ can spell it: a keyword gets a trailing underscore."""
    return f"{name}_" if name in _KEYWORDS.split() else str(name)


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
