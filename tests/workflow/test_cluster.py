"""Runs on other nodes, and on hosts with several cards."""

import os
import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError, JobError
from gapsbench.host import machine
from gapsbench.host.toolchain import Target
from gapsbench.runner.client import Session
from gapsbench.studies import study_files
from gapsbench.workflow import cluster
from gapsbench.workflow.request import Request, make_plan
from tests import mocks, slurm
from tests.support import needs_nvcc, target


@pytest.fixture
def queue():
    if os.geteuid() or not all(map(shutil.which, slurm.PROGRAMS)):
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client and munge")
    if not find_spec("snakemake_executor_plugin_slurm"):
        pytest.skip("needs the extra `slurm`")
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, slurm.cluster(Path(folder)) as env:
        yield env | {"GAPSBENCH_CPU_PARTITION": "compilers", "GAPSBENCH_GPU_PARTITION": "cards"}


def _places(env):
    """Each job's rule, partition, and whether it had the node to itself."""
    return [
        (job["Comment"].split("_")[1], job["Partition"], job["OverSubscribe"] == "NO")
        for job in slurm.jobs(env)
    ]


@pytest.mark.slurm
def test_builds_share_cpu_nodes_and_timed_jobs_have_theirs_alone(checkout, queue):
    result = checkout.reproduce("--profile", "slurm", env=queue, variants="[paper, original]")
    assert result.returncode == 0, result.stderr
    assert "] measured fq.mul (original) on cpu" in result.stderr
    assert len(checkout.rows()) == 4
    wanted = [("detect", "cards", True), ("build", "compilers", False), ("measure", "cards", True)]
    assert _places(queue) == wanted
    assert int(slurm.jobs(queue)[-1]["CPUs/Task"]) == len(os.sched_getaffinity(0))


@pytest.mark.slurm
@needs_nvcc
@pytest.mark.parametrize(
    ("options", "wanted"),
    [([], [True, False, False, True]), (["--arch", "sm_86"], [False, False, True, True])],
    ids=["detected", "given"],
)
def test_cpu_nodes_build_for_the_card_and_a_failure_on_its_node_is_named(
    options, wanted, checkout, queue, tmp_path
):
    """Only jobs that were given a card see the mock, and no kernel can run on it."""
    srun = Path(shutil.which("srun", path=queue["PATH"]))
    card = f"LD_LIBRARY_PATH={mocks.driver(tmp_path)['LD_LIBRARY_PATH']} MOCK_SM=86"
    given = f'\ncase "$*" in *--gpus=1*) export {card};; esac\n'
    srun.write_text(srun.read_text().replace("\n", given, 1))
    checkout.backend = "auto"
    result = checkout.reproduce("--profile", "slurm", *options, env=queue)
    assert checkout.results.name.startswith("mock-86_")
    (log,) = checkout.cache.glob("field-cuda-*/*/build.log")
    assert "sm_86" in log.read_text()
    assert result.returncode == 1
    assert "failed: fq.mul (paper) on cuda: the runner" in result.stderr
    cards = ["gpu:1" in job.get("TresPerJob", "") for job in slurm.jobs(queue)]
    assert cards == wanted


@pytest.mark.parametrize(("visible", "seen"), [(None, "0"), ("3,1", "3"), ("GPU-a,GPU-b", "GPU-a")])
def test_a_runner_sees_one_card(monkeypatch, tmp_path, visible, seen):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    if visible:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    launcher = ["sh", "-c", 'read request; echo ok "$CUDA_VISIBLE_DEVICES"']
    with Session(build.runner(target("cpu")).path, [], launcher) as session:
        assert session.request("which") == [seen]


def test_a_timed_job_refuses_another_machine_than_the_planned():
    here = machine.describe()
    other_card = here.model_copy(update={"name": "another-card"})
    setups = cluster.Node.of_this_process().setups
    cluster.require_planned(other_card, setups, needs_gpu=False)
    with pytest.raises(JobError, match=f"planned for another-card, but runs on {here.name}"):
        cluster.require_planned(other_card, setups, needs_gpu=True)
    with pytest.raises(JobError, match="nodes of one kind"):
        cluster.require_planned(here.model_copy(update={"cpu": "another"}), setups, needs_gpu=False)


def test_nothing_is_compiled_for_a_node_with_other_instructions():
    with pytest.raises(InputError, match="would be measured is riscv64"):
        cluster.Node(machine=machine.describe(), setups={}, instructions="riscv64").usable()


@pytest.mark.parametrize("has_ifma", [False, True])
def test_units_are_planned_for_the_ifma_of_the_measured_node(has_ifma, tmp_path):
    node = cluster.Node.of_this_process().model_copy(update={"has_ifma": has_ifma})
    study = study_files.from_keys({"operations": "g1.mul", "variants": "best", "batch": 8})
    plan = make_plan(Request(studies={"mine": study}, backend="cpu", out=tmp_path), node)
    with_ifma = [b.label for b in plan.builds.values() if "avx512ifma" in b.target.extensions]
    assert with_ifma == (["g1 (best, cpu)"] if has_ifma else [])


def test_a_job_refuses_a_unit_whose_instructions_its_node_lacks(monkeypatch):
    cpu = Target.cpu(with_ifma=True)
    monkeypatch.setattr(machine, "has_extensions", lambda name: name != "avx512ifma")
    cluster.require_instructions([build.runner(cpu), build.unit("g1.mul", Variant("paper"), cpu)])
    with pytest.raises(JobError, match=r"g1 \(best, cpu\) is compiled for avx512ifma, which"):
        cluster.require_instructions([build.unit("g1.mul", Variant("best"), cpu)])


def test_a_node_has_the_cores_that_its_job_was_allotted(monkeypatch):
    monkeypatch.setenv("SLURM_JOB_CPUS_PER_NODE", "72(x1)")
    assert cluster.Node.of_this_job().machine.cores == 72


@needs_nvcc
@pytest.mark.exhaustive
def test_with_the_architecture_given_a_build_needs_no_gpu(checkout):
    checkout.backend = "auto"
    ready = [build.runner(target("cuda"))]
    build.run_all(ready)
    shutil.copytree(ready[0].path.parent, checkout.cache / ready[0].cache_entry)
    options = ["--build-only", "--arch", f"sm_{target('cuda').architecture}"]
    result = checkout.reproduce(*options, env={"CUDA_VISIBLE_DEVICES": ""})
    assert result.returncode == 0, result.stderr
    assert result.stderr.startswith("[1/1] built field (paper, cuda)")
    assert not list((checkout.out / "results").iterdir())
