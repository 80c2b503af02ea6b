"""Tests that a stored inspection is outdated by a change to any code that made it."""

import inspect
import pkgutil

import pytest

from gapsbench import machine_code
from gapsbench.machine_code.inspection import PlannedInspection

READERS = {module.name for module in pkgutil.iter_modules(machine_code.__path__)} - {"ncu"}


@pytest.mark.parametrize("name", sorted(READERS))
def test_an_edit_to_a_reader_changes_the_fingerprint(name, monkeypatch):
    planned = PlannedInspection(name="any", title="Any", subjects=[], remarks=[])
    before, real_source = planned.fingerprint(), inspect.getsource

    def edited_source(module):
        edit = "# An edit." if module.__name__.endswith(f".{name}") else ""
        return real_source(module) + edit

    monkeypatch.setattr(inspect, "getsource", edited_source)
    assert planned.fingerprint() != before
