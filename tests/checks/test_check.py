"""Plants wrong outputs, which must fail the run, name the item, and leave no time behind."""

import pytest

from gapsbench.results import store
from gapsbench.results.store import MachineFolder
from tests.checkout import Checkout
from tests.support import BACKENDS

BROKEN = "paper+inline=add"


def _plant(checkout, item):
    """Edits the checkout so that the variant BROKEN leaves one item's output unwritten."""
    write = "out = Op::run("
    spared = f"if (Op::Config::inline_ != Inline::add || i != {item}) {write}"
    checkout.edit("kernels/gapsbench/launch/items.hpp", write, spared)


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


@pytest.mark.parametrize("backend", BACKENDS)
def test_one_wrong_item_of_many_in_a_lone_variant_with_a_new_seed_gets_no_time(tmp_path, backend):
    """The fault is in code that all variants share, and its output is a number like any other."""
    checkout = Checkout(tmp_path, backend)
    last = "return Link::leave(x).encode();"
    fault = f"if (item.index == 40000) x = Link::enter(Link::Operand::decode(in.operand[0]));{last}"
    checkout.edit("kernels/gapsbench/operations/chains.hpp", last, fault)
    result = checkout.reproduce(operations="fq.add", batch="2^16", repetitions=1, budget=600)
    assert result.returncode == 1
    assert "wrong output for item 40000 of the batch of 65536 (seed 77)" in result.stderr
    assert not MachineFolder(checkout.results).all_series("fq.add")


def test_a_wrong_run_that_was_stored_earlier_is_set_aside(checkout):
    assert checkout.reproduce().returncode == 0
    ((path, series),) = MachineFolder(checkout.results).all_series("fq.mul").items()
    series.cells[1].result.digest = "of other outputs"
    store.write(path, series)
    result = checkout.reproduce(timing="end_to_end")
    assert (result.returncode, "but differ from those" in result.stderr) == (1, True)
    assert path.exists()  # The stored run was checked just as well as the new one.

    for cell in series.cells:  # The first release stored no setup, and checked only four items.
        cell.conditions = cell.conditions.model_copy(update={"setup": None})
    store.write(path, series)
    result = checkout.reproduce(timing="end_to_end")
    assert result.returncode == 1
    assert "has a wrong output in the batch of 16" in result.stderr
    assert (path.exists(), path.with_suffix(".wrong").exists()) == (False, True)
    assert not checkout.rows()
    assert checkout.reproduce().returncode == 0
