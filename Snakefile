# Build, measure, inspect and report. `gapsbench reproduce` runs this; so does
#
#   snakemake --cores all --config studies=gaps/table4 backend=auto quick=false out=.
#
# Staleness goes by content, not by file times: the plan lists only what the build cache and the
# stored results lack, and a job's output is a mark in a fresh work folder.

from gapsbench.harness.workflow import job_command, plan_for

PLAN = plan_for(config)
BUILDS = PLAN.pending_builds()
TIMED = PLAN.pending_jobs()
INSPECTED = PLAN.pending_inspections()
PROFILED = PLAN.pending_profiles()
JOB = job_command()


workdir: PLAN.work


rule all:
    input:
        "reported",


include: "harness/rules/build.smk"
include: "harness/rules/measure.smk"
include: "harness/rules/inspect.smk"
include: "harness/rules/report.smk"
