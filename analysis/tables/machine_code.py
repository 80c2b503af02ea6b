"""Makes the table of an inspection, which counts a study's machine code.

Its sections give the totals, one link of a chain, and the counts by pipe, function and opcode.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from gapsbench.analysis.statistics.compiler_checks import disagreement, fq_calls, fq_operations
from gapsbench.analysis.tables.paper_layout import in_paper_layout, layouts
from gapsbench.analysis.tables.table import Column, Table
from gapsbench.results.findings import FieldCounts, Function, InspectionRow, MachineCode
from gapsbench.results.schema import Inspection

_Row = dict[str, object]

UNKNOWN = "unknown"

_TOTALS = {
    "instructions": "Instructions",
    "multiplies": "Multiplies",
    "registers": "Registers",
    "stack_bytes": "Stack (B)",
    "spill_bytes": "Spills (B)",
    "code_bytes": "Code (B)",
}
_PAPER_SECTION = "One link, beside the paper"
_PAPER_COLUMNS = [Column("label", "In the paper"), Column("origin", "Counts")]
_SECTIONS = (
    _PAPER_SECTION,
    *("Whole kernels", "Change from the first variant", "One link of the chain"),
    *("Operations in Fq", "By pipe", "By function", "By opcode"),
)
_IN_FQ = ("multiplications", "squarings", "reductions", "additions", "inversions")
_PIPES = ("fma", "alu", "lsu", "control", "uniform", "xu", "fp64", "other")


def _number_columns(headings: Mapping[str, str], pattern: str = "{:,.0f}") -> list[Column]:
    return [Column(key, heading, pattern) for key, heading in headings.items()]


def _with_first_variant(
    rows: Sequence[InspectionRow],
) -> Iterator[tuple[InspectionRow, InspectionRow | None]]:
    """Pairs each row with the first variant of its operation and architecture, or with None."""
    firsts: dict[tuple[object, ...], InspectionRow] = {}
    for row in rows:
        first = firsts.setdefault((row.operation, row.workload, row.architecture), row)
        yield row, None if first is row else first


def _difference(new: Mapping[str, int], old: Mapping[str, int]) -> dict[str, int]:
    changes = {key: new.get(key, 0) - old.get(key, 0) for key in {**old, **new}}
    return {key: change for key, change in changes.items() if change}


def _row_keys(row: InspectionRow) -> _Row:
    names = row.model_dump(include={"operation", "workload", "variant"})
    return names | {"architecture": f"sm_{row.architecture}"}


def _function_row(function: Function) -> _Row:
    facts = function.model_dump(include={"multiplies", "loops", "stack_bytes", "code_bytes"})
    spills = UNKNOWN if function.spill_bytes is None else function.spill_bytes
    more = {"function": function.name, "instructions": function.instructions, "spill_bytes": spills}
    return facts | more | function.pipes


def _kernel_functions(code: MachineCode) -> Iterator[tuple[int, Function]]:
    for number, kernel in enumerate(code.kernels, 1):
        yield from ((number, function) for function in kernel.functions)


def _section_rows(
    row: InspectionRow, first: InspectionRow | None, details: bool
) -> Iterator[tuple[str, _Row]]:
    if code := row.code:
        yield "Whole kernels", {"spill_bytes": UNKNOWN, **code.totals()}
        if first and first.code:
            old, new = first.code.totals(), code.totals()
            yield (
                "Change from the first variant",
                {f"{k}_change": new[k] - old[k] for k in new if k in old},
            )
        if link := code.link:
            facts: _Row = {**link.model_dump(exclude={"calls"}), "calls": fq_calls(link)}
            if row.counts:
                facts |= {"theory": _theory(row.counts), "in_fq": fq_operations(row.counts)}
            if row.counts and "/" not in row.variant:  # A user's part follows no switch.
                facts["as_switched"] = disagreement(link, row.counts, row.switches) or "yes"
            yield "One link of the chain", facts
        yield "By pipe", {**code.pipes}
        for number, function in _kernel_functions(code) if details else ():
            yield (
                "By function",
                _function_row(function) | {"kernel": number if code.kernels[1:] else None},
            )
    if row.counts:
        counts = row.counts.model_dump(exclude={"limbs"})
        yield (
            "Operations in Fq",
            {key: counts[key] for key in _IN_FQ} | {"theory": _theory(row.counts)},
        )
    elif row.uncounted:
        yield "Operations in Fq", dict.fromkeys([*_IN_FQ, "theory"], UNKNOWN)


def _theory(counts: FieldCounts) -> float | str:
    return UNKNOWN if counts.multiplies is None else counts.multiplies


def _rows_beside_paper(inspection: Inspection) -> Iterator[_Row]:
    """Yields the paper's opcode counts for a link, and ours, summed over a number's lanes."""
    for published_row in inspection.published.rows if inspection.published else []:
        is_listed = False
        for row in inspection.rows:
            same = (row.operation, row.variant) == (published_row.operation, published_row.variant)
            if same and row.code and (link := row.code.link):
                lanes = int(str(row.switches.get("number", "")).partition("lanes")[2] or 1)
                ours = link.opcodes | {"total": link.instructions}
                counts = {
                    f"op_{key}": lanes * ours.get(key, 0) for key in _published_opcodes(inspection)
                }
                common = _row_keys(row) | {"section": _PAPER_SECTION, "label": published_row.label}
                if published_row.opcodes and not is_listed:
                    is_listed = True
                    printed = {f"op_{key}": count for key, count in published_row.opcodes.items()}
                    yield common | {"origin": "published", "architecture": None} | printed
                yield common | {"origin": "ours"} | counts


def _published_opcodes(inspection: Inspection) -> list[str]:
    rows = inspection.published.rows if inspection.published else []
    return list(dict.fromkeys(key for row in rows for key in row.opcodes))


def _same_code_notes(rows: Sequence[InspectionRow]) -> Iterator[str]:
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


def _legend(rows: Sequence[InspectionRow]) -> Iterator[str]:
    if any(row.code for row in rows):
        yield (
            "The counts are static. Multiplies are the IMAD instructions that are not moves, "
            "additions or shifts. Spills are the bytes stored plus the bytes loaded."
        )
    if any(row.code and row.code.link for row in rows):
        yield (
            "A link of a chain is one operation with all that it calls. As switched: the link has "
            "at least the multiplies and loops that its operations in Fq need, and it has loops "
            "and calls in Fq exactly where the switches ask for them."
        )
    yield from dict.fromkeys(f"{row.variant}: {row.uncounted}." for row in rows if row.uncounted)


def _notes(inspection: Inspection) -> Iterator[str]:
    if published := inspection.published:
        yield f"Published: {published.source}, on {published.gpu}."
        yield from published.notes
    yield from inspection.remarks


def _method(inspection: Inspection) -> Iterator[str]:
    rows = inspection.rows
    yield from _same_code_notes(rows)
    if any(row.code for row in rows):
        yield f"The code is from {inspection.tools}."
    if any(row.code and row.code.link for row in rows):
        yield (
            "In a link, each loop's body is counted once, and the instructions leave out loads, "
            "stores and the chain's own loop."
        )
    if any(row.counts for row in rows):
        yield (
            "Operations in Fq are counted on the CPU, as a mean over random items. In theory, a "
            "multiplication takes 136 multiplies of 32-bit limbs: 64 for the product, and 72 for "
            "the reduction. A squaring takes 108. A reduction by additions takes none."
        )
    if any(row.counts and row.counts.limbs == 12 for row in rows):
        yield "With the 12 limbs of a BLS12 curve, a multiplication takes 300, and a squaring 234."


def table(inspection: Inspection, title: str, details: bool = False) -> Table:
    """Makes the table. With `details`, it also lists each function and each opcode."""
    works = [(row.operation, row.workload) for row in inspection.rows]
    rows = sorted(
        inspection.rows,
        key=lambda row: (works.index((row.operation, row.workload)), row.architecture),
    )
    found = [
        _row_keys(row) | {"section": section} | facts
        for row, first in _with_first_variant(rows)
        for section, facts in _section_rows(row, first, details)
    ]
    found += [*_rows_beside_paper(inspection), *(_opcode_rows(rows) if details else [])]
    columns = [
        Column("section", ""),
        Column("operation", "Operation"),
        Column("workload", "Workload").printed_if(any(row.workload != "default" for row in rows)),
        Column("architecture", "Architecture"),
        Column("variant", "Variant"),
        *(_PAPER_COLUMNS if inspection.published else []),
        *_number_columns({f"op_{key}": key for key in _published_opcodes(inspection)}),
        Column("kernel", "Kernel", "{:.0f}"),
        Column("function", "Function"),
        Column("opcode", "Opcode"),
        *_number_columns({key: key.title() for key in _IN_FQ}, "{:,.6g}"),
        *_number_columns({key: _TOTALS[key] for key in ("instructions", "multiplies")}),
        Column("theory", "Multiplies in theory", "{:,.0f}"),
        *_number_columns(
            {"loads_and_stores": "Loads and stores", "loop_overhead": "", "loops": "Loops"}
        ),
        *_number_columns({"calls": "Calls in Fq", "in_fq": "Operations in Fq"}),
        Column("as_switched", "As switched"),
        *_number_columns(dict(list(_TOTALS.items())[2:])),
        *_number_columns({pipe: pipe for pipe in _PIPES}),
        *_number_columns(
            {f"{key}_change": heading for key, heading in _TOTALS.items()}, "{:+,.0f}"
        ),
        Column("change", "Change", "{:+,.0f}"),
    ]
    data = pd.DataFrame(found, columns=[column.key for column in columns])
    in_fq = data.section == "Operations in Fq"  # These counts do not depend on the architecture.
    data.loc[in_fq, "architecture"] = None
    data = data[~(in_fq & data.duplicated())]
    data = data.sort_values("section", key=lambda names: names.map(_SECTIONS.index), kind="stable")
    notes, method = [*_legend(rows), *_notes(inspection)], list(_method(inspection))
    name = inspection.name if inspection.published else f"{inspection.name}_sass"
    whole = Table(title, columns, data, notes, section_key="section", method=method, name=name)
    if details or not inspection.published or name not in layouts():
        return whole
    # A variant that stands beside the paper's numbers has its other counts only in the CSV.
    is_beside_paper = (data.section == _PAPER_SECTION) & (data.origin == "ours")
    printed_rows = is_beside_paper | ~data.variant.isin(data.variant[is_beside_paper])
    brief = replace(whole, printed_rows=printed_rows)
    return in_paper_layout(brief, inspection.published, list(_notes(inspection)))


def _opcode_rows(rows: Sequence[InspectionRow]) -> Iterator[_Row]:
    """Yields all opcodes of the first variant, and for the other variants those that changed."""
    for row, first in _with_first_variant(rows):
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
                yield _row_keys(row) | {"section": "By opcode", "opcode": opcode} | facts


def functions(inspection: Inspection) -> pd.DataFrame:
    """Returns a row for each device function, with its counts by pipe and by opcode."""
    rows = [
        _row_keys(row)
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
    """Yields a JSON object for each row, whose `difference` is from the first variant."""
    for row, first in _with_first_variant(inspection.rows):
        found = _row_keys(row) | {"field_operations": row.counts and row.counts.model_dump()}
        if code := row.code:
            found |= (
                {"spill_bytes": None}
                | code.totals()
                | {
                    "opcodes": dict(code.opcodes.most_common()),
                    "pipes": dict(code.pipes.most_common()),
                }
            )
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
                    **{
                        k: n - old.totals()[k]
                        for k, n in code.totals().items()
                        if k in old.totals()
                    },
                    "opcodes": _difference(code.opcodes, old.opcodes),
                    "pipes": _difference(code.pipes, old.pipes),
                }
        yield found
