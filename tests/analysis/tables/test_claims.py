"""Tests whether claims hold, on made-up times."""

import pytest

from gapsbench.studies import study_files

CLAIM = {"text": "GLV wins", "operations": "g1.mul", "batch": "32", "at_least": "2"}
SLOW = "paper+scalar_mul=binary"


def _judged(rendered, times, backend="cuda", **keys):
    study = study_files.from_keys({"claims": [CLAIM | keys]})
    (row,) = rendered(study, times, backend)
    return row["verdict"], row["measured"], row["why"]


def _slower_by(factors):
    def times(sweep, batch):
        seconds = [1] * 10 if sweep.variant == "paper" else factors[sweep.operation]
        return seconds and {"seconds": seconds}

    return times


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        ([2.5] * 10, ("holds", "2.50", "")),
        ([2.5] * 9 + [0.1], ("holds", "2.50", "")),
        ([1.9] * 10, ("does not hold", "1.90", "")),
        ([1.9] * 3 + [2.1] * 7, ("cannot tell", "2.10", "the interval crosses the bound")),
        (None, ("cannot tell", "", "a cell was skipped, or is too large for a quick run")),
    ],
)
def test_the_whole_interval_decides(rendered, seconds, expected):
    assert _judged(rendered, _slower_by({"g1.mul": seconds}), over=SLOW) == expected


def test_one_failing_operation_refutes_a_claim(rendered):
    times = _slower_by({"g1.mul": [3] * 10, "g2.mul": [1.5] * 10})
    judged = _judged(rendered, times, over=SLOW, operations=["g1.mul", "g2.mul"])
    assert judged == ("does not hold", "1.50 to 3.00", "fails for g2.mul")


def test_a_cpu_decides_no_claim(rendered):
    judged = _judged(rendered, _slower_by({"g1.mul": [3] * 10}), "cpu", over=SLOW)
    assert judged == ("cannot tell", "3.00", "no GPU was measured")


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"over_batch": "4"}, ("holds", "8.00")),
        ({"over_batch": "4", "at_most": "7"}, ("does not hold", "8.00")),
        ({"over_operation": "g2.mul"}, ("holds", "3.00")),
        ({"over": SLOW, "beats": [{"of": "best", "over": "paper"}]}, ("does not hold", "1.25")),
        ({"kernel_share": True, "timing": "end_to_end", "at_least": "0.7"}, ("holds", "0.80")),
    ],
    ids=str,
)
def test_each_kind_of_ratio(rendered, keys, expected):
    def times(sweep, batch):
        seconds = {"paper": 1, SLOW: 5, "best": 0.25}[sweep.variant]
        seconds *= 3 if sweep.operation == "g2.mul" else 1
        parts = {"seconds": 1, "allocation_seconds": 0.1, "kernel_seconds": 0.8}
        return {key: [seconds * share] * 10 for key, share in parts.items()}

    assert _judged(rendered, times, **keys)[:2] == expected
