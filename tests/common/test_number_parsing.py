"""Whole numbers and batch sizes as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gapsbench.common.errors import InputError
from gapsbench.common.number_parsing import MAX_BATCH, batch_sizes, whole_number


@pytest.mark.parametrize(
    "text", ["1048576", "2^20", "2 ** 20", "1_048_576", "1.048576E6", "1048576.0", "0x100000"]
)
def test_spellings(text):
    assert whole_number(text) == 2**20


def test_ranges_and_lists():
    assert batch_sizes("2^0..2^20") == [2**i for i in range(21)]
    assert batch_sizes(["100", "3 .. 20", "1e2"]) == [3, 6, 12, 20, 100]


@pytest.mark.parametrize(
    "written",
    ["0", "-4", "1.5", "1.000", "0100", "1,024", "2^25", "9999^99", "8..2", "", [], [["1"]]],
)
def test_refusals(written):
    with pytest.raises(InputError):
        batch_sizes(written)


@given(st.text("0123456789^*._e+- ", max_size=12))
def test_any_text_gives_sizes_in_range_or_a_refusal(text):
    try:
        sizes = batch_sizes(text)
    except InputError:
        return
    assert sizes == sorted(set(sizes))
    assert 1 <= sizes[0] <= sizes[-1] <= MAX_BATCH
