"""Tests `tune` from its command line. The one gain that it must find is planted, and fiftyfold."""

import pytest
import yaml

from gapsbench.cli import tune as tune_command
from gapsbench.tune.hill_climb import HillClimb
from gapsbench.tune.tuning import Tuning
from tests.checkout import Checkout
from tests.support import BACKENDS, gapsbench

CHAINS = "kernels/gapsbench/operations/chains.hpp"
PRODUCT = "x = x * y;"
NARROW = ("--op", "fq.mul", "--switch", "inline", "--batch", "4")


@pytest.mark.parametrize("backend", BACKENDS)
def test_tune_keeps_a_gain_and_refuses_a_wrong_variant(tmp_path, backend):
    checkout = Checkout(tmp_path, backend)
    planted = """
        if constexpr (F::Config::inline_ == Inline::fq) {
          for (int i = 0; i < 100; ++i) x = x * F::one();
        }
        if constexpr (F::Config::inline_ != Inline::fq2) x = x * y;"""
    checkout.edit(CHAINS, PRODUCT, planted)
    result = checkout.run("tune", "paper", *NARROW, "--backend", backend, cwd=tmp_path)
    assert result.returncode == 1
    assert "paper+inline=fq2: its outputs for fq.mul differ" in result.stderr
    preset = yaml.safe_load((tmp_path / "presets" / "tuned.yaml").read_text())
    assert preset["base"] == "paper"
    assert preset["rules"] == [
        {"families": ["field"], "backends": [backend], "curves": ["sm9"], "set": {"inline": "add"}}
    ]

    study = checkout.study(variants="tuned", batch=2)
    result = checkout.run("reproduce", study, "--backend", backend, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "| tuned" in result.stdout


def test_when_the_time_is_up_the_preset_is_the_start(tmp_path):
    options = [*NARROW, "--seconds", "1e-9", "--name", "Mine"]
    result = gapsbench("tune", "best+unroll=loops", *options, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "The time ran out in field" in result.stdout
    preset = yaml.safe_load((tmp_path / "presets" / "mine.yaml").read_text())
    assert (preset["base"], preset["rules"]) == ("best", [{"set": {"unroll": "loops"}}])


def test_tune_does_not_undo_hardened_or_a_preset_on_top_of_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "presets").mkdir()
    (tmp_path / "presets" / "mine.yaml").write_text("base: hardened")
    varied = []

    def step(search, _race, _width):
        varied.extend(search.switches)
        search.finished = True

    monkeypatch.setattr(HillClimb, "step", step)
    tune_command.tune("mine", op=["g1.mul"], backend="cpu")
    assert varied == ["inline"]


@pytest.mark.parametrize("theirs", ["tuned.yaml", "Tuned.yml"])
def test_a_preset_saved_during_the_search_is_kept_and_so_is_the_result(
    tmp_path, monkeypatch, capsys, theirs
):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "presets" / theirs
    monkeypatch.setattr(Tuning, "run", lambda _: file.write_text("base: xie"))
    tune_command.tune("paper", op=["fq.mul"], backend="cpu", timing="End to end", seconds="2 min")
    assert file.read_text() == "base: xie"
    assert yaml.safe_load(file.with_name("tuned_2.yaml").read_text())["base"] == "paper"
    assert "tuned_2 is now a variant" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--name", "best"], "a preset of gapsbench itself"),
        (["--name", "../up"], "no name for a preset"),
        (["--name", "earlier"], "earlier.yaml exists"),
        (["--seconds", "0"], "is not a time above 0"),
        (["--batch", "16,384"], "may separate thousands or items"),
        (["best@HEAD"], "only `compare` takes"),
        (["--op", "g1.mul", "--switch", "miller"], "miller does not change the kernel time"),
        (["--switch", "transfer"], "transfer does not change the kernel time"),
        (["--switch", "wraps"], "Did you mean 'warps'?"),
    ],
)
def test_bad_input_is_refused_before_anything_is_built(tmp_path, options, message):
    (tmp_path / "presets").mkdir()
    (tmp_path / "presets" / "earlier.yaml").write_text("base: paper")
    cache = {"GAPSBENCH_CACHE": str(tmp_path / "cache")}
    result = gapsbench("tune", *options, env=cache, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert [path.name for path in tmp_path.glob("**/*.*")] == ["earlier.yaml"]
