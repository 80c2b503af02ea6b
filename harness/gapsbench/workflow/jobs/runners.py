"""Starts the runners of a `measure` job, and opens each sweep's kernel in one of them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from gapsbench.checks import known_answers
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.common.number_parsing import AUTO_BATCH
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.shared_runner import SharedRunner
from gapsbench.timing.sweep import Sweep
from gapsbench.workflow.plan import Plan

# An automatic batch of keys has thousands of items, and the round trip of each takes milliseconds.
_MAX_HELPER_THREADS = 8


class Runners(ExitStack):
    """Our sweeps on the GPU share one runner, and each other sweep gets its own."""

    def __init__(self, plan: Plan, sweeps: Sequence[Sweep]) -> None:
        super().__init__()
        self._plan, self._idle = plan, list[tuple[SharedRunner, ExitStack]]()
        self._sharing = [sweep for sweep in sweeps if self._shares(sweep)]
        self._input_caches: dict[SeededInputs, InputCache] = {}
        self.callback(self._close_idle)

    @contextmanager
    def load(self, sweep: Sweep) -> Iterator[LoadedKernel]:
        plan, shares = self._plan, self._shares(sweep)
        program, unit = plan.builds[sweep.runner].path, self._unit(sweep)
        if plan.has_users_code(sweep):
            answers = known_answers.edge_case_answers(sweep.operation)
            known_answers.require_of_users_code(program, unit, sweep.operation, answers)
        if shares and sweep.conditions.interleaved:
            yield self._load_beside_others(sweep)
            return
        with ExitStack() as stack:  # A failure ends the runner.
            if shares and self._idle:
                runner, cleanup = self._idle.pop()
                stack.push(cleanup)
            else:
                runner = stack.enter_context(self._start(sweep))
            with runner.load(unit, sweep.conditions) as loaded:
                yield loaded
            if shares:
                self._idle.append((runner, stack.pop_all()))

    def _shares(self, sweep: Sweep) -> bool:
        """A user's code gets a process of its own, in which it can harm no other sweep."""
        return sweep.backend == "cuda" and not self._plan.has_users_code(sweep)

    def _unit(self, sweep: Sweep) -> Path:
        return self._plan.builds[sweep.unit].path

    def _start(self, sweep: Sweep) -> SharedRunner:
        plan = self._plan
        alike = (other for other in plan.sweeps.values() if other.operation == sweep.operation)
        budget = max((seconds for other in alike for seconds in other.budgets.values()), default=0)
        units = [*map(self._unit, self._sharing if self._shares(sweep) else [sweep])]
        threads = min(plan.machine.cores, _MAX_HELPER_THREADS) if AUTO_BATCH in sweep.budgets else 1
        program = plan.builds[sweep.runner].path
        return SharedRunner(program, units, plan.helpers(sweep), sweep.inputs, budget, threads)

    @cached_property
    def _common_session(self) -> Session:
        """The runner in which all interleaved sweeps stay open, so that they need one context."""
        plan, sweeps = self._plan, self._sharing
        helpers = [unit for sweep in sweeps for unit in plan.helpers(sweep).values()]
        program, units = plan.builds[sweeps[0].runner].path, [*map(self._unit, sweeps), *helpers]
        budget = max(seconds for sweep in sweeps for seconds in sweep.budgets.values())
        return self.enter_context(Session(program, units, budget=budget))

    def _load_beside_others(self, sweep: Sweep) -> LoadedKernel:
        session = self._common_session
        new = InputCache(sweep.inputs, Helpers(session, self._plan.helpers(sweep)))
        input_cache = self._input_caches.setdefault(sweep.inputs, new)
        return LoadedKernel(session, self._unit(sweep), sweep.conditions, input_cache)

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()
