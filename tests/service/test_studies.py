"""Tests the studies that put a server under load."""

import signal
import statistics

import pytest

from gapsbench.common.errors import InputError, WrongOutputError
from gapsbench.service.load_generator import LateServerError
from gapsbench.studies import study_files
from tests.baselines.support import reproduce
from tests.service.servers import ONE_CONNECTION, served
from tests.support import ROOT


def test_a_study_starts_its_own_server_and_stores_each_load(study_file, tmp_path):
    study = study_file(
        "operations: ecdsa_p256.sign\nvariants: best\nrepetitions: 2\nservice:\n"
        "  - {connections: [1, 3], packing: 4, policy: [gpu, paper]}\n"
        "  - {connections: 2, rate: [200, 400], burst: 4, zipf: 1}\n"
    )
    _, rows, folder = reproduce(study, tmp_path)
    assert {row["timing"] for row in rows} == {"service"}
    assert len({row["load"] for row in rows}) == len(rows) == 4
    assert all(0 < float(row["median_seconds"]) <= float(row["p99_seconds"]) for row in rows)
    (series,) = folder.all_series("ecdsa_p256.sign").values()
    planned = {cell.conditions.load.rate: cell.result.served.planned for cell in series.cells}
    assert 100 < planned[400] < 300  # The arrivals are seeded, so a slow host plans as many.
    assert {path.name for path in tmp_path.glob("paper_figs/*/mine_*.png")} == {
        "mine_connections.png",
        "mine_rate.png",
    }
    assert reproduce(study, tmp_path)[1] == rows


@pytest.mark.exhaustive
def test_closed_loops_take_turns_and_the_cache_is_counted(study_file, tmp_path):
    study = study_file(
        "operations: sm9.encap\nvariants: [paper, paper+id_cache=off]\nrepetitions: 3\n"
        "service: {rate: [0, 20], zipf: 10, seconds: 1.5}\n"
    )
    _, rows, folder = reproduce(study, tmp_path)
    cells = [cell for series in folder.all_series("sm9.encap").values() for cell in series.cells]
    turns = sorted((cell.conditions.load.rate, cell.result.served.in_turns) for cell in cells)
    assert turns == [(0, True), (0, True), (20, False), (20, False)]
    assert {len(cell.result.served.rates) for cell in cells} == {3}
    for row in rows:  # Nearly all requests name the first identity.
        hits = row["cache_hit_rate"]
        assert hits == "" if "id_cache=off" in row["variant"] else 0.5 < float(hits) <= 1


def test_a_server_that_is_late_for_its_turn_is_named():
    with served("sm9.sign_keygen", 1, 1) as (generator, servers):
        servers[1].process.send_signal(signal.SIGSTOP)
        with pytest.raises(LateServerError) as late:
            generator.run([one.port for one in servers], ONE_CONNECTION, 4)
    assert late.value.index == 1


@pytest.mark.parametrize(
    ("name", "cause"), [("sm9.sign_keygen", "is wrong"), ("sm9.sign", "does not verify")]
)
def test_a_server_with_another_master_key_is_found_out(name, cause):
    with served(name, 1, 2) as (generator, servers), pytest.raises(WrongOutputError, match=cause):
        generator.run([one.port for one in servers], ONE_CONNECTION, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("operations: pairing\nservice: {}", "unknown operation of the service"),
        ("operations: sm9.sign\nservice: {policy: fast}", "unknown policy"),
        ("operations: sm9.sign\nservice: {packing: 2^17}", "at most 65,536 items"),
        ("operations: sm9.sign\nservice: {burst: 4}", "`burst:` needs a `rate:`"),
        ("operations: sm9.sign\nservice: {}\nbatch: 4", "does not go with `batch:`"),
        ("operations: sm9.sign\nservice: {}\nworkloads: fixed_key", "no workload fixed_key"),
        ("operations: sm9.sign\nservice: {together: true}", "more operations than sm9.sign"),
        (
            "operations: [sm9.sign, sm9.verify]\nservice: {together: true, connections: 20000}",
            "32,768 in all",
        ),
        ("operations: sm9.sign\nview: service", "the view service needs `service:`"),
        ("operations: sm9.sign\ntiming: service", "unknown timing"),
    ],
)
def test_an_impossible_load_is_refused(text, cause, study_file):
    with pytest.raises(InputError, match=cause):
        study_files.load(study_file(text))


def test_a_closed_loop_spreads_a_frame_over_its_windows_and_counts_it_once():
    """The windows are shorter than a frame's time on any CPU."""
    load = ONE_CONNECTION.model_copy(update={"packing": 256, "seconds": 0.1})
    with served("sm9.sign", 1) as (generator, (running,)):
        (outcome,) = generator.run([running.port], load, 100)
    assert statistics.median(outcome.rates) > 0
    assert sum(outcome.rates) * 0.001 / 256 == pytest.approx(outcome.planned, abs=1)


@pytest.mark.parametrize("name", ["fig3", "fig4"])
def test_the_preset_guess_is_served_under_each_load_that_its_paper_reports(name):
    study = study_files.load(ROOT / "configs" / "guess" / f"{name}.yaml")
    loads = [row.load for row in study.rows() if str(row.variant) == "guess"]
    published = {(row.batch, row.connections) for row in study.published.rows}
    assert published and published <= {(load.packing, load.connections) for load in loads}
