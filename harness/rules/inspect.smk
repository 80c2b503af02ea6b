rule sass:
    """A study's machine code and its counts in Fq. Needs no GPU."""
    input:
        expand("built/{name}", name=BUILDS),
    output:
        touch("inspected/{number}"),
    params:
        study=lambda wildcards: INSPECTED[int(wildcards.number)],
    threads: workflow.cores
    shell:
        "{JOB} inspect {params.study:q}"


rule profile:
    """Nsight Compute on one measured kernel, after all timing is over."""
    input:
        expand("built/{name}", name=BUILDS),
        expand("measured/{name}", name=TIMED),
    output:
        touch("profiled/{name}"),
    threads: workflow.cores
    shell:
        "{JOB} profile {wildcards.name:q}"
