"""Carries out a request from its plan to its printed summary."""

import shutil

from gapsbench.common import paths
from gapsbench.common.progress import console
from gapsbench.host import machine, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.workflow import pending, snakemake_driver
from gapsbench.workflow.cluster import Node
from gapsbench.workflow.plan import Plan
from gapsbench.workflow.request import Request, add_studies, choose_target, make_plan

# The files among the logs in which the job `report` leaves what the run is to print.
PRINTED_TABLES, PRINTED_SUMMARY = "tables.md", "summary.txt"


def _measured_node(request: Request) -> Node:
    """This host; or on a cluster, the kind of node that a first job finds."""
    if not request.cluster_profile:
        return Node.of_this_process()
    backend = "cpu" if request.backend == "cpu" else "cuda"
    toolchain.require_build_tools(backend)  # A missing compiler is named before a wait in a queue.
    plan = Plan.empty(machine.describe(), request.out)
    plan.scratch_folder = ".detected"
    snakemake_driver.lock_folder(plan)
    snakemake_driver.run(
        plan, ["detect", "--config", f"backend={backend}"], request.cluster_profile
    )
    node = Node.model_validate_json(plan.node_description.read_bytes())
    shutil.rmtree(plan.folder, ignore_errors=True)
    return node.usable()


def build(request: Request) -> None:
    """Compiles all that a run needs. If the request names the architecture, no GPU is needed."""
    if architecture := request.architecture:
        toolchain.require_build_tools("cuda")
        toolchain.require_architectures([architecture])
        measured, target = machine.with_planned_gpu(architecture), Target.cuda(architecture)
        has_ifma = None
    else:
        node = _measured_node(request)
        measured, (target, fallback) = node.machine, choose_target(request, node)
        has_ifma = node.has_ifma
        if fallback:
            console.print(f"{fallback}: building the CPU back end.")
    plan = Plan.empty(measured, request.out)
    plan.scratch_folder, plan.has_ifma = ".built", has_ifma
    add_studies(plan, request, target, {name: name for name in request.studies})
    if pending.builds(plan):
        snakemake_driver.lock_folder(plan)
        snakemake_driver.run(plan, ["all_builds"], request.cluster_profile)
        shutil.rmtree(plan.folder, ignore_errors=True)


def reproduce(request: Request, print_tables: bool = True) -> Plan:
    """Builds, checks and measures what is missing, and prints the studies' tables and summary."""
    if request.cluster_profile and request.architecture:
        build(request)  # The builds need not wait for a GPU node.
    plan = make_plan(request, _measured_node(request))
    for line in plan.notices:
        console.print(line)
    snakemake_driver.lock_folder(plan)
    pending.renew_ceilings(plan)
    if plan.untimed:
        snakemake_driver.run(plan, ["all"], request.cluster_profile)
        shutil.rmtree(plan.folder, ignore_errors=True)
        console.print("Every output that was checked is right. No result or table was changed.")
        return plan
    work = (pending.builds, pending.measure_jobs, pending.inspections, pending.profiles)
    if not any(missing(plan) for missing in work):
        console.print("Everything is up to date: nothing to build or measure.")
    snakemake_driver.run(plan, ["all", "--forcerun", "table"], request.cluster_profile)
    if print_tables:
        print((plan.logs / PRINTED_TABLES).read_text(encoding="utf-8"))
    print((plan.logs / PRINTED_SUMMARY).read_text(encoding="utf-8"), flush=True)
    console.print(f"Results: {plan.results.path}\nTables and figures: {plan.figures}")
    console.print(f"Report: {plan.figures / paths.REPORT}")
    return plan
