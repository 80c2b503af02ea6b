"""Tests that the search and the estimate recover a known η from noisy curves."""

import math
import random
import statistics
from functools import cache

import pytest

from gapsbench.analysis.statistics.eta import estimate
from gapsbench.timing.crossing import bracket

GRID = [1, *range(10, 101, 10)]


def _noisy(curve, noise, seed):
    @cache
    def samples(size):
        chance = random.Random(f"{seed}/{size}")
        return [curve(size) * chance.lognormvariate(0, noise) for _ in range(10)]

    return samples


def _found(cpu, gpu, noise=0.0, seed=0):
    curves = _noisy(cpu, noise, f"cpu{seed}"), _noisy(gpu, noise, f"gpu{seed}")
    sizes = bracket(*(lambda n, c=c: statistics.median(c(n)) for c in curves), GRID)
    return estimate(*({n: curve(n) for n in sizes} for curve in curves), GRID), sizes


@pytest.mark.parametrize("eta", [1, 2, 7, 10, 11, 20, 37, 100, 101, 333, 20_000])
def test_without_noise_it_is_exact(eta):
    found, sizes = _found(lambda n: n, lambda _: eta - 0.5)
    assert (found.eta, found.crossings) == (eta, eta > 1)
    assert (found.low, found.high) == (round(eta / 1.1), round(eta * 1.1))
    assert found.on_grid == next((size for size in GRID if size >= eta), None)
    assert len(sizes) <= len(GRID) + math.log2(eta) + 3


@pytest.mark.parametrize("eta", [5, 20, 64, 450])
def test_with_noise_it_is_close_and_the_interval_holds_it(eta):
    runs = [_found(lambda n: n, lambda _: eta - 0.5, 0.05, seed)[0] for seed in range(30)]
    assert all(run.low <= run.eta <= run.high for run in runs)
    assert all(abs(run.eta - eta) <= max(1, 0.1 * eta) for run in runs)
    assert sum(run.low <= eta <= run.high for run in runs) == 30


def test_more_noise_widens_the_interval():
    quiet, loud = (_found(lambda n: n, lambda _: 300, noise)[0] for noise in (0.01, 0.2))
    assert loud.high - loud.low > 2 * (quiet.high - quiet.low)


def test_a_slow_engine_stops_shortly_past_its_crossing():
    assert _found(lambda n: 25 * n, lambda _: 8)[1] == [1]
    assert _found(lambda n: n, lambda _: 14.5)[1] == [1, 10, 20, 30]


@pytest.mark.parametrize("slow_sizes", [{40}, {90, 100}])
def test_threads_that_are_slow_to_wake_do_not_end_the_search(slow_sizes):
    def cpu(size):
        return size * 1e-6 + (5e-4 if size in slow_sizes else 0)

    assert max(bracket(cpu, lambda _: 140e-6, GRID, cpu_threads=16)) > 140


def test_without_a_crossing_the_range_widens_and_there_is_no_eta():
    found, sizes = _found(lambda n: n, lambda n: 5 + 2 * n, 0.05)
    assert max(sizes) == found.largest == 819_200
    assert (found.eta, found.low, found.high, found.crossings) == (None, 744_728, None, 0)


def test_the_search_ends_where_a_side_cannot_be_measured():
    assert bracket(lambda n: n if n < 30 else None, lambda _: 1000, GRID) == [1, 10, 20, 30]
    assert bracket(lambda n: n, lambda n: 1000 if n < 30 else None, GRID) == [1, 10, 20, 30]


@pytest.mark.parametrize("noise", [0, 0.01])
def test_of_several_crossings_it_is_the_last(noise):
    # The GPU leads from 25, falls behind at a step of its own at 33, and leads again from 56.
    found, _ = _found(lambda n: n, lambda n: 24.5 if n < 33 else 55.5, noise)
    assert (found.eta, found.crossings) == (56, 3)


def test_a_staircase_of_threads():
    found, _ = _found(lambda n: math.ceil(n / 16), lambda _: 4.5, 0.02)
    assert found.low <= 65 <= found.high


def test_the_interval_covers_a_host_that_is_slow_in_some_rounds():
    cpu = {n: [n * (2 if 3 <= i < 6 else 1) for i in range(10)] for n in GRID}
    found = estimate(cpu, {n: [39.5] * 10 for n in GRID})
    assert (found.eta, found.low, found.high) == (40, 18, 44)


def test_no_common_size_gives_nothing():
    assert estimate({1: [1.0]}, {}) is None
