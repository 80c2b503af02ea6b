"""Presents a plan to the Snakefile: each rule's folders and inputs, and what is outdated."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.workflow import pending, snakemake_driver
from gapsbench.workflow.plan import PLAN_VARIABLE, Plan
from gapsbench.workflow.request import Request, make_plan


class Wildcards(Protocol):
    name: str
    study: str


def _as_target(folder: Path, link: str) -> Path:
    """A folder as a user would type it in a target, or the link to it that `reproduce` made."""
    if Path(link).resolve() == folder.resolve():
        return Path(link)
    if folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    if "{" in str(folder):
        raise InputError(f"Snakemake reads the braces in {folder} as a wildcard. Use `reproduce`.")
    return folder


class Graph:
    """The methods that take wildcards are the rules' input functions."""

    def __init__(self, workflow: Any) -> None:  # noqa: ANN401
        self._workflow = workflow
        # A plan is stored already if `reproduce` started Snakemake, and on a cluster's node.
        self._request = None
        if PLAN_VARIABLE in os.environ:
            plan = Plan.of_this_run()
        else:
            typed = workflow.config_settings.config_args
            self._request = Request.from_config(workflow.config, typed)
            plan = make_plan(self._request)
        self._whole_plan = plan
        self._out = _as_target(plan.out, snakemake_driver.OUT_LINK)
        self.cache = _as_target(paths.cache(), snakemake_driver.CACHE_LINK)
        self.results, self.figures = self._file(plan.results.path), self._file(plan.figures)
        self.logs, self.node_description = self._file(plan.logs), self._file(plan.node_description)
        self.report = self._file(plan.figures / paths.REPORT)
        self.cores, self.gpus = plan.machine.cores, int(plan.uses_gpu())
        settings = (f"{name}={value}" for name, value in snakemake_driver.environment(plan).items())
        python = [sys.executable, "-P", "-m", "gapsbench.workflow.jobs"]
        self.job_command = shlex.join(["env", *settings, *python])

    def start(self) -> None:
        """Locks the results' folder and stores the plan, unless `reproduce` has done so."""
        if self._workflow.local_exec:
            # The limiter polls once a second for each job that has run, also during a timing.
            self._workflow.scheduler.job_rate_limiter = None
        if self._request:
            for line in self._plan.notices:
                print(line, file=sys.stderr)
            snakemake_driver.lock_folder(self._plan)
            self._plan.write()
            os.environ.update(snakemake_driver.environment(self._plan))  # For a cluster's nodes.

    def finish(self) -> None:
        if self._request:
            shutil.rmtree(self._plan.work)

    def final_files(self, _: Wildcards) -> list[str]:
        plan = self._plan
        return self._manifests("measure", plan.measure_jobs) if plan.untimed else [self.report]

    def all_builds(self, _: Wildcards) -> list[str]:
        return self._products(self._plan.builds)

    def runner_of_adapter(self, job: Wildcards) -> list[str]:
        return self._products([self._plan.runner_of(job.name)])

    def builds_to_measure(self, job: Wildcards) -> list[str]:
        sweeps = (self._plan.sweeps[name] for name in self._plan.measure_jobs[job.name])
        needed = (n for s in sweeps for n in (s.runner, *s.timed_builds, *s.helpers.values()))
        return self._products([*needed, self._plan.fold_build])

    def builds_to_inspect(self, job: Wildcards) -> list[str]:
        return self._products(build.name for build in self._plan.inspections[job.study].builds())

    def measurement_to_profile(self, job: Wildcards) -> list[str]:
        return self._manifests("measure", [self._plan.measure_job_of(job.name)])

    def results_of_study(self, job: Wildcards) -> list[str]:
        plan = self._plan
        if job.study not in plan.study_names:
            raise InputError(f"{job.study} is not among the studies of `--config studies=...`.")
        sweeps = [row.sweep for part in plan.parts_of(job.study) for row in part.rows if row.sweep]
        files = self._manifests("measure", map(plan.measure_job_of, sweeps))
        files += self._manifests("profile", pending.profile_jobs(plan, job.study))
        if job.study in plan.inspections:
            files.append(self._file(plan.results.inspection_path(job.study)))
        return files

    def all_tables(self, _: Wildcards) -> list[str]:
        return [self._table(study) for study in self._plan.study_names]

    @cached_property
    def _plan(self) -> Plan:
        """The plan, narrowed to Snakemake's targets, which are unknown until it builds its DAG.

        On first use, this also tells Snakemake which files are outdated.
        """
        plan, dag = self._whole_plan, self._workflow.dag
        if self._workflow.remote_exec:
            return plan  # A cluster's node runs the one job that it was sent.
        if self._request:
            if studies := self._studies_asked_for():
                plan = make_plan(self._request, only=studies)
            self._renew_forced(plan)
            pending.renew_ceilings(plan)
        # Snakemake goes by file times, and cannot know that a stored time is of other code.
        dag.forcefiles.update(self._outdated_files(plan))
        return plan

    def _studies_asked_for(self) -> set[str] | None:
        """The studies whose tables are the only targets. Other studies are then not measured."""
        dag, names = self._workflow.dag, self._whole_plan.study_names
        stems = {os.path.splitext(target)[0] for target in dag.targetfiles}
        studies = {name for name in names if f"{self.figures}/{name}" in stems}
        return studies if len(studies) == len(stems) and not dag.targetrules else None

    def _renew_forced(self, plan: Plan) -> None:
        """Makes the jobs that `--forcerun` names do all their work again."""
        dag = self._workflow.dag
        rules = {rule.name for rule in dag.forcerules}
        for job, sweeps in plan.measure_jobs.items():
            if "measure" in rules or self._file(plan.manifest("measure", job)) in dag.forcefiles:
                plan.renew(sweeps)
        for job in pending.profile_jobs(plan):
            if "profile" in rules or self._file(plan.manifest("profile", job)) in dag.forcefiles:
                plan.renewed_profiles.add(job)
        for name in plan.builds:
            if "build" in rules or self._product(plan, name) in dag.forcefiles:
                plan.renewed_builds.add(name)

    def _outdated_files(self, plan: Plan) -> list[str]:
        files = [plan.manifest("measure", job) for job in pending.measure_jobs(plan)]
        files += [plan.manifest("profile", job) for job in pending.profiles(plan)]
        files += map(plan.results.inspection_path, pending.inspections(plan))
        products = [self._product(plan, name) for name in pending.builds(plan)]
        return [*products, *map(self._file, files), *map(self._table, pending.tables(plan))]

    def _file(self, path: Path) -> str:
        return str(self._out / path.relative_to(self._whole_plan.out))

    def _table(self, study: str) -> str:
        return f"{self.figures}/{study}.md"

    def _manifests(self, rule: str, jobs: Iterable[str]) -> list[str]:
        return [self._file(self._plan.manifest(rule, job)) for job in dict.fromkeys(jobs)]

    def _products(self, builds: Iterable[str]) -> list[str]:
        return [self._product(self._plan, name) for name in dict.fromkeys(builds)]

    def _product(self, plan: Plan, name: str) -> str:
        """An adapter may fail to build, so the jobs wait for its report instead."""
        path = plan.adapters[name].report_path if name in plan.adapters else plan.builds[name].path
        return str(self.cache / path.relative_to(paths.cache()))
