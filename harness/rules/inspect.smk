rule sass:
    """A study's machine code and its counts in Fq. Needs no GPU."""
    input:
        "all_built",
    output:
        touch("inspected/{number}"),
    threads: JOBS.cores
    shell:
        "{JOB} inspect {wildcards.number}"


rule profile:
    """Nsight Compute on one measured kernel, after all timing is over."""
    input:
        "all_measured",
    output:
        touch("profiled/{name}"),
    threads: JOBS.cores
    resources:
        gpu=JOBS.gpus,
        writers=1,
    shell:
        "{JOB} profile {wildcards.name:q}"
