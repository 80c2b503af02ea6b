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
        self._sweeps = sweeps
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
        elif sweep.conditions.interleaved and (input_cache := self._common_inputs(sweep.inputs)):
            with ExitStack() as stack:
                session = self._common_session
                if not shares:
                    session = stack.enter_context(Session(program, [unit], budget=self._budget))
                yield LoadedKernel(session, unit, sweep.conditions, input_cache)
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

    @cached_property
    def _budget(self) -> float:
        """The largest budget of these operations, which decides when a runner counts as hung."""
        operations = {sweep.operation for sweep in self._sweeps}
        alike = (other for other in self._plan.sweeps.values() if other.operation in operations)
        return max((seconds for other in alike for seconds in other.budgets.values()), default=0)

    def _start(self, sweep: Sweep) -> SharedRunner:
        plan = self._plan
        units = [*map(self._unit, self._sharing if self._shares(sweep) else [sweep])]
        threads = min(plan.machine.cores, _MAX_HELPER_THREADS) if AUTO_BATCH in sweep.budgets else 1
        program, helpers = plan.builds[sweep.runner].path, plan.helpers(sweep)
        return SharedRunner(program, units, helpers, sweep.inputs, self._budget, threads)

    @cached_property
    def _common_helpers(self) -> dict[str, Path]:
        """The helpers of all sweeps. The GPU's come last, and so replace those of the CPU."""
        sweeps = [*self._sweeps, *self._sharing]
        return {name: unit for own in sweeps for name, unit in self._plan.helpers(own).items()}

    @cached_property
    def _common_session(self) -> Session:
        """The runner in which the GPU's interleaved sweeps stay open, in one CUDA context."""
        program = self._plan.builds[self._sharing[0].runner].path
        units = [*map(self._unit, self._sharing), *self._common_helpers.values()]
        return self.enter_context(Session(program, units, budget=self._budget))

    def _common_inputs(self, inputs: SeededInputs) -> InputCache | None:
        """Inputs that the GPU makes, and takes through their round trips, for all engines."""
        if inputs not in self._input_caches and any(own.inputs == inputs for own in self._sharing):
            helpers = Helpers(self._common_session, self._common_helpers)
            self._input_caches[inputs] = InputCache(inputs, helpers)
        return self._input_caches.get(inputs)

    def _close_idle(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()
