"""Runs the library under valgrind with its secrets marked as undefined, as libsecp256k1 does.

Valgrind reports each branch and each address that depends on an undefined value.
"""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.build.operation_headers import WORKLOADS
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.inputs.record_layout import kernel_layout
from gapsbench.inputs.value_types import Numbers, OptionalNumber
from gapsbench.library.native import library_build
from tests.hardened.examples import examples
from tests.support import (
    FAMILIES_WITH_SECRETS,
    FAMILIES_WITH_TEAMS,
    MEMCHECK,
    QUICK_FLAGS,
    target,
    wrapped_compiler,
)

pytestmark = pytest.mark.skipif(
    not (MEMCHECK and shutil.which("valgrind")), reason="valgrind is not installed"
)

ROOM_FOR_A_STRING = 512
ON_OTHER_CURVES = list(
    dict.fromkeys(
        op.qualified_family
        for name, op in catalog.public_operations().items()
        if op.secret and name != op.entry
    )
)


@cache
def _target(optimized):
    """An optimizer may turn a mask into a branch, so the flags of a real build are tested too."""
    flags = MEMCHECK if optimized else QUICK_FLAGS
    compiler = wrapped_compiler("memcheck-c++" if optimized else "quick-c++", flags)
    return target("cpu").model_copy(update={"cxx": compiler})


def _line(name, layout, values, unit):
    """One batch, as marked_secrets.cpp reads it."""
    operation, words = catalog.operations()[name], [json.dumps(str(unit), ensure_ascii=False)]
    words.append(layout.kernel)
    for role, record in (("shared", layout.base), ("input", layout.input)):
        for field in (field for field in record.types if field in operation.given_fields()):
            mark = "secret_" if field in operation.secret else ""
            words.append(f"{mark}{role}:{values[field].hex()}")
    for field, value_type in layout.output.types.items():
        size = value_type.size if isinstance(value_type, Numbers) else ROOM_FOR_A_STRING
        words.append(f"output:{len(values[field]) if layout.has_blocks else size}")
    return " ".join(words)


def _batches(name, load_cases):
    """Yields each layout of an operation's kernels, with given nonces and with drawn ones."""
    operation = catalog.operations()[name]
    for workload in [None, *(w for w in WORKLOADS if w in operation.workloads)]:
        per_block = workload == "key_per_block"
        layout = kernel_layout(name, workload == "fixed_key", key_per_block=per_block)
        drawn = [f for f, kind in layout.input.types.items() if isinstance(kind, OptionalNumber)]
        for values in examples(name, load_cases):
            yield layout, values | {"data": values["data"][:16]} if per_block else values
            if drawn:
                yield layout, values | dict.fromkeys(drawn, b"")


def _reports(families, variant_of, optimized, load_cases):
    """The kernels about which valgrind has a report, all kernels that ran, and valgrind's log."""
    cpu = _target(optimized)
    names = {
        k: op
        for k, op in catalog.operations().items()
        if op.secret and op.qualified_family in families
    }
    units = {
        name: build.unit(name, variant_of(op.qualified_family), cpu) for name, op in names.items()
    }
    library = library_build(cpu, catalog.split_family(families[0])[1])
    program = Build(
        label="marked_secrets",
        stem="marked_secrets",
        project=Path(__file__).parent,
        product="marked_secrets",
        target=_target(optimized=False),
    )
    build.run_all([program, library, *units.values()])
    batches = [(name, *batch) for name in names for batch in _batches(name, load_cases)]
    lines = [_line(*batch, units[batch[0]].path) for batch in batches]
    command = ["valgrind", "--quiet", "--error-limit=no", program.path, library.path]
    result = subprocess.run(command, input="\n".join(lines), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]

    leaking, kernels = set(), [layout.kernel for _, layout, _ in batches]
    for kernel, line in zip(kernels, result.stdout.splitlines(), strict=True):
        reports, computed, has_secret_outputs = map(int, line.split())
        assert computed and has_secret_outputs, kernel
        leaking |= {kernel} if reports else set()
    return leaking, set(kernels), result.stderr


def _hardened(_family):
    return Variant("hardened")


def _as_on_a_gpu(family, team="never", warp_team="never"):
    """`hardened` with the formulas and the carry chains that a GPU runs."""
    on_cpu = Variant("hardened").settings(family, "cpu")
    wanted = Variant("hardened").settings(family, "cuda")
    wanted |= {"cpu_limbs": 32, "team": team, "warp_team": warp_team}
    # Inlined, the model of the carry flag takes minutes to compile.
    wanted |= {"inline": "add"}
    return Variant("hardened", tuple((k, v) for k, v in wanted.items() if k in on_cpu))


def _in_teams(family):
    return _as_on_a_gpu(family, team="always")


def _in_warp_teams(family):
    return _as_on_a_gpu(family, team="always", warp_team="always")


def _in_full(families, variant):
    return [pytest.param([f], variant, True, marks=pytest.mark.exhaustive) for f in families]


@pytest.mark.parametrize(
    ("families", "variant", "optimized"),
    [
        (FAMILIES_WITH_SECRETS, _hardened, False),
        (["g1", "ec_mul"], _as_on_a_gpu, False),
        (["gt"], _in_teams, False),
        (["ec_sign", "sm4"], _hardened, True),
        *_in_full(FAMILIES_WITH_SECRETS, _hardened),
        *_in_full(FAMILIES_WITH_SECRETS, _as_on_a_gpu),
        *_in_full(ON_OTHER_CURVES, _hardened),
        *_in_full(ON_OTHER_CURVES, _as_on_a_gpu),
        *_in_full([f for f in FAMILIES_WITH_SECRETS if f in FAMILIES_WITH_TEAMS], _in_teams),
        *_in_full([f for f in FAMILIES_WITH_SECRETS if f in FAMILIES_WITH_TEAMS], _in_warp_teams),
    ],
    ids=lambda value: "+".join(value)[:20] if isinstance(value, list) else None,
)
def test_no_branch_or_address_of_hardened_depends_on_a_secret(
    families, variant, optimized, load_cases
):
    leaking, _, log = _reports(families, variant, optimized, load_cases)
    assert not leaking, log[:6000]


def test_every_kernel_of_best_in_these_families_fails_the_same_test(load_cases):
    leaking, kernels, _ = _reports(
        ["g1", "ec_mul", "sm4"], lambda _: Variant("best"), False, load_cases
    )
    assert leaking == kernels
