"""Tests that crowded figures stay readable, and that figures show the right numbers."""

import dataclasses
import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.text import Text

from gapsbench.analysis.figures import drawing
from gapsbench.analysis.tables.thresholds import estimates
from gapsbench.analysis.views import VIEWS
from gapsbench.studies import study_files
from tests.analysis.figure_checks import assert_fits_a_paper, misplaced_texts
from tests.reference_run import FOLDERS, stored

LONG_NAME = "_mine+fq2_mul=./a folder/$with$/" + "W" * 70 + "/a_long_name_of_a_file_{}.hpp"


def _figures(study):
    return VIEWS[study.runs[0].view].figures(study)


def _legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def test_any_two_colours_of_curves_differ_in_grey():
    colours = set(drawing.LINE_STYLES.by_key()["color"])
    greys = sorted(np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) for colour in colours)
    assert min(b - a for a, b in itertools.pairwise(greys)) > 0.09


@pytest.mark.parametrize(
    "name",
    [
        "sm4/fig9",
        *(
            pytest.param(name, marks=pytest.mark.exhaustive)
            for name in (
                "gaps/fig3",
                "gaps/fig4",
                "gaps/profile",
                "gaps/service",
                "beyond/hardened",
            )
        ),
    ],
)
def test_many_series_with_long_names_are_all_shown_and_cover_nothing(name):
    study = stored(name)
    cells = study.cells.loc[study.cells.index.repeat(3)].reset_index(drop=True)
    numbers = cells.groupby([cells.variant, cells.index % 3]).ngroup()
    cells = cells.assign(variant=numbers.map(LONG_NAME.format))
    figures = _figures(dataclasses.replace(study, cells=cells))
    shown = ""
    for figure in figures.values():
        assert_fits_a_paper(figure)
        assert misplaced_texts(figure) == []
        shown += "".join(text.get_text() for text in figure.findobj(Text)).replace("\n", "")
    for number in numbers[cells.skipped.isna() & (cells.operation != "copy")].unique():
        assert f"file_{number}.hpp" in shown


@pytest.mark.exhaustive
def test_no_text_of_the_reference_run_is_covered_or_cut_off():
    for name in {run.name for folder in FOLDERS for run in folder.studies()}:
        for figure in _figures(stored(name)).values():
            assert misplaced_texts(figure) == [], name


def test_a_sweep_of_one_size_is_a_dot_plot(rendered, saved_figures):
    wanted = study_files.from_keys({"operations": ["fq.mul", "g1.mul"], "batch": "32"})
    rendered(wanted, lambda sweep, _: {"seconds": [2 if sweep.variant == "paper" else 1]}, "cuda")
    figure = saved_figures[0]
    (axes,) = figure.axes
    assert [label.get_text() for label in axes.get_yticklabels()] == ["fq.mul", "g1.mul"]
    assert {line.get_label(): line.get_xdata()[1] for line in axes.lines} == {
        "paper": 16,
        "best": 32,
    }
    assert "a batch of 32, kernel time, Card" in figure.get_supxlabel()


def test_figure_3_of_xie_has_each_published_relative_rate_beside_ours(rendered, saved_figures):
    wanted = study_files.resolve(["xie/table3"])["xie/table3"]
    rendered(wanted, lambda sweep, _: {"seconds": [1 if sweep.variant == "xie" else 3]})
    (axes,) = saved_figures[0].axes
    published, measured = ([bar.get_width() for bar in bars] for bars in axes.containers)
    assert published == [4.52, 1.82, 2.19, 3.15, 1.38, 3.03, 1.32]
    assert measured == pytest.approx([3] * 7)
    assert axes.get_yticklabels()[0].get_text() == "Sign"


def test_the_threshold_has_a_figure_for_each_variant_and_number_of_threads():
    study = stored("gaps/fig5")
    best = study.cells.query("operation == 'sm9.sign' and variant == 'best'")
    on_gpu = best.backend == "cuda"
    faster = [
        list(np.multiply(row, 0.5 if gpu else 1))
        for row, gpu in zip(best.samples, on_gpu, strict=True)
    ]
    cells = pd.concat([best.assign(variant="first", samples=faster), best], ignore_index=True)
    figures = _figures(dataclasses.replace(study, cells=cells))
    assert list(figures) == ["latency", "latency_2", "latency_3", "latency_4"]
    assert _legend(figures["latency"])[:2] == ["first, GPU", "first, one CPU thread"]
    assert _legend(figures["latency_2"])[:2] == ["best, GPU", "best, one CPU thread"]
    has_published = ["published η = 20" in _legend(figure) for figure in figures.values()]
    assert has_published == [True, False, False, False]
    lines = [line for figure in figures.values() for line in figure.axes[0].lines]
    rings = [eta for line in lines if line.get_markersize() > 5 for eta in line.get_xdata()]
    assert rings == list(estimates(cells).sort_values("threads", kind="stable").eta.dropna())


def test_table_6_has_the_papers_names_for_operations_and_steps():
    axes = _figures(stored("gaps/table6"))["waterfall"].axes[0]
    assert axes.get_title() == "Fq Add."
    steps = [label.get_text() for label in axes.get_yticklabels()]
    assert steps == ["+ PTX-ISA", "+ Unrolled loop", "+ Inline function", "overall"]
