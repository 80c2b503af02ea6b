"""Tests the verdicts on claims, on made-up times."""

import pytest

from gapsbench.analysis.report import conclusions, render
from gapsbench.analysis.statistics import claims
from gapsbench.analysis.statistics.claims import AS_CLAIMED, CONTRADICTED, NOT_TESTABLE, OTHER_SIZE
from gapsbench.results.store import MachineFolder
from gapsbench.studies import study_files

CLAIM = {"text": "GLV wins", "operations": "g1.mul", "batch": "32", "about": "2"}
SLOW = "paper+scalar_mul=binary"


def _judged(rendered, times, backend="cuda", cpu_only=False, **keys):
    claim = {key: value for key, value in (CLAIM | keys).items() if value is not None}
    study = study_files.from_keys({"claims": [claim], "cpu_only": cpu_only})
    (row,) = rendered(study, times, backend)
    return row["verdict"], row["measured"], row["why"]


def _slower_by(factors):
    def times(sweep, batch):
        seconds = [1] * 10 if sweep.variant == "paper" else factors[sweep.operation]
        return seconds and {"seconds": seconds}

    return times


@pytest.mark.parametrize(
    ("about", "seconds", "expected"),
    [
        (2, [2.2] * 9 + [0.1], AS_CLAIMED),
        (2, [1.6] * 3 + [1.8] * 7, AS_CLAIMED),
        (2, [1.5] * 10, OTHER_SIZE),
        (2, [2.5] * 10, OTHER_SIZE),
        (1.09, [1.34] * 10, OTHER_SIZE),
        (1.08, [1.015] * 3 + [1.04] * 4 + [1.05] * 3, OTHER_SIZE),
        (2, [1.01] * 10, CONTRADICTED),
        (2, [0.8] * 10, CONTRADICTED),
        (0.6, [0.55] * 10, AS_CLAIMED),
        (0.6, [0.78] * 10, OTHER_SIZE),
        (0.6, [1.2] * 10, CONTRADICTED),
        (1.09, [0.95, 1.1] * 5, NOT_TESTABLE),
        (2, [1.1, 4] * 5, NOT_TESTABLE),
    ],
)
def test_a_verdict_has_bounds_on_both_sides(about, seconds, expected):
    (claim,) = study_files.from_keys(
        {"claims": [CLAIM | {"about": about, "over": SLOW}]}
    ).stored_claims()
    assert claims.verdict(claim, claims.Estimate.of(seconds, 1.02)) == expected


def test_several_operations_get_their_middle_verdict_and_the_others_are_named(rendered):
    times = _slower_by({"g1.mul": [2] * 10, "g2.mul": [0.9] * 10, "gt.exp": [2.1] * 10})
    keys = {"operations": ["g1.mul", "g2.mul", "gt.exp"], "reading": "We guess."}
    judged = _judged(rendered, times, over=SLOW, **keys)
    assert judged == (AS_CLAIMED, "0.90 to 2.10", "For g2.mul: contradicted. We guess.")
    assert claims.overall([AS_CLAIMED, CONTRADICTED]) == CONTRADICTED
    assert claims.overall([AS_CLAIMED, NOT_TESTABLE]) == NOT_TESTABLE


@pytest.mark.parametrize(
    ("seconds", "keys", "expected"),
    [
        (None, {}, ("", "A cell was skipped, or is too large for a quick run.")),
        ([2] * 10, {"backend": "cpu"}, ("2.00", "No GPU was measured.")),
        ([2] * 10, {"not_testable": "It is vague."}, ("2.00", "It is vague.")),
    ],
    ids=str,
)
def test_a_claim_that_is_not_testable_says_why(rendered, seconds, keys, expected):
    judged = _judged(rendered, _slower_by({"g1.mul": seconds}), over=SLOW, **keys)
    assert judged == (NOT_TESTABLE, *expected)


@pytest.mark.parametrize(("cpu_only", "blames_the_gpu"), [(False, True), (True, False)])
def test_the_summary_names_a_missing_gpu_only_if_a_claim_needs_one(
    rendered, tmp_path, cpu_only, blames_the_gpu
):
    undecided = _slower_by({"g1.mul": [1.1, 4] * 5})
    assert _judged(rendered, undecided, "cpu", cpu_only, over=SLOW)[0] == NOT_TESTABLE
    (statement,) = conclusions.verdicts(render.load_all(MachineFolder(tmp_path / "results" / "m")))
    assert ("no GPU" in statement.text) == blames_the_gpu


def test_a_claim_that_is_not_testable_needs_no_cells(rendered):
    written = [{"text": "It is fast", "not_testable": "No figure."}, CLAIM | {"over": SLOW}]
    first, _ = rendered(study_files.from_keys({"claims": written}), lambda *_: None, "cuda")
    assert (first["verdict"], first["measured"], first["why"]) == (NOT_TESTABLE, "", "No figure.")


def test_a_cpu_decides_a_claim_about_a_cpu_and_a_slow_spell_of_both_sides_cancels(rendered):
    def times(sweep, batch):
        return {"seconds": [spell * (1 if sweep.variant == "paper" else 2) for spell in [1, 3] * 5]}

    judged = _judged(rendered, times, "cpu", cpu_only=True, over=SLOW, batch="auto")
    assert judged == (AS_CLAIMED, "2.00", "")


SHARE = {"kernel_share": True, "timing": "end_to_end", "about": None}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"over_batch": "4", "about": None, "at_least": "2"}, (AS_CLAIMED, "8.00")),
        ({"over_operation": "g2.mul"}, (OTHER_SIZE, "3.00")),
        ({"over": [SLOW, "best"]}, (CONTRADICTED, "0.25")),
        ({"over_cpu": True, "about": 50}, (AS_CLAIMED, "50.0")),
        ({"over": SLOW, "beats": [{"of": "best", "over": "paper"}]}, (OTHER_SIZE, "1.25")),
        (SHARE | {"at_least": "0.7"}, (AS_CLAIMED, "0.80")),
        (SHARE | {"at_least": "0.95"}, (OTHER_SIZE, "0.80")),
        (
            {"operations": "sm9.verify", "workload": "warm_cache", "over_workload": "default"},
            (AS_CLAIMED, "2.00"),
        ),
    ],
    ids=str,
)
def test_each_kind_of_ratio(rendered, keys, expected):
    def times(sweep, batch):
        seconds = {"paper": 1, SLOW: 5, "best": 0.25}[sweep.variant]
        seconds *= 3 if sweep.operation == "g2.mul" else 1
        seconds *= 50 if sweep.backend == "cpu" else 1
        seconds /= 2 if sweep.conditions.workload == "warm_cache" else 1
        parts = {"seconds": 1, "allocation_seconds": 0.1, "kernel_seconds": 0.8}
        return {key: [seconds * share] * 10 for key, share in parts.items()}

    assert _judged(rendered, times, **keys)[:2] == expected
