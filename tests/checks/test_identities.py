"""Tests that each operation's identity holds for right outputs, and fails for a wrong one."""

import random
from dataclasses import replace

import numpy as np
import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks import check, folding, identities
from gapsbench.checks.identities import identity_of
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import WrongOutputError
from gapsbench.inputs import protocols, round_trip
from gapsbench.inputs.record_layout import column
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.reference.sm9_curve import Q
from gapsbench.results.schema import Conditions
from gapsbench.timing.shared_runner import SharedRunner
from tests.support import BACKENDS, target

MEASURED = [*catalog.measurable_operations(), "ceiling", "copy"]
WITH_AN_IDENTITY = [name for name in MEASURED if identity_of(SeededInputs(1, name, Workload()))]
WITH_A_PLAIN_TWIN = [name for name in MEASURED if catalog.operations()[name].plain_twin]


def _shared_runner(inputs, backend="cpu"):
    names = [inputs.operation, *protocols.helpers_of(inputs.operation)]
    units = {name: build.unit(name, HELPER_VARIANT, target(backend)) for name in names}
    build.run_all([runner := build.runner(target(backend)), *units.values()])
    paths = {name: unit.path for name, unit in units.items()}
    return SharedRunner(runner.path, [], paths, inputs), paths[inputs.operation]


def _conditions(inputs, links=None):
    links = links or catalog.operations()[inputs.operation].chain
    return Conditions(timing="kernel", links=links, seed=inputs.seed, repetitions=1)


def _outputs(inputs, count):
    """A batch of right outputs: by our kernels, or by the reference where that saves a build."""
    operation = catalog.operations()[inputs.operation]
    if operation.library or operation.curve not in (None, "sm9") or inputs.operation == "copy":
        return column(
            b"".join(round_trip.expected_output(inputs, i) for i in range(count)), count
        ).copy()
    runner, unit = _shared_runner(inputs)
    with runner, runner.load(unit, _conditions(inputs)) as loaded:
        loaded.select(count)
        loaded.kernel.run()
        return loaded.outputs().copy()


def test_no_operation_of_ours_is_left_to_the_slow_reference():
    classes = {type(identity_of(SeededInputs(1, name, Workload()))) for name in WITH_AN_IDENTITY}
    assert classes == set(identities._IDENTITIES.values())


@pytest.mark.parametrize(
    ("name", "workload"),
    [*((name, "default") for name in WITH_AN_IDENTITY), ("sm4.ecb_decrypt", "key_per_block")],
)
def test_a_changed_bit_or_two_exchanged_items_break_the_identity(name, workload):
    inputs, items = SeededInputs(9, name, Workload.parse(workload)), range(1, 3)
    identity, right = identity_of(inputs), _outputs(inputs, items.stop)[items.start :]
    assert identity.observed(items, right) == (expected := identity.predicted(items))
    assert identity.observed(items, right[::-1].copy()) != expected
    right[1, 15] ^= 1
    assert identity.observed(items, right) != expected


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("fq.mul", lambda x: Q - x),
        ("fq.sqr", lambda x: x * pow(2, (Q - 1) // 3, Q) % Q),
        ("fq.add", lambda x: x + Q if x + Q < 2**256 else x + 1),
        ("gt.exp_fixed", lambda x: Q - x),
    ],
    ids=["signs", "cube roots of one", "not reduced", "signs in GT"],
)
def test_several_errors_of_small_order_do_not_cancel(name, wrong):
    inputs, items, rng = SeededInputs(9, name, Workload()), range(7, 600), random.Random(name)
    identity, right = identity_of(inputs), _outputs(inputs, items.stop)[items.start :]
    assert identity.observed(items, right) == (expected := identity.predicted(items))
    for count in [1, 2, 2, 3, 6] * 4:
        outputs = right.copy()
        for item in rng.sample(range(251), count):
            numbers = map(wrong, folding.numbers_in(right[item].tobytes()))
            outputs[item] = column(b"".join(number.to_bytes(32) for number in numbers))
        assert identity.observed(items, outputs) != expected


@pytest.mark.parametrize("name", ["sm9.enc_setup", "sm9.enc_keygen"])
def test_a_key_of_zeros_or_of_another_item_is_wrong(name):
    inputs, items = SeededInputs(9, name, Workload()), range(3, 600)
    identity, right = identity_of(inputs), _outputs(inputs, items.stop)[items.start :]
    assert identity.observed(items, right) == (expected := identity.predicted(items))
    for other in (0, right[5]):
        outputs = right.copy()
        outputs[300] = other
        assert identity.observed(items, outputs) != expected


def test_an_operation_without_an_identity_is_computed_in_full(monkeypatch):
    monkeypatch.delitem(identities._IDENTITIES, "sm3.hash")
    inputs = SeededInputs(9, "sm3.hash", Workload())
    outputs = _outputs(inputs, 20)
    assert identity_of(inputs).holds(range(20), outputs)
    outputs[7, 0] ^= 1
    assert not identity_of(inputs).holds(range(20), outputs)


def test_growing_batches_are_checked_in_their_old_items_and_their_new():
    inputs = SeededInputs(9, "sm4.ctr", Workload())
    right = _outputs(inputs, 20_000)
    with ReferencePool(inputs, []) as reference:
        check.every_output(reference, right[:1000])
        for item in (700, 1000, 15_000):
            outputs = right.copy()
            outputs[item, 3] ^= 1
            with pytest.raises(WrongOutputError, match=f"wrong output for item {item} "):
                check.every_output(reference, outputs)
        check.every_output(reference, right)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", WITH_A_PLAIN_TWIN)
def test_a_plain_twin_gives_the_same_outputs(name, backend):
    inputs = SeededInputs(9, name, Workload())
    runner, unit = _shared_runner(inputs, backend)
    with runner, runner.load(unit, _conditions(inputs, links=1)) as loaded:
        loaded.select(64)
        loaded.kernel.run()
        twin = runner.open(unit, replace(inputs.layout, kernel=f"{name}/plain"), b"")
        (plain,) = twin(round_trip.RoundTrip(inputs, range(64), None).request).values()
        assert np.array_equal(plain, loaded.outputs())
        assert plain[0].tobytes() == round_trip.expected_output(inputs, 0, links=1)


def test_a_plain_twin_finds_a_wrong_item():
    inputs = SeededInputs(9, "ceiling", Workload())
    item = min(set(range(16)) - set(check.items_to_check(inputs, 16)))
    with ReferencePool(inputs, []) as reference:
        runner, unit = _shared_runner(inputs)
        with runner, runner.load(unit, _conditions(inputs)) as loaded:
            loaded.select(16)
            loaded.kernel.run()
            loaded.check(reference, outputs := loaded.outputs().copy())
            outputs[item, 0] ^= 1
            with pytest.raises(WrongOutputError, match=f"item {item} "):
                loaded._compare_with_twin(reference, outputs)
