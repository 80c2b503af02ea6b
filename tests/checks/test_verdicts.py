"""Tests that the harness checks every verdict of a subgroup test or of a pairing check."""

from types import SimpleNamespace

import numpy as np
import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.checks.input_cache import InputCache
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import protocols, round_trip
from gapsbench.inputs.record_layout import OK, column
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel
from tests.support import BACKENDS, target

ITEMS = 6


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("name", "workload", "helpers"),
    [
        ("g1.is_member", "default", ["g1.mul_fixed"]),
        ("gt.is_member", "default", ["gt.exp_fixed"]),
        ("pairing_check", "default", ["g1.mul_fixed", "g2.mul_fixed"]),
        ("pairing_check_fixed", "pairs=3+fixed_pairs=2", ["g1.mul_fixed", "g2.mul_fixed"]),
    ],
)
def test_a_batch_has_both_verdicts_and_a_wrong_one_is_found(name, workload, helpers, backend):
    """The reference stands in for the helpers, which saves their builds."""
    inputs = SeededInputs(3, f"bls12_381.{name}", Workload.parse(workload))
    assert protocols.helpers_of(inputs.operation) == [f"bls12_381.{h}" for h in helpers]
    runner = build.runner(target(backend))
    unit = build.unit(inputs.operation, Variant("best"), target(backend))
    build.run_all([runner, unit])
    conditions = Conditions(timing="kernel", links=1, seed=inputs.seed, repetitions=1)
    made = {}

    def by_reference(inputs, operation, columns):
        if operation not in made:
            made[operation] = round_trip._evaluate_all(inputs, operation, columns)
        return made[operation]

    def finish(outputs, kernel):
        cache = InputCache(inputs, SimpleNamespace(run=by_reference))
        list(cache.records(range(ITEMS)))
        cache.finish(outputs, kernel, after=0)

    with Session(runner.path, [unit.path]) as session:
        cache = InputCache(inputs, SimpleNamespace(run=by_reference))
        loaded = LoadedKernel(session, unit.path, conditions, cache)
        loaded.select(ITEMS)
        loaded.kernel.run()
        right = loaded.outputs().copy()
        assert right[-1].tobytes() == round_trip.expected_output(inputs, ITEMS - 1)
        finish(right, loaded.kernel)

        verdicts = inputs.layout.output.unpack_columns(right)["valid"][:, 0]
        for item in (np.argmin(verdicts), np.argmax(verdicts)):
            wrong = right.copy()
            inputs.layout.output.unpack_columns(wrong)["valid"][item, 0] ^= 1
            with pytest.raises(WrongOutputError, match=f"item {item} .* the verdict on its"):
                finish(wrong, loaded.kernel)
        assert set(verdicts) == {0, 1}
        if inputs.layout.output.has_status:
            with pytest.raises(WrongOutputError, match="a point outside G1 is accepted"):
                finish(right, lambda _columns: {"status": column(OK)})
