"""Planted wrong outputs must fail the run, name the item, and leave no time behind."""

import pytest

from gapsbench.harness.check import items_to_check
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.workload import Workload
from gapsbench.records import MachineFolder
from tests.checkout import Checkout
from tests.support import BACKENDS

BROKEN = "paper+inline=add"


def _plant(checkout, item):
    """BROKEN leaves one item's output unwritten."""
    store = "out = Op::run("
    spared = f"if (Chosen::inline_ != Inline::add || i != {item}) {store}"
    checkout.edit("harness/units/items.hpp", store, spared)
    checkout.edit(
        "harness/units/items.hpp", "#pragma once", '#pragma once\n#include "switches.hpp"'
    )


def _unsampled():
    """An item of 16 that the reference skips, with either seed used here."""
    sampled = [items_to_check(Inputs(seed, "fq.mul", Workload()), 16) for seed in (1, 77)]
    return min(set(range(16)).difference(*sampled))


def _stored_batches(checkout, inline):
    return [
        cell.batch
        for series in MachineFolder(checkout.results).all_series("fq.mul").values()
        for cell in series.cells
        if cell.origin.switches["inline"] == inline
    ]


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_reference_catches_a_wrong_last_item(tmp_path, backend):
    checkout = Checkout(tmp_path, backend)
    _plant(checkout, 15)
    result = checkout.reproduce(variants=BROKEN)
    assert result.returncode == 1
    assert f"fq.mul ({BROKEN}) on {backend}: wrong output for item 15 " in result.stderr
    assert _stored_batches(checkout, "add") == [1]
    assert not (checkout.out / "paper_figs").exists()


def test_the_digest_catches_an_item_that_the_reference_does_not_sample(checkout):
    assert checkout.reproduce().returncode == 0
    item = _unsampled()
    _plant(checkout, item)
    result = checkout.reproduce(variants=BROKEN)
    assert result.returncode == 1
    assert f"wrong output for item {item} of the batch of 16" in result.stderr
    assert _stored_batches(checkout, "add") == [1]

    # With no other variant measured, the reference run is the peer.
    alone = checkout.reproduce(variants=BROKEN, seed=1)
    assert alone.returncode == 1
    assert f"wrong output for item {item} of the batch of 16 (seed 1)" in alone.stderr


def test_a_wrong_run_that_was_stored_first_is_set_aside(checkout):
    item = _unsampled()
    _plant(checkout, item)
    assert checkout.reproduce(variants=BROKEN).returncode == 0
    result = checkout.reproduce()
    assert result.returncode == 1
    assert f"has a wrong output for item {item} of the batch of 16" in result.stderr
    assert _stored_batches(checkout, "add") == []
    assert not [row for row in checkout.rows() if row["variant"] == BROKEN]
    assert checkout.reproduce().returncode == 0
