"""Tests that the registry of views is complete."""

import pkgutil
from typing import get_args

from gapsbench.analysis.views import VIEWS
from gapsbench.results.schema import View


def test_every_view_that_times_something_is_registered():
    assert set(VIEWS) == set(get_args(View)) - {"sass"}


def test_every_figure_function_exists():
    for name in filter(None, (renderer.figure_function for renderer in VIEWS.values())):
        assert callable(pkgutil.resolve_name(f"gapsbench.analysis.figures.{name}"))
