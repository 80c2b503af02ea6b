"""Tests the interval and the verdict of `compare` on made-up times."""

import random
from collections import Counter

import pytest

from gapsbench.analysis.statistics.verdict import Speedup, median_interval
from gapsbench.comparing.paired_timing import LOOKS


# The ranks are those of the printed tables of the sign test.
@pytest.mark.parametrize(
    ("n", "risk", "rank"),
    [(8, 0.01, 1), (10, 0.05, 2), (16, 0.01, 3), (20, 0.05, 6), (50, 0.01, 16), (100, 0.05, 40)],
)
def test_the_interval_of_a_median(n, risk, rank):
    assert median_interval(range(n, 0, -1), risk) == (rank, n + 1 - rank)


def test_of_few_values_the_interval_is_their_range():
    assert median_interval([3], 0.01) == (3, 3)
    assert median_interval([3, 1, 2], 0.01) == (1, 3)


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (1.021, 1.5, "faster"),
        (0.5, 0.979, "slower"),
        (0.98, 1.02, "same"),
        (1.005, 1.015, "same"),
        (1.019, 1.5, "undecided"),
        (0.97, 1.0, "undecided"),
    ],
)
def test_the_whole_interval_decides(low, high, verdict):
    assert Speedup((low + high) / 2, low, high, 1).verdict == verdict


def test_a_gain_that_a_shows_over_itself_does_not_count():
    assert Speedup.of([1.05] * 16, [1.05] * 16, [1] * 16).verdict == "faster"
    assert Speedup.of([1.05] * 16, [1] * 16, [1] * 16).verdict == "undecided"


def _verdict_on_a_noisy_host(chance, speedup):
    """Simulates slow spells, jitter, stalls, and a lasting bias of each process."""
    scales = [scale * chance.gauss(1, 0.004) for scale in (1, 1, 1 / speedup)]
    times, spell = ([], [], []), 1
    for rounds in LOOKS:
        while len(times[0]) < rounds:
            for side in chance.sample(range(3), 3):
                spell = chance.uniform(1, 1.6) if chance.random() < 0.05 else spell
                stall = chance.uniform(1, 5) if chance.random() < 0.1 else 1
                times[side].append(scales[side] * spell * stall * chance.lognormvariate(0, 0.03))
        if (found := Speedup.of(*times)).is_settled:
            break
    return found.verdict


@pytest.mark.parametrize(("speedup", "right"), [(1, "same"), (1.05, "faster"), (0.95, "slower")])
def test_noise_gives_no_false_verdict_and_hides_no_change_of_five_percent(speedup, right):
    chance = random.Random(5)
    verdicts = Counter(_verdict_on_a_noisy_host(chance, speedup) for _ in range(100))
    assert set(verdicts) <= {right, "undecided"}
    assert verdicts[right] >= 75
