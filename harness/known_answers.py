"""The answers that an adapter must give before it is timed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from gapsbench import paths
from gapsbench.errors import JobError
from gapsbench.harness import cases, catalog
from gapsbench.harness.kinds import KINDS
from gapsbench.harness.layout import OK, Values, defaults_of, form_of
from gapsbench.harness.reference.curve import T
from gapsbench.harness.reference.field import N
from gapsbench.harness.reference.operations import PRIMITIVES, evaluate
from gapsbench.harness.session import Session

# Takes the pairing of MCL, or of RELIC up to 0.6, to the standard's.
UNDO_POWER = pow(2 * T * (6 * T**2 + 3 * T + 1), -1, N).to_bytes(32)

_SCALAR = (N // 3).to_bytes(32)


def _answers(name: str, standard: list[cases.Case]) -> Iterator[tuple[str, Values, cases.Output]]:
    """The standard's examples, or where it has none, the reference's answer for the generators."""
    operation = catalog.operations()[name]
    hid = defaults_of(name).get("hid")  # GmSSL has the usual ones built in.
    examples = [c for c in standard if c.operation == name and c.values.get("hid") == hid]
    yield from ((case.why, case.values, case.expected) for case in examples if case.expected)
    if not examples:
        groups = {field: KINDS[kind].group for field, kind in operation.given_fields().items()}
        values = {field: group.generator() if group else _SCALAR for field, group in groups.items()}
        yield "the generator", values, {k: v.hex() for k, v in evaluate(name, values).items()}


def check(session: Session, unit: Path, operations: Sequence[str]) -> None:
    standard, powered = (
        cases.load(paths.STANDARD_CASES),
        "pairing_power" in dict(session.about(unit)),
    )
    for name in operations:
        form, by_base = form_of(name), defaultdict(list)
        for why, values, expected in _answers(name, standard):
            by_base[form.pack_base(values)].append((why, form.input.pack(values), expected))
        for base, batch in by_base.items():
            records = session.open(unit, form, base, replace=True).serve([b[1] for b in batch])
            for (why, _, expected), record in zip(batch, records, strict=True):
                if name == "pairing" and powered:
                    record = PRIMITIVES["gt.exp"](record, UNDO_POWER)
                output = form.output.unpack(record)
                shown = {key: kind.show(output[key]) for key, kind in form.output.kinds.items()}
                if output.get("status", OK) != OK or shown != expected:
                    raise JobError(f"it fails a known answer of {name} ({why})")
