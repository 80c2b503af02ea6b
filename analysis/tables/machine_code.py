"""The tables of an inspection: totals, one link of a chain, pipes, functions and opcodes."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from gapsbench.analysis.statistics.link_checks import disagreement, fq_calls, fq_operations
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import Function, InspectionRow, MachineCode
from gapsbench.results.schema import Inspection

_Row = dict[str, object]

_TOTALS = {
    "instructions": "Instructions",
    "multiplies": "Multiplies",
    "registers": "Registers",
    "stack_bytes": "Stack (B)",
    "spill_bytes": "Spills (B)",
    "code_bytes": "Code (B)",
}
_BESIDE = "One link, beside the paper"
_OF_PAPER = [Column("label", "In the paper"), Column("origin", "Counts")]
_SECTIONS = (
    _BESIDE,
    *("Whole kernels", "Change from the first variant", "One link of the chain"),
    *("Operations in Fq", "By pipe", "By function", "By opcode"),
)
_IN_FQ = ("multiplications", "squarings", "reductions", "additions", "inversions")
_PIPES = ("fma", "alu", "lsu", "control", "uniform", "xu", "fp64", "other")


def _numbers(headings: Mapping[str, str], pattern: str = "{:,.0f}") -> list[Column]:
    return [Column(key, heading, pattern) for key, heading in headings.items()]


def _with_first(
    rows: Sequence[InspectionRow],
) -> Iterator[tuple[InspectionRow, InspectionRow | None]]:
    """Each row with the first variant of its operation and architecture, unless it is that."""
    firsts: dict[tuple[object, ...], InspectionRow] = {}
    for row in rows:
        first = firsts.setdefault((row.operation, row.workload, row.architecture), row)
        yield row, None if first is row else first


def _difference(new: Mapping[str, int], old: Mapping[str, int]) -> dict[str, int]:
    changes = {key: new.get(key, 0) - old.get(key, 0) for key in {**old, **new}}
    return {key: change for key, change in changes.items() if change}


def _identity(row: InspectionRow) -> _Row:
    names = row.model_dump(include={"operation", "workload", "variant"})
    return names | {"architecture": f"sm_{row.architecture}"}


def _function_row(function: Function) -> _Row:
    facts = function.model_dump(include={"multiplies", "loops", "stack_bytes", "code_bytes"})
    spills = function.spill_store_bytes + function.spill_load_bytes
    more = {"function": function.name, "instructions": function.instructions, "spill_bytes": spills}
    return facts | more | function.pipes


def _kernel_functions(code: MachineCode) -> Iterator[tuple[int, Function]]:
    for number, kernel in enumerate(code.kernels, 1):
        yield from ((number, function) for function in kernel.functions)


def _sections(
    row: InspectionRow, first: InspectionRow | None, details: bool
) -> Iterator[tuple[str, _Row]]:
    if code := row.code:
        yield "Whole kernels", {**code.totals()}
        if first and first.code:
            old, new = first.code.totals(), code.totals()
            yield "Change from the first variant", {f"{k}_change": new[k] - old[k] for k in new}
        if link := code.link:
            facts: _Row = {**link.model_dump(exclude={"calls"}), "calls": fq_calls(link)}
            if row.counts:
                facts |= {"theory": row.counts.multiplies, "in_fq": fq_operations(row.counts)}
                facts["as_switched"] = disagreement(link, row.counts, row.switches) or "yes"
            yield "One link of the chain", facts
        yield "By pipe", {**code.pipes}
        for number, function in _kernel_functions(code) if details else ():
            yield (
                "By function",
                _function_row(function) | {"kernel": number if code.kernels[1:] else None},
            )
    if row.counts:
        counts = row.counts.model_dump()
        yield (
            "Operations in Fq",
            {key: counts[key] for key in _IN_FQ} | {"theory": counts["multiplies"]},
        )


def _beside(inspection: Inspection) -> Iterator[_Row]:
    """A link's instructions are those of all lanes that share it."""
    for theirs in inspection.published.rows if inspection.published else []:
        first = True
        for row in inspection.rows:
            same = (row.operation, row.variant) == (theirs.operation, theirs.variant)
            if same and row.code and (link := row.code.link):
                lanes = int(str(row.switches.get("number", "")).partition("lanes")[2] or 1)
                ours = link.opcodes | {"total": link.instructions}
                counts = {f"op_{key}": lanes * ours.get(key, 0) for key in _opcodes(inspection)}
                common = _identity(row) | {"section": _BESIDE, "label": theirs.label}
                if theirs.opcodes and first:
                    first = False
                    printed = {f"op_{key}": count for key, count in theirs.opcodes.items()}
                    yield common | {"origin": "published", "architecture": None} | printed
                yield common | {"origin": "ours"} | counts


def _opcodes(inspection: Inspection) -> list[str]:
    rows = inspection.published.rows if inspection.published else []
    return list(dict.fromkeys(key for row in rows for key in row.opcodes))


def _unchanged(rows: Sequence[InspectionRow]) -> Iterator[str]:
    earlier: dict[tuple[object, ...], str] = {}
    same: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row.code:
            key = row.operation, row.workload, row.architecture, row.code.digest
            if (other := earlier.setdefault(key, row.variant)) != row.variant:
                same.setdefault((row.variant, other), []).append(
                    f"{row.operation} (sm_{row.architecture})"
                )
    for (variant, other), places in same.items():
        yield f"{variant} changed no machine code from {other} in {', '.join(places)}."


