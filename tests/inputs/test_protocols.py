"""Measured batches go through the checks of GAPS, and those checks catch planted faults."""

import pytest

from gapsbench.build import build
from gapsbench.checks.check import items_to_check
from gapsbench.common.errors import JobError
from gapsbench.host import machine
from gapsbench.inputs.record_layout import OK, column
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.value_types import word
from gapsbench.inputs.workload import Workload
from gapsbench.runner.client import Kernel
from gapsbench.studies import study_files
from gapsbench.workflow import pending, planning
from gapsbench.workflow.jobs.time_kernels import measure
from gapsbench.workflow.plan import Plan
from tests.support import BACKENDS, target


@pytest.fixture
def measured(tmp_path):
    def run(operation, workload="default", backend="cpu", variant="best", batch=(2, 12), **keys):
        keys |= {"operations": operation, "variants": variant, "workloads": workload}
        study = study_files.from_keys(keys | {"batch": list(batch), "repetitions": 2})
        plan = Plan.empty(machine.describe(), tmp_path)
        planning.add_study(plan, "study", study, target(backend), quick=False)
        build.run_all(plan.builds.values())
        jobs = (measure(plan, names, print) for names in pending.measure_jobs(plan).values())
        return [cell for job in jobs for _, cells in job for cell in cells]

    return run


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("operation", "workload"),
    [
        *((name, "default") for name in ("sm3.hash", "sm9.sign_setup", "sm9.encrypt")),
        ("sm9.sign", "fixed_key+message_bytes=100"),
        ("sm9.decap", "fixed_key+key_bytes=33+id_bytes=9"),
        ("sm9.decrypt", "cipher=sm4+message_bytes=40"),
        ("sm9.exch_key", "fixed_key"),
    ],
)
def test_other_workloads_pass_their_checks(measured, backend, operation, workload):
    """tests/cli/test_cli.py measures the nine algorithms of Table 2 in the default workload."""
    cells = measured(operation, workload, backend, batch=[3], timing=["kernel", "end_to_end"])
    assert [cell.conditions.timing for cell in cells] == ["kernel", "end_to_end"]
    assert cells[0].result.digest == cells[1].result.digest


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("workload", "hits"), [("default", [0, 0]), ("hit_rate=0.25", [0, 3]), ("warm_cache", [2, 12])]
)
def test_the_workload_sets_the_hit_rate(measured, backend, workload, hits):
    cells = measured("sm9.exch_message", workload, backend, "paper")
    assert [cell.result.cache_hits for cell in cells] == hits


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_timed_table_is_checked_through_a_batch(measured, backend):
    (cell,) = measured("gt.exp_fixed", backend=backend, variant="xie", timing="table")
    assert (cell.batch, cell.result.table_bytes) == (256, 256 * 384)
    assert {0, 255} <= set(cell.result.checked_items)


@pytest.mark.parametrize(
    ("operation", "byte", "message"),
    [
        ("sm9.sign", 31, "its signature does not verify"),
        ("sm9.verify", 4, "its signature does not verify"),
        ("sm9.encap", 80, "the encapsulated and decapsulated keys differ"),
        ("sm9.encap", 0, "sm9.decap refuses it, as the received point"),
        ("sm9.decap", 16, "the encapsulated and decapsulated keys differ"),
        ("sm9.encrypt", 120, "sm9.decrypt refuses it, as the ciphertext's tag"),
        ("sm9.exch_message", 31, "sm9.exch_key refuses it, as the peer's confirmation"),
        ("sm9.exch_key", 80, "the two parties derive different keys"),
        ("sm9.sign_keygen", 5, "of the batch of 12"),
        ("sm9.sign_keygen", 64, "sm9.sign_keygen refuses it, as the kernel gave no answer"),
    ],
)
def test_a_wrong_item_that_the_reference_does_not_sample(
    measured, monkeypatch, operation, byte, message
):
    sampled = items_to_check(SeededInputs(5, operation, Workload()), 12)
    item, honest = min(set(range(12)) - set(sampled)), Kernel.outputs

    def planted(kernel):
        outputs = bytearray(honest(kernel))
        outputs[item * len(outputs) // 12 + byte] ^= 1
        return bytes(outputs)

    monkeypatch.setattr(Kernel, "outputs", planted)
    with pytest.raises(JobError, match=f"wrong output for item {item} .*{message}"):
        measured(operation, variant="paper", batch=[12], seed=5)


@pytest.mark.parametrize("operation", ["sm9.verify", "sm9.decap", "sm9.decrypt", "sm9.exch_key"])
def test_a_kernel_that_accepts_anything(measured, monkeypatch, operation):
    honest = Kernel.__call__
    lie = {"status": column(OK), "valid": column(word(True))}
    monkeypatch.setattr(Kernel, "__call__", lambda k, columns: honest(k, columns) | lie)
    with pytest.raises(JobError, match=r"an altered .* (verifies|is accepted)"):
        measured(operation, variant="paper", batch=[1])
