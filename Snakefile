# Build, measure, inspect and report. `gapsbench reproduce` runs this; so does
#
#   snakemake --cores all --config studies=gaps/table4 backend=auto quick=false fresh=false out=.
#
# Staleness goes by content, not by file times: the agenda lists only what the build cache and the
# stored results lack, and a job's output is a mark in a fresh work folder.

import sys

sys.path.insert(0, f"{workflow.basedir}/harness")

from gapsbench.workflow.agenda import job_command
from gapsbench.workflow.reproduce import agenda_for

JOBS = agenda_for(config, workflow.config_settings.config_args)
JOB = job_command()


resource_scopes:
    writers="global",


workdir: JOBS.work


onstart:
    JOBS.clear_logs()


rule all:
    input:
        JOBS.goal,


include: "harness/rules/build.smk"
include: "harness/rules/measure.smk"
include: "harness/rules/inspect.smk"
include: "harness/rules/report.smk"
