"""Hex as people and programs write it."""

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gapsbench.inputs import hex_text
from gapsbench.inputs.bad_values import BadValueError


@pytest.mark.parametrize(
    "text",
    [
        "0102AB",
        "0X0102ab",
        "0x0102 0xab",
        "01\u00a002\u3000ab",
        "010\n2ab",
        "01:02:\n    ab",
        "1:2:ab",
        "01, 02, ab,",
        "0x1, 0x2, 0xab",
        "0x 1, 0x 2, 0x ab",
        "{ 0x01, 0x02,\r\n\t0xAB };",
        "[01, 02, ab]",
    ],
)
def test_spellings_of_three_bytes(text):
    assert hex_text.to_bytes(text) == b"\x01\x02\xab"
    assert int.from_bytes(hex_text.to_numbers(text, 1)) == 0x0102AB


@pytest.mark.parametrize("text", ["102ab", "0x102ab", "1 02ab", "0x1 0x02ab", "00" * 31 + "0102ab"])
def test_a_number_has_any_count_of_leading_zeros(text):
    assert hex_text.to_numbers(text, 1) == (0x0102AB).to_bytes(32)


@pytest.mark.parametrize("is_number", [False, True])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0x1 0x2 0xab", "may have lost a zero"),
        ("1 2 ab", "may have lost a zero"),
        ("0x1234567 0x1234567", "may have lost a zero"),
        ("[97, 98, 99]", "may be decimal or hex"),
        ("97, 98, 99", "may be decimal or hex"),
        ("1, 2, 10", "may be decimal or hex"),
        ("{0x61, 10}", "may be decimal"),
        ("{0x01020304, 0x05060708}", "not one byte"),
        ("10x2", "the character 'x'"),
        ("-1", "the character '-'"),
        ("\uff11\uff12", "is not hex"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(text, cause, is_number):
    with pytest.raises(BadValueError, match=cause):
        hex_text.to_bytes(text, is_number)


@pytest.mark.parametrize(
    "text", ["(1, 0x2, 3, a)", "((1, 2), (3, A))", f"[{1:064}{2:064}, {3:064}{10:064x}]"]
)
def test_a_tuple_has_a_number_in_each_place(text):
    assert hex_text.to_numbers(text, 4) == b"".join(n.to_bytes(32) for n in (1, 2, 3, 10))


@given(st.lists(st.sampled_from(["0x", "0", "a", "12", " ", ",", ":", "(", ")", ";"])))
def test_any_text_is_read_or_refused_with_a_cause(pieces):
    for count in (1, 2):
        try:
            assert len(hex_text.to_numbers("".join(pieces), count)) == 32 * count
        except BadValueError as error:
            assert str(error).startswith(("is ", "has "))


@pytest.mark.parametrize(("byte", "copies"), [("ab ", 0.5), ("ab:", 4), ("0xab, ", 4)])
def test_separators_cost_no_object_per_byte(byte, copies):
    text = byte * 2**18
    tracemalloc.start()
    value = hex_text.to_bytes(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == b"\xab" * 2**18
    assert peak < 1.1 * copies * len(text)
