"""Tests the energy of a batch: on a model of NVML's counter, and on a GPU."""

from types import SimpleNamespace

import pytest

from gapsbench.host.clocks import Clocks
from gapsbench.timing import energy
from tests.support import needs_gpu
from tests.user_code.support import faulty_sum, judged

WATTS = 400


@pytest.mark.parametrize("phase", [0, 0.033, 0.099])
def test_the_power_does_not_depend_on_where_the_counters_steps_fall(phase, monkeypatch):
    clock = SimpleNamespace(now=phase)
    clock.monotonic = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(energy, "time", clock)
    watts = energy.mean_watts(lambda: WATTS * (clock.now // 0.1) * 0.1, seconds=1.3)
    assert watts == pytest.approx(WATTS, rel=0.005)
    with pytest.raises(energy.NoEnergyError, match="does not move"):
        energy.mean_watts(lambda: 7, seconds=1.3)


def test_a_batch_gets_its_share_of_the_energy_unless_the_card_idles(monkeypatch):
    monkeypatch.setattr(Clocks, "joules", lambda _: 0)
    monkeypatch.setattr(energy, "mean_watts", lambda *_: WATTS)

    def kernel(timed_seconds):
        repeats = 50, 2.0, timed_seconds
        return SimpleNamespace(start_repeats=int, repeat=lambda _: repeats, run=int)

    assert energy.joules_per_batch(kernel(1.98), "cuda") == WATTS * 2 / 50
    with pytest.raises(energy.NoEnergyError, match="busy for only 60%"):
        energy.joules_per_batch(kernel(1.2), "cuda")


def test_the_runner_repeats_both_kinds_of_kernel_and_their_outputs_stay_right(monkeypatch):
    monkeypatch.setattr(energy, "why_no_counter", lambda _: None)
    monkeypatch.setattr(energy, "mean_watts", lambda *_: WATTS)
    for name in ("_SETTLING_SECONDS", "_WINDOW_SECONDS", "_LEAST_BUSY_SHARE"):
        monkeypatch.setattr(energy, name, 0)
    (outcome,), table = judged("paper", faulty_sum("cpu"), energy=True)
    assert outcome.joules_per_op.keys() == {"a", "b"} and min(map(min, outcome.joules)) > 0
    assert "B (J/op)" in table.lines()[0]


def test_without_a_counter_the_table_says_so():
    (outcome,), table = judged("paper", "paper", "fq.add", energy=True)
    assert outcome.rates and outcome.joules is None
    assert any("has no energy: only a GPU" in note for note in table.notes)


@needs_gpu
@pytest.mark.alone_on_card
def test_the_power_on_cuda_is_within_the_cards_limit():
    if why := energy.why_no_counter("cuda"):
        pytest.skip(why)
    (outcome,), _ = judged("paper", "best", "g1.mul", backend="cuda", batch="2^18", energy=True)
    assert outcome.no_energy is None
    watts = outcome.joules_per_op["a"] * outcome.rates[0]
    assert 5 < watts < 1.2 * Clocks("cuda").card_settings().get("power_watts", 2000)
