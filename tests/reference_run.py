"""Finds a study in the reference run, on whichever of its machines the study ran."""

from gapsbench.analysis.statistics import study_results
from gapsbench.common import paths
from gapsbench.results.store import MachineFolder

FOLDERS = MachineFolder.below(paths.REFERENCE_RUN)


def folder_of(study):
    (folder,) = (own for own in FOLDERS if own.studies(study) or own.inspection(study))
    return folder


def stored(study):
    folder = folder_of(study)
    return study_results.load(folder, study, folder.studies(study), folder.inspection(study))
