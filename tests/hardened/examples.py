"""Chooses valid inputs, on which the tests of `hardened` run an operation."""

from gapsbench.catalog import catalog
from tests.kernel_outputs import REFUSED
from tests.known_answers import family_cases


def examples(name, load_cases):
    """The values of one known case of the operation, for each cipher and each role that it has."""
    entries = [
        entry
        for entry in family_cases(catalog.operations()[name].qualified_family)
        if entry["operation"] == name and entry["output"] != REFUSED
    ]
    chosen = {}
    for case in load_cases(entries):
        if all(any(case.values[field]) for field in catalog.operations()[name].secret):
            kind = case.values.get("cipher"), case.values.get("role")
            chosen.setdefault(kind, case.values)
    assert chosen, name
    return list(chosen.values())
