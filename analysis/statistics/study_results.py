"""Loads what is stored of one study, which is all that its tables and figures are made from."""

from dataclasses import dataclass

import pandas as pd

from gapsbench.analysis.statistics import cells, published
from gapsbench.results.published import Published
from gapsbench.results.schema import Inspection, Machine, StudyRun
from gapsbench.results.store import MachineFolder


@dataclass(frozen=True)
class StudyResults:
    """One study's stored results. A study that only reads machine code has no runs and no cells."""

    name: str
    machine: Machine
    runs: list[StudyRun]  # One for each back end: the GPU, then our CPU code, then the libraries.
    cells: pd.DataFrame
    inspection: Inspection | None

    @property
    def published(self) -> Published | None:
        return self.runs[0].published


def ordered_runs(runs: list[StudyRun]) -> list[StudyRun]:
    """Sorts a study's runs as its table shows them, and gives them the latest published numbers."""
    ordered = sorted(runs, key=lambda run: (run.backend != "cuda", bool(run.library)))
    return [published.up_to_date(run) for run in ordered]


def _machine_as_measured(machine: Machine, runs: list[StudyRun]) -> Machine:
    """Returns the machine with the cores and the card that these runs had.

    machine.json describes the latest run, which may have had other cores or a part of the card.
    """
    for setup in filter(None, (row.conditions.setup for run in runs for row in run.rows)):
        return machine.model_copy(update={"cores": setup.cores, "gpu": setup.gpu or machine.gpu})
    return machine


def load(
    folder: MachineFolder, name: str, runs: list[StudyRun], inspection: Inspection | None
) -> StudyResults:
    """Reads the samples that a study's runs refer to, and no others."""
    runs = ordered_runs(runs)
    machine = _machine_as_measured(folder.machine(), runs)
    return StudyResults(name, machine, runs, cells.load(folder, runs), inspection)
