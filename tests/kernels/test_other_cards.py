"""Tests what one card can show of the others: their builds, their PTX, and a watchdog's launches.

To test another toolkit, run the GPU's tests with CUDACXX set to its nvcc.
"""

import numpy as np
import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.common.errors import InputError
from gapsbench.host import toolchain
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols
from gapsbench.results.schema import Conditions
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import inputs_of
from tests.known_answers import assert_answers, family_cases
from tests.support import FAMILIES, GPU, needs_gpu, needs_nvcc, target


def _with_each_family(architectures, always):
    """Pairs each architecture with each family. Only the pairs in `always` are not exhaustive."""
    return [
        pytest.param(
            number, family, marks=() if (number, family) in always else pytest.mark.exhaustive
        )
        for number in architectures
        for family in FAMILIES
    ]


def _skip_unless_nvcc_has(architecture):
    try:
        toolchain.require_architectures([architecture])
    except InputError as error:
        pytest.skip(str(error))


@needs_nvcc
@pytest.mark.parametrize(
    ("architecture", "family"), _with_each_family([75, 80, 86, 89, 100, 120], [(120, "g1")])
)
def test_best_compiles_for_each_architecture(architecture, family):
    _skip_unless_nvcc_has(architecture)
    operation = next(name for name, op in catalog.operations().items() if op.family == family)
    unit = build.unit_to_inspect(operation, Variant("best"), architecture, None)
    unit.run()
    log = unit.path.with_name("build.log").read_text()
    assert f"for 'sm_{architecture}'" in log
    assert "warning" not in log


@needs_gpu
@pytest.mark.parametrize(
    ("architecture", "family"), [*_with_each_family([75], [(75, "sm4")]), (86, "sm4")]
)
def test_the_ptx_of_an_older_card_gives_the_known_answers_on_cuda(architecture, family, load_cases):
    """SM4 then has the one or two T-tables that fit such a card's shared memory."""
    if GPU.architecture < architecture:
        pytest.skip(f"this card is older than sm_{architecture}")
    with_ptx = Target.cuda(architecture).model_copy(
        update={"flags": (f"-code=compute_{architecture}",)}
    )
    assert_answers(family_cases(family), load_cases, Variant("best"), with_ptx)


@needs_gpu
@pytest.mark.parametrize("timing", ["kernel", "end_to_end"])
@pytest.mark.parametrize(
    ("operation", "variant", "workload"),
    [
        ("pairing", "best", "default"),
        ("sm9.verify", "best", "default"),
        ("sm9.encap", "paper", "default"),
        ("ecdsa_p256.sign", "best", "prepared_nonces"),
        ("sm4.ctr", "best", "default"),
    ],
)
def test_a_batch_that_is_split_for_a_watchdog_has_the_same_outputs_on_cuda(
    operation, variant, workload, timing
):
    card = target("cuda")
    whole, unit = build.runner(card), build.unit(operation, Variant(variant), card)
    definitions = whole.definitions | {"CMAKE_CXX_FLAGS": "-DGAPSBENCH_LAUNCH_SECONDS=1e-6"}
    split = build.Build.model_validate(dict(whole) | {"definitions": definitions, "name": ""})
    helpers = {
        name: build.unit(name, HELPER_VARIANT, card) for name in protocols.helpers_of(operation)
    }
    build.run_all([whole, split, unit, *helpers.values()])
    conditions = Conditions(workload=workload, timing=timing, links=1, seed=5, repetitions=1)

    def outputs(runner):
        paths = {name: helper.path for name, helper in helpers.items()}
        with (
            SharedRunner(
                runner.path, [unit.path], paths, inputs_of(operation, conditions)
            ) as shared,
            shared.load(unit.path, conditions) as loaded,
        ):
            loaded.warm_up(2500 * GPU.multiprocessors + 7)  # That is more than one wave.
            return loaded.outputs()

    assert np.array_equal(outputs(split), outputs(whole))
