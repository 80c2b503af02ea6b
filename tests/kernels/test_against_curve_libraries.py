"""Compares the kernels of BN254 and BLS12-381 with py_ecc, MCL and arkworks."""

import pytest

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from tests.curve_libraries import every_library_and_curve, library_cases
from tests.known_answers import assert_answers
from tests.support import BACKENDS, target

# The published cases already need these builds.
_USUAL_FAMILIES = ("g1", "g2", "pairing")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "every_family", [False, pytest.param(True, marks=pytest.mark.exhaustive)], ids=["usual", "all"]
)
@every_library_and_curve
def test_seeded_cases(library, curve, every_family, backend, load_cases):
    entries = [
        case
        for case in library_cases(library, curve)
        if every_family or catalog.operations()[case["operation"]].family in _USUAL_FAMILIES
    ]
    assert_answers(entries, load_cases, Variant("best"), target(backend))