def _notes(inspection: Inspection) -> Iterator[str]:
    rows = inspection.rows
    yield from _unchanged(rows)
    if any(row.code for row in rows):
        yield (
            f"Static counts, in code from {inspection.tools}. Multiplies are the IMAD instructions "
            "that are not moves, additions or shifts. Spills are bytes stored plus bytes loaded."
        )
    if any(row.code and row.code.link for row in rows):
        yield (
            "A link is one operation, with all that it calls, and each of its loops counted once. "
            "Its instructions leave out loads, stores and the chain's own loop. As switched: it "
            "has no fewer multiplies and loops than the counted work needs, and has loops and "
            "calls in Fq just where the switches ask for them."
        )
    if any(row.counts for row in rows):
        yield (
            "Operations in Fq are counted on the CPU, as a mean over random items. In theory, a "
            "multiplication takes 136 multiplies of 32-bit limbs: 64, and 72 for its reduction. A "
            "squaring takes 108. A reduction by additions takes none."
        )
    if published := inspection.published:
        yield f"Published: {published.source}, on {published.gpu}."
        yield from published.notes
    yield from inspection.remarks


def _leading(rows: Sequence[InspectionRow]) -> list[Column]:
    return [
        Column("section", ""),
        Column("operation", "Operation"),
        Column("workload", "Workload" * any(row.workload != "default" for row in rows)),
        Column("architecture", "For"),
    ]


def table(inspection: Inspection, title: str, details: bool = False) -> Table:
    """With `details`, it also has each function, and each opcode with its change."""
    rows = sorted(inspection.rows, key=_order(inspection.rows))
    found = [
        _identity(row) | {"section": section} | facts
        for row, first in _with_first(rows)
        for section, facts in _sections(row, first, details)
    ]
    found += [*_beside(inspection), *(_opcode_rows(rows) if details else [])]
    columns = [
        *_leading(rows),
        Column("variant", "Variant"),
        *(_OF_PAPER if inspection.published else []),
        *_numbers({f"op_{key}": key for key in _opcodes(inspection)}),
        Column("kernel", "Kernel", "{:.0f}"),
        Column("function", "Function"),
        Column("opcode", "Opcode"),
        *_numbers({key: key.title() for key in _IN_FQ}, "{:,.6g}"),
        *_numbers({key: _TOTALS[key] for key in ("instructions", "multiplies")}),
        Column("theory", "Multiplies in theory", "{:,.0f}"),
        *_numbers({"loads_and_stores": "Loads and stores", "loop_overhead": "", "loops": "Loops"}),
        *_numbers({"calls": "Calls in Fq", "in_fq": "Operations in Fq"}),
        Column("as_switched", "As switched"),
        *_numbers(dict(list(_TOTALS.items())[2:])),
        *_numbers({pipe: pipe for pipe in _PIPES}),
        *_numbers({f"{key}_change": heading for key, heading in _TOTALS.items()}, "{:+,.0f}"),
        Column("change", "Change", "{:+,.0f}"),
    ]
    data = pd.DataFrame(found, columns=[column.key for column in columns])
    in_fq = data.section == "Operations in Fq"  # They are the same for every architecture.
    data.loc[in_fq, "architecture"] = None
    data = data[~(in_fq & data.duplicated())]
    data = data.sort_values("section", key=lambda names: names.map(_SECTIONS.index), kind="stable")
    return Table(title, columns, data, list(_notes(inspection)), section="section")


def _order(rows: Sequence[InspectionRow]) -> Callable[[InspectionRow], tuple[int, int]]:
    works = list(dict.fromkeys((row.operation, row.workload) for row in rows))
    return lambda row: (works.index((row.operation, row.workload)), row.architecture)


def _opcode_rows(rows: Sequence[InspectionRow]) -> Iterator[_Row]:
    """The first variant's opcodes, and of the others those that changed."""
    for row, first in _with_first(rows):
        if row.code:
            counts = row.code.opcodes
            changes = _difference(counts, first.code.opcodes) if first and first.code else {}
            shown = (
                sorted(changes, key=lambda o: -abs(changes[o]))
                if first
                else dict(counts.most_common())
            )
            for opcode in shown:
                facts = {"instructions": counts[opcode], "change": changes.get(opcode)}
                yield _identity(row) | {"section": "By opcode", "opcode": opcode} | facts


def functions(inspection: Inspection) -> pd.DataFrame:
    """A row per device function, with its pipes and its opcodes."""
    rows = [
        _identity(row)
        | {"kernel": number}
        | dict.fromkeys(["function", "instructions"])
        | _function_row(function)
        | {"opcodes": " ".join(f"{name}={n}" for name, n in function.opcodes.items())}
        for row in inspection.rows
        if row.code
        for number, function in _kernel_functions(row.code)
    ]
    data = pd.DataFrame(rows)
    pipes = [pipe for pipe in _PIPES if pipe in data]
    ordered = [key for key in data if key not in (*pipes, "opcodes")] + pipes + ["opcodes"]
    return data.reindex(columns=ordered).fillna(dict.fromkeys(pipes, 0))


def as_json(inspection: Inspection) -> Iterator[_Row]:
    """An object per row. `difference` is from the first variant."""
    for row, first in _with_first(inspection.rows):
        found = _identity(row) | {"field_operations": row.counts and row.counts.model_dump()}
        if code := row.code:
            found |= code.totals() | {
                "opcodes": dict(code.opcodes.most_common()),
                "pipes": dict(code.pipes.most_common()),
            }
            found["per_operation"] = code.link and code.link.model_dump()
            found["functions"] = [
                {"kernel": number, "instructions": function.instructions} | function.model_dump()
                for number, function in _kernel_functions(code)
            ]
            found["difference"] = None
            if first and (old := first.code):
                found["difference"] = {
                    "from": first.variant,
                    "same_code": old.digest == code.digest,
                    **{key: total - old.totals()[key] for key, total in code.totals().items()},
                    "opcodes": _difference(code.opcodes, old.opcodes),
                    "pipes": _difference(code.pipes, old.pipes),
                }
        yield found
