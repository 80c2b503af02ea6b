"""Tests the view `bandwidth` on made-up rates."""

import pytest

from gapsbench.common.errors import InputError
from gapsbench.results.findings import COPY
from gapsbench.results.schema import Machine
from gapsbench.studies import study_files
from gapsbench.workflow import pending, planning
from gapsbench.workflow.plan import Plan
from tests.analysis.conftest import CARD
from tests.support import target

GBIT = {"li": 100, "best": 270, COPY: 300}
ON_A_CORE = {"li": 0.5, "best": 2, "": 1}


def _times(sweep, batch):
    rates = GBIT if sweep.backend == "cuda" else ON_A_CORE
    bits = 8 * batch * sweep.inputs.workload.payload_bytes(sweep.operation)
    return {"seconds": [bits / 1e9 / rates[COPY if sweep.operation == COPY else sweep.variant]]}


def _numbers(row, *keys):
    return [float(row[key]) for key in keys]


def test_a_rate_stands_beside_the_cpus_the_copy_and_the_paper(rendered, tmp_path):
    (study,) = study_files.resolve(["sm4/table1"]).values()
    rows = rendered(study.model_copy(update={"libraries": ["openssl"]}), _times, "cuda")
    on_gpu = {(r["variant"], r["size"]): r for r in rows if r["backend"] == "cuda"}
    assert len(on_gpu) == 8
    keys = "gbit", "gain", "over_cpu", "over_openssl", "copy_gbit", "copy_percent"
    assert _numbers(on_gpu["li", "1 MB"], *keys) == pytest.approx([100, 1, 200, 100, 300, 100 / 3])
    assert _numbers(on_gpu["best", "32 KB"], *keys) == pytest.approx([270, 2.7, 540, 270, 300, 90])
    assert on_gpu["li", "1 MB"]["published_speedup"] == "78.94"
    assert not on_gpu["best", "1 MB"]["published_speedup"]
    assert {path.name for path in tmp_path.glob("s_*.png")} == {"s_rate.png", "s_speedup.png"}


def test_a_hash_is_sized_by_its_message_and_has_no_copy(rendered):
    (study,) = study_files.resolve(["sm4/sm3"]).values()
    rows = rendered(study.model_copy(update={"libraries": []}), _times, "cuda")
    kernel = [row for row in rows if row["timing"] == "kernel"]
    assert [row["size"] for row in kernel] == ["16 B", "64 B", "256 B", "1 KB", "4 KB"]
    for row in kernel:
        assert _numbers(row, "gbit", "over_cpu") == pytest.approx([270, 135])
    assert not any(row["copy_gbit"] for row in rows)


def test_a_cpu_that_skipped_a_size_is_compared_at_its_largest(rendered, study_file):
    def times(sweep, batch):
        return None if (sweep.backend, batch) == ("cpu", 64) else _times(sweep, batch)

    text = "operations: sm4.ecb\nvariants: li\nview: bandwidth\nwith_cpu: true\nbatch: [8, 64]"
    rows = rendered(study_files.load(study_file(text)), times, "cuda")
    assert [float(r["over_cpu"]) for r in rows if r["backend"] == "cuda"] == pytest.approx(
        [200] * 2
    )


def test_only_work_that_sends_what_it_receives_is_set_against_the_copy(rendered, study_file):
    study = study_file(
        "operations: [sm4.ecb, sm3.hash]\nvariants: best\nview: bandwidth\ntiming: end_to_end\n"
        "workloads: [default, key_per_block+message_bytes=16]\nbatch: 64"
    )
    rows = rendered(study_files.load(study), _times, "cuda")
    assert [row["size"] for row in rows] == ["1 KB", "1 KB", "2 KB", "1 KB"]
    assert [bool(row["copy_gbit"]) for row in rows] == [True, False, False, False]


@pytest.mark.parametrize(("missing", "renewed"), [("end_to_end", 3), ("kernel", 0)])
def test_the_copies_and_the_rates_set_against_them_are_measured_in_one_run(
    missing, renewed, tmp_path, monkeypatch
):
    (study,) = study_files.resolve(["sm4/table2"]).values()
    plan = Plan.empty(Machine(name="m", cpu="Chip", cores=1, gpu=CARD), tmp_path)
    planning.add_study(
        plan, "s", study, target("cpu").model_copy(update={"backend": "cuda"}), False
    )
    one = next(name for name, sweep in plan.sweeps.items() if sweep.conditions.timing == missing)
    monkeypatch.setattr(pending, "sweeps", lambda _: [one])
    pending.renew_ceilings(plan)
    timings = [sweep.conditions.timing for sweep in plan.sweeps.values() if sweep.only_run_id]
    assert timings == ["end_to_end"] * renewed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("operations: pairing\nview: bandwidth", "needs operations on a message or on blocks"),
        ("operations: sm4.ecb\ntiming: table", "sm4.ecb has no table to time"),
        ("operations: sm4.ctr\nworkloads: key_per_block", "key_per_block changes none"),
    ],
)
def test_what_has_no_such_rate_is_refused(text, cause, study_file):
    with pytest.raises(InputError, match=cause):
        study_files.load(study_file(text))
