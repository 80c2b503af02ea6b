"""Gives the library's tests the standard's examples, in the forms that a kernel takes."""

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.inputs.value_types import VALUE_TYPES, Word
from tests.known_answers import published_cases


def example(operation):
    """The inputs and the outputs of an operation's first published case."""
    case = next(case for case in published_cases() if case["operation"] == operation)
    declared = catalog.operations()[operation]

    def values(written, types):
        return {
            field: text if isinstance(kind := VALUE_TYPES[types[field]], Word) else kind.read(text)
            for field, text in written.items()
        }

    return values(case["input"], declared.given_fields()), values(case["output"], declared.output)


def as_array(rows):
    return np.array([list(row) for row in rows], np.uint8)


def flipped(value):
    """The bytes with their last bit inverted."""
    return value[:-1] + bytes([value[-1] ^ 1])
