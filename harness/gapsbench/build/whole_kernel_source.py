"""Generates the source that describes the records of a user's whole kernel to the runner."""

import os

from gapsbench.build import curve_header
from gapsbench.catalog import catalog, user_code
from gapsbench.catalog.whole_kernel import WholeKernel
from gapsbench.inputs.record_layout import kernel_layout
from gapsbench.inputs.value_types import ByteString

_TEMPLATE = """\
// Generated for a user's whole kernel.
{includes}

// These files' hashes are part of the unit, and so of the `code` under which its times are stored.
extern "C" __attribute__((visibility("default"))) const char gapsbench_hashes[] = "{hashes}";

const gapsbench::WholeKernelUnit* gapsbench_whole_kernel() {{
  using namespace gapsbench;
  static const WholeKernelOperation all[] = {{
{descriptions}
  }};
  static const WholeKernelUnit unit{{all, {library}, {on_gpu}}};
  return &unit;
}}
"""

_ORDERS = {"sm2.sign": "sm2::N", "ecdsa_sm2.sign": "sm2::N", "ecdsa_p256.sign": "p256::N"}


def _description(kernel: str) -> tuple[str, list[str]]:
    """The C++ expression for a WholeKernelOperation, and the headers that it needs."""
    name, _, workload = kernel.partition("/")
    operation = catalog.operations()[name]
    layout = kernel_layout(name, workload == "fixed_key", key_per_block=workload == "key_per_block")
    sizes = f"{layout.input.head_bytes}, {layout.output.head_bytes}, {layout.base_bytes}"
    arguments = f'"{kernel}", {{{sizes}, 0, 0, 0, 0, 0, 0}}'
    strings = [kind for kind in layout.input.types.values() if isinstance(kind, ByteString)]
    if not strings:
        return f"{{with_fixed_records({arguments})}}", []
    cpp_type = operation.workload_types.get(workload, operation.type)
    cpp_type = cpp_type.replace("Config", "Defaults<Backend::cpu>")
    if operation.curve:
        cpp_type = cpp_type.replace("<Curve,", f"<{curve_header.cpp_type(operation.curve)},")
    parts = [f"with_records_of<{cpp_type}>({arguments})"]
    nonces = (f for f, kind in operation.input.items() if kind == "nonce")
    if field := next(nonces, None):
        fields = [f for f, kind in layout.input.types.items() if isinstance(kind, ByteString)]
        parts.append(
            f"draw_nonce<{cpp_type}, {_ORDERS.get(name, 'sm9::N')}, {fields.index(field)}>"
        )
    family = (op for op in catalog.entries().values() if op.family == operation.family)
    headers = [header for op in family for header in op.headers if header.startswith("gapsbench/")]
    return f"{{{', '.join(parts)}}}", [*headers, "units/whole_kernel_schemes.hpp"]


def whole_kernel_source(kernel: WholeKernel, operation: str) -> str:
    """The text of unit.cpp, for one of the kernel's operations with its workloads."""
    declared = catalog.operations()[operation]
    forms = [operation, *(f"{operation}/{workload}" for workload in declared.workloads)]
    described = [_description(form) for form in forms if form in kernel.kernels]
    headers = ["units/whole_kernel_unit.hpp", *(h for _, own in described for h in own)]
    includes = [f'#include "{header}"' for header in dict.fromkeys(headers)]
    if declared.per_curve and declared.curve and any(own for _, own in described):
        includes.append(curve_header.declaration(declared.curve))
    hashed = [kernel.label if kernel.is_built else None, declared.file, declared.curve_file]
    path = "".join(f"\\{byte:03o}" for byte in os.fsencode(os.path.abspath(kernel.label)))
    return _TEMPLATE.format(
        includes="\n".join(includes),
        hashes=" ".join(user_code.digest_of(label) for label in hashed if label),
        descriptions="\n".join(f"      {text}," for text, _ in described),
        library=f'"{path}"' if kernel.is_built else "nullptr",
        on_gpu="true" if kernel.backend == "cuda" else "false",
    )
