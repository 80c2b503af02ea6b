"""Tests the view `issue` on made-up times."""

import pytest

from gapsbench.results.findings import ISSUED_IN_A_LINK
from gapsbench.studies import study_files


def test_cycles_are_per_thread_and_per_scheduler(rendered, study_file):
    """The card has one multiprocessor at 1 MHz, so each scheduler has 8 of the 32 warps."""

    def times(sweep, batch):
        cycles = {32: 9, 1024: 4 * 8}[batch]
        return {"seconds": [cycles * sweep.conditions.links * ISSUED_IN_A_LINK / 1e6]}

    text = "operations: issue.imad\nvariants: gecc\nview: issue\nbatch: [32, 1024]"
    (row,) = rendered(
        study_files.load(study_file(f"{text}\npublished: gecc/table2")), times, "cuda"
    )
    found = [float(row[key]) for key in ("cycles", "busy_cycles", "published_cycles")]
    assert found == pytest.approx([9, 4, 4])
