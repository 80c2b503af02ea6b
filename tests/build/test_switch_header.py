"""Tests the generated header of the switches."""

import subprocess

from gapsbench.build.switch_header import switch_header
from gapsbench.catalog import catalog
from tests.support import full_compiler


def test_a_switch_and_its_values_may_be_named_like_keywords(monkeypatch):
    values = ["static", "const", "float", "new", "xor", "shared"]
    switch = catalog.Switch(summary="Where it lies.", values=values, default="shared")
    monkeypatch.setattr(catalog, "switches", lambda: {"class": switch})
    source = switch_header({"class": "static"})
    source += "\nstatic_assert(gapsbench::Chosen::class_ == gapsbench::Class::static_);\n"
    command = [full_compiler().path, "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    result = subprocess.run(command, input=source, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr
