# The workflow that builds, measures and reports studies. `gapsbench reproduce` runs it; so does
#
#   snakemake --cores all --config studies=gaps/table4 backend=auto quick=false fresh=false out=.
#
# The studies are planned in memory, so reading this file writes nothing. `Graph` gives each rule
# its files, and tells Snakemake which stored results are outdated by their content.

import sys

from snakemake.utils import validate

sys.path.insert(0, f"{workflow.basedir}/harness")

from gapsbench.workflow.graph import Graph

validate(config, "harness/rules/config.schema.yaml")

graph = Graph(workflow)
JOB = graph.job_command


wildcard_constraints:
    name="[^/]+",
    key="[^/]+",
    product="[^/]+",


resource_scopes:
    writers="global",


onstart:
    graph.start()


onsuccess:
    graph.finish()


rule all:
    """The report; or, in a run that only checks outputs, every measurement."""
    input:
        graph.final_files,


include: "harness/rules/build.smk"
include: "harness/rules/measure.smk"
include: "harness/rules/inspect.smk"
include: "harness/rules/report.smk"
