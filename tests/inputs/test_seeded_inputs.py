"""Seeded inputs depend only on the seed and the item's index, and cover their whole range."""

import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.value_types import SCALAR, VALUE_TYPES
from gapsbench.inputs.workload import Workload
from gapsbench.reference.sm9_curve import N, Q


def _numbers(seed, operation, items, value_type=SCALAR):
    column = SeededInputs(seed, operation, Workload()).numbers("a", items, value_type)
    return [int.from_bytes(row.tobytes()) for row in column]


@given(st.integers(0, 3000), st.integers(1, 1500), st.sampled_from([8, 100, 70_000]))
def test_an_item_does_not_depend_on_its_batch(start, count, width):
    part, whole = range(start, start + count), range(start + count)
    assert _numbers(1, "fq.mul", part) == _numbers(1, "fq.mul", whole)[start:]
    strings, last = SeededInputs(1, "sm3.hash", Workload()).byte_strings, start % 20
    assert (
        strings("m", range(last, last + 1), width) == strings("m", range(20), width)[last]
    ).all()


def test_every_lane_and_seed_has_its_own_value_over_the_whole_range():
    scalars = [k for seed in (1, 2) for k in _numbers(seed, "g1.mul_fixed", range(4096))]
    assert len(set(scalars)) == len(scalars)
    assert 0 < min(scalars) < N // 100 < N - N // 100 < max(scalars) < N


@pytest.mark.parametrize("name", ["bn254_scalar", "bn254_fq", "bls12_381_scalar", "bls12_381_fq"])
def test_a_modulus_with_spare_bits_has_its_whole_range_drawn(name):
    numbers, m = _numbers(1, "fq.mul", range(2048), VALUE_TYPES[name]), VALUE_TYPES[name].modulus
    assert 0 < min(numbers) < m // 100 < m - m // 100 < max(numbers) < m
    assert sum(numbers) / len(numbers) / m == pytest.approx(0.5, abs=0.03)


def test_the_derivation_is_the_documented_one():
    stream = hashlib.shake_128(b"5/fq.sqr/default/a/1").digest(32 * 20)
    drawn = [int.from_bytes(stream[i : i + 32]) for i in range(0, len(stream), 32)]
    kept = [number for number in drawn if 0 < number >> 192 < Q >> 192]
    assert _numbers(5, "fq.sqr", range(1024, 1024 + len(kept)), VALUE_TYPES["fq"]) == kept
