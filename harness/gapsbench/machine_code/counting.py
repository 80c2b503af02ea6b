"""Counts an operation's work in Fq, by running it on the CPU with native/units/counting.hpp."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from gapsbench.build import build, build_cache, sources
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.common.errors import WrongOutputError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols, round_trip
from gapsbench.results.findings import FieldCounts
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sweep import inputs_of

ITEMS = 64

# Of 32-bit limbs: 8 x 8; the 28 below the diagonal and the 8 on it; 8 x 8 and the 8 factors; 8.
_MULTIPLIES = np.array([64, 36, 72, 8])
_EVENTS = 8  # The values of FieldEvent, which start with those four.

# These decide how Fq is coded, not how it is used. Fixing them lets variants share one quick build.
_CODING: catalog.Settings = {
    "arith": "ptx",
    "unroll": "fq",
    "inline": "off",
    "cpu_limbs": 64,
    "cpu_mul": "mulx",
}

# These decide how a GPU runs the work. Any other switch of a GPU may change the work itself.
_LAUNCH = {"lockstep", "steps", "buffers", "transfer", "block", "warps", "power_warps", "grid"}
_LAUNCH |= {"l2_window", "streams", "chunks"}


def is_countable(operation: str, variant: Variant) -> bool:
    """Whether it computes in the field that counts."""
    family = catalog.operations()[operation].family
    number = variant.settings(family, "cuda").get("number", "limbs")
    return family not in ("issue", "sm4") and number == "limbs"


def _unit(operation: str, variant: Variant) -> Build:
    """With the algorithms that the variant has on a GPU."""
    plain = build.unit(operation, variant, Target.cpu())
    family = catalog.operations()[operation].family
    changed, on_gpu = dict(variant.changes), variant.settings(family, "cuda")
    chosen = {name: switch.default for name, switch in catalog.switches().items()}
    chosen |= {name: value for name, value in (plain.settings or {}).items() if name in changed}
    chosen |= on_gpu | _CODING
    chosen |= {"team": "never"} if chosen["team"] == "small" else {}
    read = (plain.settings or {}) | on_gpu
    flags = [*plain.target.flags, "-include", "units/counting.hpp"]
    changes = {
        "label": f"{family} ({variant}, counting)",
        "stem": f"{family}-counting",
        "definitions": plain.definitions | {"FLAGS": ";".join(flags)},
        "settings": {name: chosen[name] for name in read if name not in _LAUNCH},
        "name": "",
    }
    return Build.model_validate(dict(plain) | changes)


class Counting(BaseModel):
    operation: str
    workload: str
    runner: Build
    unit: Build
    helpers: dict[str, Build]

    @classmethod
    def of(cls, operation: str, variant: Variant, workload: str) -> "Counting":
        helpers = protocols.helpers_of(operation)
        return cls(
            operation=operation,
            workload=workload,
            runner=build.runner(Target.cpu()),
            unit=_unit(operation, variant),
            helpers={name: build.unit(name, HELPER_VARIANT, Target.cpu()) for name in helpers},
        )

    def builds(self) -> Iterator[Build]:
        yield from (self.runner, self.unit, *self.helpers.values())

    def counts(self) -> FieldCounts:
        """They are kept beside the unit."""
        key = sources.fingerprint([self.workload.encode(), Path(__file__).read_bytes()])
        kept = self.unit.path.with_name(f"{self.operation}-{key}.json.gz")
        text = build_cache.derived_text(kept, lambda _: self._count().model_dump_json())
        return FieldCounts.model_validate_json(text)

    def _count(self) -> FieldCounts:
        """A chain's second link is counted alone, without the conversions around the chain."""
        events = self._events(1)
        if catalog.operations()[self.operation].chain > 1:
            events = self._events(2) - events
        products, squares, reductions, _, sparse, additions, inversions, _ = events[0] / ITEMS
        return FieldCounts(
            multiplications=products,
            squarings=squares,
            reductions=reductions + sparse,
            additions=additions,
            inversions=inversions,
            multiplies=events.sum(axis=0)[: len(_MULTIPLIES)] @ _MULTIPLIES / ITEMS,
        )

    def _events(self, links: int) -> NDArray[np.int64]:
        """Of one batch: a row for outside the inversions, and one for inside."""
        conditions = Conditions(
            workload=self.workload, timing="kernel", links=links, seed=1, repetitions=1
        )
        inputs = inputs_of(self.operation, conditions)
        helpers = {name: unit.path for name, unit in self.helpers.items()}
        with tempfile.NamedTemporaryFile(prefix="gapsbench-") as file:
            totals = np.memmap(file.name, np.int64, "w+", shape=(2, _EVENTS))
            units, tally = [self.unit.path, *helpers.values()], {"GAPSBENCH_TALLY": file.name}
            with Session(self.runner.path, units, environment=tally) as session:
                input_cache = InputCache(inputs, Helpers(session, helpers))
                loaded = LoadedKernel(session, self.unit.path, conditions, input_cache)
                loaded.select(ITEMS)
                totals[:] = 0
                loaded.kernel.run()
                events, first = np.array(totals), loaded.outputs()[0].tobytes()
        expected = round_trip.expected_output(inputs, 0, links)
        if first != expected.ljust(len(first), b"\0"):
            raise WrongOutputError(
                f"{self.unit.label} gives a wrong output for {self.operation}. "
                "`sass --no-counts` reads its machine code without running it."
            )
        return events
