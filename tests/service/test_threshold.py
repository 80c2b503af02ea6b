"""Tests the search for η, and when a found η is outdated."""

import math

import pytest

from gapsbench.service.threshold import Threshold


def _cpu(milliseconds):
    """The latency of a CPU with eight threads, each of which takes so long for an item."""
    return lambda size: milliseconds * math.ceil(size / 8)


def _found(cpu):
    return Threshold.search(lambda size: [cpu(size), 2.55])


@pytest.mark.parametrize(("milliseconds", "eta"), [(0.5, 40), (0.9, 16), (3, 0)])
def test_eta_is_the_largest_frame_that_the_cpu_answers_first(milliseconds, eta):
    assert _found(_cpu(milliseconds)).eta == pytest.approx(eta, rel=0.05)


def test_a_size_without_an_answer_is_not_the_cpus():
    assert _found(lambda size: 0.1 * (size <= 4)).eta == 4


@pytest.mark.parametrize(("now", "holds"), [(0.5, False), (0.85, True), (1.1, False), (0, False)])
def test_a_change_of_the_hosts_speed_outdates_eta(now, holds):
    assert _found(_cpu(0.9)).still_holds_for(24, _cpu(now)) == holds


@pytest.mark.parametrize(("milliseconds", "packing"), [(0.9, 1), (0.9, 256), (3, 1)])
def test_the_cpu_is_not_timed_for_a_frame_far_from_eta(milliseconds, packing):
    assert _found(_cpu(milliseconds)).still_holds_for(
        packing, lambda _: pytest.fail("it was timed")
    )
