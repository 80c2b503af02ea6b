import hashlib

from hypothesis import given
from hypothesis import strategies as st

from gapsbench.harness.inputs import Inputs
from gapsbench.harness.reference.field import N, Q


def _numbers(inputs, start, stop):
    packed = inputs.packed(start, stop, multiplier=None)
    return [int.from_bytes(packed[i : i + 32]) for i in range(0, len(packed), 32)]


@given(st.integers(0, 3000), st.integers(1, 1500))
def test_an_item_does_not_depend_on_its_batch(start, count):
    inputs = Inputs(1, "fq.mul", "default")
    assert _numbers(inputs, start, start + count) == _numbers(inputs, 0, start + count)[2 * start :]


def test_every_lane_and_seed_has_its_own_value_over_the_whole_range():
    scalars = [
        k for seed in (1, 2) for k in _numbers(Inputs(seed, "g1.mul_fixed", "default"), 0, 4096)
    ]
    assert len(set(scalars)) == len(scalars)
    assert 0 < min(scalars) < N // 100 < N - N // 100 < max(scalars) < N


def test_the_derivation_is_the_documented_one():
    stream = hashlib.shake_128(b"5/fq.sqr/default/a/1").digest(32 * 20)
    drawn = [int.from_bytes(stream[i : i + 32]) for i in range(0, len(stream), 32)]
    kept = [number for number in drawn if 0 < number >> 192 < Q >> 192]
    assert _numbers(Inputs(5, "fq.sqr", "default"), 1024, 1024 + len(kept)) == kept
