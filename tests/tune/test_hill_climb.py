"""Tests the search of `tune` on times that are made up."""

import math

import pytest

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.tune.hill_climb import HillClimb


def _searched(seconds, width, switches=None):
    search = HillClimb("g1", "cuda", switches or list(catalog.switches()), Variant("paper"))
    raced = []

    def race(variants):
        raced.extend(variant.settings("g1", "cuda") for variant in variants[1:])
        times = {variant: seconds(variant.settings("g1", "cuda")) for variant in variants}
        return {variant: time / times[variants[0]] for variant, time in times.items()}

    while not search.finished:
        search.step(race, width)
    return dict(search.best.changes), raced


@pytest.mark.parametrize("width", [1, 4, 100])
def test_the_search_finds_gains_that_need_each_other(width):
    def seconds(settings):
        quick = settings["inverse"] == "divsteps"
        table = {"affine": 0.8 if quick else 1.2}.get(settings["point_table"], 1)
        shape = 0.7 if (settings["block"], settings["warps"]) == (384, 12) else 1
        return (0.9 if quick else 1) * table * shape

    found, raced = _searched(seconds, width)
    assert found == {"inverse": "divsteps", "point_table": "affine", "block": 384, "warps": 12}
    assert len(raced) == len({repr(settings) for settings in raced})


def test_two_gains_that_spoil_each_other_are_not_both_taken():
    def seconds(settings):
        key = settings["inverse"], settings["grid"]
        return {("divsteps", "batch"): 0.8, ("fermat", "resident"): 0.9}.get(key, 1)

    assert _searched(seconds, 100)[0] == {"inverse": "divsteps"}


def test_noise_and_failures_move_nothing():
    def seconds(settings):
        return math.inf if settings["glv_window"] == 3 else 0.995 if settings["block"] == 64 else 1

    found, raced = _searched(seconds, 4)
    assert found == {}
    assert {settings["arith"] for settings in raced} == {"ptx"}


def test_the_search_varies_only_the_switches_that_it_is_given():
    found, raced = _searched(lambda settings: 1 / settings["warps"], 4, ["block", "grid"])
    assert found == {}
    assert {(s["block"], s["warps"]) for s in raced} == {(64, 8), (128, 8), (256, 8)}


def test_the_search_tries_no_variant_that_cannot_be_built():
    start = Variant.parse("paper+block=1024")
    search = HillClimb("ec_mul", "cuda", ["batch_inverse"], start)
    raced = []

    def race(variants):
        raced.extend(dict(variant.changes)["batch_inverse"] for variant in variants[1:])
        return dict.fromkeys(variants, 1.0)

    while not search.finished:
        search.step(race, 4)
    assert raced == ["thread", "host"]
