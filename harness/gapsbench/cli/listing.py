"""The command `list`, which shows what can be measured, and with which variants."""

import shutil
from collections.abc import Callable
from typing import Annotated

import typer

from gapsbench.catalog import catalog, presets
from gapsbench.catalog.curves import curves
from gapsbench.cli.output import print_table
from gapsbench.common.errors import InputError, choose
from gapsbench.common.files import read_own_yaml
from gapsbench.inputs import workload
from gapsbench.studies import study_files

Rows = list[list[str]]  # The first row holds the headings.


def _fields(kinds: dict[str, str]) -> str:
    return ", ".join(name if name == kind else f"{name}: {kind}" for name, kind in kinds.items())


def _scope(rule: catalog.Rule) -> str:
    limbs = [f"{count} limbs" for count in rule.limbs]
    cards = [f"sm_{number}" for number in rule.architectures]
    if rule.below_gb:
        cards.append(f"cards below {rule.below_gb} GB")
    return ", ".join(rule.families + rule.curves + limbs + rule.backends + cards)


def _studies() -> Rows:
    """Reads only the titles, so that a broken preset of the user's does not stop the list."""
    files = study_files.built_in().items()
    titles = [[name, read_own_yaml(path)["title"]] for name, path in files]
    return [["study", "title"], *titles]


def _operations() -> Rows:
    return [["operation", "family", "input", "output", "chain"]] + [
        [name, op.family, _fields(op.given_fields()), _fields(op.output), str(op.chain)]
        for name, op in catalog.measurable_operations().items()
        if name == op.entry
    ]


def _curves() -> Rows:
    """The operations on each pairing curve. Their fields are those of SM9's in `_operations`."""
    rows = [["curve", "family", "bits of q", "operations"]]
    for name, curve in curves().items():
        operations = ", ".join(catalog.operations_on(name))
        rows.append([name, curve.family, str(curve.q.bit_length()), operations])
    return rows


def _workloads() -> Rows:
    def changed_by(setting: str) -> str:
        operations = catalog.public_operations().items()
        return ", ".join(name for name, op in operations if setting in op.workloads)

    rows = [["workload", "default", "what it is", "changes"]]
    for name, (changes, summary) in workload.NAMED.items():
        rows.append([name, "", summary, ", ".join(map(changed_by, changes))])
    for name, (_, summary) in workload.SETTINGS.items():
        default = str(getattr(workload.Workload(), name))
        rows.append([f"{name}=", default, summary, changed_by(name)])
    return rows


def _presets() -> Rows:
    rows = [["preset", "what it is", "starts from", "sets"]]
    for name in presets.names():
        try:
            preset = presets.load(name)
        except InputError as error:
            rows.append([name, str(error), "", ""])
            continue
        rules = [
            " ".join(f"{key}={value}" for key, value in rule.set.items())
            + (f" for {_scope(rule)}" if _scope(rule) else "")
            for rule in preset.rules
        ]
        rows.append([name, preset.summary, preset.base or "the defaults", "; ".join(rules)])
    return rows


def _readers(switch: catalog.Switch) -> str:
    users = [name for name, f in catalog.families().items() if {*f.uses} & {*switch.families}]
    return ", ".join(switch.families + users + switch.backends) or "all"


def _switches() -> Rows:
    return [["switch", "values", "default", "applies to", "what it does"]] + [
        [name, ", ".join(map(str, s.values)), str(s.default), _readers(s), s.summary]
        for name, s in catalog.switches().items()
    ]


TOPICS: dict[str, Callable[[], Rows]] = {
    "studies": _studies,
    "operations": _operations,
    "curves": _curves,
    "workloads": _workloads,
    "presets": _presets,
    "switches": _switches,
}


def list_topics(
    topic: Annotated[str | None, typer.Argument(help=", ".join(TOPICS))] = None,
) -> None:
    """List what can be named: studies, operations, switches and more."""
    names = [choose("topic", topic, TOPICS)] if topic else list(TOPICS)
    if names == ["operations"]:  # The table of operations has only one row for all curves.
        names.append("curves")
    for name in names:
        print_table(TOPICS[name](), shutil.get_terminal_size((120, 24)).columns)
