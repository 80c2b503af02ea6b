"""Tests that the summary's sentences follow from the results, and the order of the report."""

from dataclasses import replace

import pytest

from gapsbench.analysis.report import papers, render, summary
from gapsbench.analysis.tables import thresholds
from gapsbench.cli import reproduce as command
from gapsbench.studies import study_files
from tests.reference_run import stored


@pytest.fixture
def summed_up(rendered, tmp_path, monkeypatch):
    """Returns the summary of a made-up study of g1.mul, given the fields of each variant's cell."""
    monkeypatch.setattr(render, "_figure_files", lambda *_: {})

    def run(fields, backend="cuda", **keys):
        keys = {"operations": "g1.mul", "variants": list(fields), "batch": 4} | keys
        study = study_files.from_keys(keys)
        rendered(study, lambda sweep, _: dict(fields[sweep.variant]), backend)
        return (tmp_path / "report" / "summary.md").read_text()

    return run


def _reference(*names):
    return [*map(stored, names)]


def _text(studies, left_out=()):
    return " ".join(summary.plain_text(summary.of(studies, left_out)).split())


@pytest.mark.parametrize(
    ("best", "sentences"),
    [
        ({"seconds": [1]}, ["“best” is the fastest variant.", "4.00 g1.mul (2.00× “paper”)"]),
        ({"seconds": [8]}, ["“paper” is the fastest variant.", "2.00 g1.mul (4.00× “best”)"]),
        ({"seconds": [1.99]}, ["equally fast, within 2%"]),
        ({"seconds": [1], "table_bytes": 10**6}, ["4.00 g1.mul in kernel", "No speed-up is given"]),
        ({"seconds": [1], "untimed_work": ["nonces"]}, ["No speed-up", "is given its nonces"]),
    ],
)
def test_the_fastest_variant_follows_from_the_times(best, sentences, summed_up):
    text = summed_up({"paper": {"seconds": [2]}, "best": best})
    assert all(sentence in text for sentence in sentences), text
    assert "See [s](../s.md)." in text
    assert [line for line in text.splitlines() if line.startswith("##")] == ["## What is fastest"]


def test_a_run_without_a_gpu_says_so_and_counts_its_skipped_cells(summed_up):
    text = summed_up({"paper": {"seconds": [2]}, "best": {}}, "cpu")
    assert "On CPU, one core of Chip, the variant “paper” was timed with no other" in text
    assert "No GPU was measured" in text
    assert "Of 2 planned measurements, 1 got no time" in text


def test_claims_are_counted_by_verdict_and_the_contradicted_ones_are_named(rendered, tmp_path):
    shared = {"operations": "g1.mul", "batch": 4, "source": "Table 1"}
    claims = [
        {"text": "It is twice as fast", "of": "best", "over": "paper", "at_least": 1.9},
        {"text": "It is far faster", "of": "best", "over": "paper", "at_least": 9},
        {"text": "It is *slower*", "of": "paper", "over": "best", "at_least": 1.5},
    ]
    study = study_files.from_keys({"title": "Mine", "claims": [shared | own for own in claims]})
    rendered(study, lambda s, _: {"seconds": [1 if s.variant == "best" else 2] * 10}, "cuda")
    assert (
        "Mine, 3 claims: 1 as claimed; 1 same direction, other size; 1 contradicted. "
        r"Contradicted: “It is \*slower\*”."
    ) in (tmp_path / "report" / "summary.md").read_text()


def test_eta_comes_from_the_study_of_thresholds():
    (study,) = _reference("gaps/fig5")
    (statement,) = summary.of([study], [])["When the GPU wins"]
    assert statement.studies == ("gaps/fig5",)
    assert statement.text.endswith(thresholds.summary(study)[-1])


def test_the_bounds_are_those_of_the_profile_and_of_the_copies():
    profile, sm4 = _reference("gaps/profile", "sm4/table2")
    kernels = profile.cells.operation != "ceiling"
    slower = profile.cells.ops_per_second.mask(kernels, profile.cells.ops_per_second / 1000)
    slow_profile = replace(profile, cells=profile.cells.assign(ops_per_second=slower))
    assert "reach a median of 0% of the ceiling" in _text([slow_profile])
    assert "reach a median of 0%" not in _text([profile])
    assert "is “wait”: a warp waits" in _text([profile])
    assert "PCIe bounds sm4.ecb: end to end, “best”" in _text([sm4])
    assert " blocks of sm4.ecb (" in _text([sm4])
    without_best = replace(sm4, cells=sm4.cells.query("variant != 'best' or operation == 'copy'"))
    assert "PCIe does not bound sm4.ecb: end to end, “li”" in _text([without_best])


def test_a_quick_run_of_a_paper_says_what_it_lacks():
    studies = _reference("gaps/table5", "gaps/table6")
    for study in studies:
        study.runs[0].quick = True
    text = _text(studies, ["gaps/profile"])
    assert "This was a quick run" in text
    assert "could not run gaps/profile" in text
    assert "The claims in gaps/claims were not tested on this machine" in text


def test_studies_are_in_the_order_of_their_papers():
    claims, other = _reference("gaps/claims", "gaps/table5")
    names = ["gaps/table2", "gaps/fig3", "gaps/table4", "gaps/ablation", "xie/table2", "gecc/fig9"]
    names += ["gecc/fig10", "gecc/table5", "guess/fig3", "sm4/fig10", "sm4/table1", "beyond/cpu"]
    studies = [claims, *(replace(other, name=name) for name in [*names, "a", "gaps"])]
    found = sorted([*studies[1::2], *studies[::2]], key=papers.position)
    assert [study.name for study in found] == [study.name for study in studies]


@pytest.mark.parametrize(
    ("names", "printed"), [(None, False), (["xie", "gaps/fig3"], False), (["gaps/fig3"], True)]
)
def test_tables_are_printed_unless_a_whole_paper_is_named(names, printed, monkeypatch):
    asked = []
    monkeypatch.setattr(command.workflow, "reproduce", lambda _, **options: asked.append(options))
    command.reproduce(names)
    assert asked == [{"print_tables": printed}]
