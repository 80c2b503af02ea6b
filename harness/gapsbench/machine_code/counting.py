"""Counts an operation's work in Fq, by running it on the CPU with native/units/counting.hpp."""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from gapsbench.build import build, build_cache, sources
from gapsbench.build.build import Build
from gapsbench.build.family_source import family_source
from gapsbench.catalog import catalog
from gapsbench.catalog.curves import curves
from gapsbench.catalog.variant import HELPER_VARIANT, Variant
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.common.errors import JobError, WrongOutputError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols, round_trip
from gapsbench.results.findings import FieldCounts
from gapsbench.results.schema import Conditions
from gapsbench.runner.client import Session
from gapsbench.timing.loaded_kernel import LoadedKernel
from gapsbench.timing.sweep import inputs_of

ITEMS = 64

_EVENTS = 8  # The number of values of FieldEvent.

# These switches change how Fq is coded, but no count. With them fixed, variants share one build.
_FIXED_SWITCHES: catalog.Settings = {
    "arith": "ptx",
    "multiplier": "even_odd",
    "operands": "registers",
    "naf_lanes": 1,
    "correction": "predicated",
    "unroll": "fq",
    "inline": "off",
    "cpu_limbs": 64,
    "cpu_mul": "mulx",
    "cpu_pack": "off",
}

# These switches only change how a GPU runs the work. Any other may change the work itself.
_LAUNCH_SWITCHES = {"lockstep", "steps", "buffers", "transfer", "block", "warps", "power_warps"}
_LAUNCH_SWITCHES |= {"grid", "l2_window", "streams", "chunks", "wipe"}

# A user's part for one of these switches takes a number of multiplies that no count shows.
_MULTIPLYING_SWITCHES = ("arith", "reduction")

# Without these words, a user's part can reach a number only through the operations that count.
_BYPASS = re.compile(
    rb"\b(limbs|Limbs|asm|__asm__|bit_cast|reinterpret_cast|memcpy|union|to_integer|encode)\b"
)
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)


def is_countable(operation: str, variant: Variant) -> bool:
    """Whether the variant computes the operation in a field of limbs, which alone can count."""
    family = catalog.operations()[operation].qualified_family
    number = variant.settings(family, "cuda").get("number", "limbs")
    return family not in ("issue", "sm4") and number == "limbs"


def _unit(operation: str, variant: Variant) -> Build:
    """A counting unit for the CPU, with the algorithms that the variant has on a GPU."""
    plain = build.unit(operation, variant, Target.cpu())
    family = catalog.operations()[operation].qualified_family
    changed, on_gpu = dict(variant.changes), variant.settings(family, "cuda")
    chosen = {name: switch.default for name, switch in catalog.switches().items()}
    chosen |= {name: value for name, value in plain.settings.items() if name in changed}
    chosen |= on_gpu | _FIXED_SWITCHES
    if catalog.is_part(chosen["reduction"]):
        chosen["reduction"] = "generic"
    if chosen["team"] == "small":  # The counts are those of a large batch.
        chosen["team"] = "never"
    read = plain.settings | on_gpu
    settings = {name: chosen[name] for name in read if name not in _LAUNCH_SWITCHES}
    flags = (*plain.target.flags, "-include", "units/counting.hpp")
    changes = {
        "label": f"{family} ({variant}, counting)",
        "stem": f"{family}-counting",
        "target": plain.target.model_copy(update={"flags": flags}),
        "unit_source": family_source(family, settings),
        "settings": settings,
        "user_files": {k: v for k, v in plain.user_files.items() if k in settings.values()},
        "name": "",
    }
    return Build.model_validate(dict(plain) | changes)


