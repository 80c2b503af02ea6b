"""Each operation's identity holds for right outputs, and for no batch with a wrong one."""

from dataclasses import replace

import numpy as np
import pytest

from gapsbench.errors import WrongOutputError
from gapsbench.harness import build, catalog, check, identities, protocols, round_trip
from gapsbench.harness.identities import identity_of
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.layout import column
from gapsbench.harness.oracle import Oracle
from gapsbench.harness.reference.field import N, Q
from gapsbench.harness.station import Station
from gapsbench.harness.variant import HELPER
from gapsbench.harness.workload import Workload
from gapsbench.records import Conditions
from tests.support import BACKENDS, target

MEASURED = [*catalog.measurable_operations(), "ceiling", "copy"]
COVERED = [name for name in MEASURED if identity_of(Inputs(1, name, Workload()))]
TWINNED = [name for name in MEASURED if catalog.operations()[name].plain_twin]


def _station(inputs, backend="cpu"):
    names = [inputs.operation, *protocols.helpers_of(inputs.operation)]
    units = {name: build.unit(name, HELPER, target(backend)) for name in names}
    build.run_all([runner := build.runner(target(backend)), *units.values()])
    paths = {name: unit.path for name, unit in units.items()}
    return Station(runner.path, [], paths, inputs), paths[inputs.operation]


def _conditions(inputs, links=None):
    links = links or catalog.operations()[inputs.operation].chain
    return Conditions(timing="kernel", links=links, seed=inputs.seed, repetitions=1)


def _outputs(inputs, count):
    """By the kernels, or for what only a library has, by the reference."""
    if catalog.operations()[inputs.operation].library or inputs.operation == "copy":
        return column(b"".join(round_trip.expected(inputs, i) for i in range(count)), count).copy()
    station, unit = _station(inputs)
    with station, station.bench(unit, _conditions(inputs)) as bench:
        bench.select(count)
        bench.kernel.run()
        return bench.outputs().copy()


def test_no_operation_of_ours_is_left_to_the_slow_reference():
    kinds = {type(identity_of(Inputs(1, name, Workload()))) for name in COVERED}
    assert kinds == set(identities._IDENTITIES.values())


@pytest.mark.parametrize(
    ("name", "workload"),
    [*((name, "default") for name in COVERED), ("sm4.ecb_decrypt", "key_per_block")],
)
def test_a_changed_bit_or_two_exchanged_items_break_the_identity(name, workload):
    inputs, items = Inputs(9, name, Workload.parse(workload)), range(1, 3)
    identity, right = identity_of(inputs), _outputs(inputs, items.stop)[items.start :]
    assert identity.holds(items, right)
    assert not identity.holds(items, right[::-1].copy()) or name.endswith("_setup")
    right[1, 15] ^= 1
    assert not identity.holds(items, right)


def _number(outputs, item):
    return int.from_bytes(outputs[item, :32].tobytes())


@pytest.mark.parametrize(
    "wrong",
    [lambda x: Q - x, lambda x: x * pow(2, (Q - 1) // 3, Q) % Q, lambda x: x + Q],
    ids=["a sign", "a cube root of one", "not reduced"],
)
def test_no_weight_hides_an_error_of_small_order(wrong):
    inputs, items = Inputs(9, "fq.mul", Workload()), range(300)
    identity, right = identity_of(inputs), _outputs(inputs, len(items))
    due, tried = identity.predicted(items, b""), 0
    assert identity.observed(items, right) == due
    for item in (item for item in items if wrong(_number(right, item)) < 2**256):
        outputs, tried = right.copy(), tried + 1
        outputs[item] = column(wrong(_number(right, item)).to_bytes(32))
        assert identity.observed(items, outputs) != due
    assert tried > 50


def test_a_master_key_must_be_below_the_order():
    inputs, items = Inputs(9, "sm9.enc_setup", Workload()), range(30)
    outputs = _outputs(inputs, len(items))
    item = next(item for item in items if _number(outputs, item) + N < 2**256)
    outputs[item, :32] = column((_number(outputs, item) + N).to_bytes(32))
    assert not identity_of(inputs).holds(items, outputs)


def test_an_operation_without_an_identity_is_computed_in_full(monkeypatch):
    monkeypatch.delitem(identities._IDENTITIES, "sm3.hash")
    inputs = Inputs(9, "sm3.hash", Workload())
    outputs = _outputs(inputs, 20)
    assert identity_of(inputs).holds(range(20), outputs)
    outputs[7, 0] ^= 1
    assert not identity_of(inputs).holds(range(20), outputs)


def test_growing_batches_are_checked_in_their_old_items_and_their_new():
    inputs = Inputs(9, "sm4.ctr", Workload())
    right = _outputs(inputs, 20_000)
    with Oracle(inputs, []) as oracle:
        check.every_output(oracle, right[:1000])
        for item in (700, 1000, 15_000):
            outputs = right.copy()
            outputs[item, 3] ^= 1
            with pytest.raises(WrongOutputError, match=f"wrong output for item {item} "):
                check.every_output(oracle, outputs)
        check.every_output(oracle, right)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", TWINNED)
def test_a_plain_twin_gives_the_same_outputs(name, backend):
    inputs = Inputs(9, name, Workload())
    station, unit = _station(inputs, backend)
    with station, station.bench(unit, _conditions(inputs, links=1)) as bench:
        bench.select(64)
        bench.kernel.run()
        twin = station.open(unit, replace(inputs.form, kernel=f"{name}/plain"), b"")
        (plain,) = twin(round_trip.RoundTrip(inputs, range(64), None).request).values()
        assert np.array_equal(plain, bench.outputs())
        assert plain[0].tobytes() == round_trip.expected(inputs, 0, links=1)


def test_a_plain_twin_finds_a_wrong_item():
    inputs = Inputs(9, "ceiling", Workload())
    item = min(set(range(16)) - set(check.items_to_check(inputs, 16)))
    with Oracle(inputs, []) as oracle:
        station, unit = _station(inputs)
        with station, station.bench(unit, _conditions(inputs)) as bench:
            bench.select(16)
            bench.kernel.run()
            bench.check(oracle, outputs := bench.outputs().copy())
            outputs[item, 0] ^= 1
            with pytest.raises(WrongOutputError, match=f"item {item} "):
                bench._compare_with_twin(oracle, outputs)
