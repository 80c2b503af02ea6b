"""Generates a unit's source file from its family's entries in variants/operations.yaml."""

from collections.abc import Iterator

from gapsbench.build import curve_header
from gapsbench.build.cpp_switches import chosen_config
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Operation, Settings

_TEMPLATE = """\
// Generated from variants/.
{config}

{includes}

void gapsbench_operations(std::span<const gapsbench::Operation>& operations) {{
  using namespace gapsbench;
  using Config = Chosen;
{curve}  static const Operation all[] = {{
{descriptions}
  }};
  operations = all;
}}
"""


def _descriptions(name: str, operation: Operation) -> Iterator[str]:
    """The C++ expressions that describe an operation and its other forms to the runner."""
    usual = f'describe<{operation.type}>("{name}")'
    yield f"as_copies({usual})" if operation.copies_only else usual
    for workload, cpp_type in operation.workload_types.items():
        yield f'describe<{cpp_type}>("{name}/{workload}")'
    if "prepared_nonces" in operation.workloads:
        yield f'with_prepared_nonces(describe<{operation.type}>("{name}/prepared_nonces"))'
    if operation.plain_twin:
        yield f'describe<{operation.type}::PlainTwin<>>("{name}/plain")'


def family_source(family: str, settings: Settings) -> str:
    """The text of unit.cpp, which compiles for either back end."""
    headers, descriptions = list[str](), list[str]()
    for name, operation in catalog.operations().items():
        if operation.qualified_family == family:
            headers += operation.headers
            descriptions += _descriptions(name, operation)
    headers.append("units/unit.hpp")
    includes = [f'#include "{header}"' for header in dict.fromkeys(headers)]
    alias = ""
    if curve := catalog.split_family(family)[1]:
        alias = f"  using Curve [[maybe_unused]] = {curve_header.cpp_type(curve)};\n"
        includes.insert(0, curve_header.declaration(curve))
    return _TEMPLATE.format(
        config=chosen_config(settings),
        curve=alias,
        includes="\n".join(includes),
        descriptions="\n".join(f"      {description}," for description in descriptions),
    )