class Counting(BaseModel):
    """The counting of one operation and workload, with the builds that it needs."""

    operation: str
    workload: str
    runner: Build
    unit: Build
    helpers: dict[str, Build]
    multiplies_are_known: bool

    @classmethod
    def of(cls, operation: str, variant: Variant, workload: str) -> "Counting":
        helpers = protocols.helpers_of(operation)
        settings = variant.settings(catalog.operations()[operation].qualified_family, "cuda")
        return cls(
            multiplies_are_known=not any(
                catalog.is_part(settings.get(k)) for k in _MULTIPLYING_SWITCHES
            ),
            operation=operation,
            workload=workload,
            runner=build.runner(Target.cpu()),
            unit=_unit(operation, variant),
            helpers={name: build.unit(name, HELPER_VARIANT, Target.cpu()) for name in helpers},
        )

    def builds(self) -> Iterator[Build]:
        """The builds that must succeed. One with a user's part may need a GPU, and so is not."""
        yield from (self.runner, *self.helpers.values())
        if not self.unit.user_files:
            yield self.unit

    def counts(self) -> tuple[FieldCounts | None, str | None]:
        """The mean counts for one item, and why some or all of them are unknown, if any are."""
        if self.unit.user_files and (why := self._why_uncountable()):
            return None, f"its operations in Fq are unknown, since {why}"
        counts = self._cached_counts()
        if self.multiplies_are_known:
            return counts, None
        counts.multiplies = None
        return counts, "the multiplies that its own limb arithmetic needs in theory are unknown"

    def _why_uncountable(self) -> str | None:
        try:
            self.unit.run()
        except JobError:
            return "they are counted on the CPU, for which it does not compile"
        read = build_cache.files_read(self.unit.path.parent)
        for file in (
            f
            for f in read
            if os.path.isabs(f) and not sources.is_of_system(f, self.unit.target.cxx.path)
        ):
            if word := _BYPASS.search(_COMMENT.sub(b"", Path(file).read_bytes())):
                return f"{os.path.basename(file)} uses `{word[0].decode()}`, and so may bypass them"
        return None

    def _cached_counts(self) -> FieldCounts:
        key = sources.fingerprint([self.workload.encode(), Path(__file__).read_bytes()])
        cached = self.unit.path.with_name(f"{self.operation}-{key}.json.gz")
        text = build_cache.derived_text(cached, lambda _: self._count().model_dump_json())
        return FieldCounts.model_validate_json(text)

    def _count(self) -> FieldCounts:
        """For a chain, counts its second link alone, without the conversions around the chain."""
        events = self._events(1)
        if catalog.operations()[self.operation].chain > 1:
            events = self._events(2) - events
        products, squares, reductions, _, sparse, additions, inversions, _ = events[0] / ITEMS
        curve = catalog.operations()[self.operation].curve
        n = curves()[curve].limbs if curve else 8
        # The multiplies of limbs in the first four values of FieldEvent: a product, a square, a
        # reduction, and the extra row in the reduction of a sum.
        multiplies = np.array([n * n, n * (n + 1) // 2, n * (n + 1), n])
        return FieldCounts(
            multiplications=products,
            squarings=squares,
            reductions=reductions + sparse,
            additions=additions,
            inversions=inversions,
            multiplies=events.sum(axis=0)[: len(multiplies)] @ multiplies / ITEMS,
            limbs=n,
        )

    def _events(self, links: int) -> NDArray[np.int64]:
        """Runs a batch, and counts each FieldEvent: outside inversions (row 0) and inside them."""
        conditions = Conditions(
            workload=self.workload, timing="kernel", links=links, seed=1, repetitions=1
        )
        inputs = inputs_of(self.operation, conditions)
        helpers = {name: unit.path for name, unit in self.helpers.items()}
        with tempfile.NamedTemporaryFile(prefix="gapsbench-") as file:
            totals = np.memmap(file.name, np.int64, "w+", shape=(2, _EVENTS))
            units, environment = [self.unit.path, *helpers.values()], {"GAPSBENCH_TALLY": file.name}
            with Session(self.runner.path, units, environment=environment) as session:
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
