rule measure:
    """One sweep over batch sizes, each checked before it is stored."""
    input:
        expand("built/{name}", name=BUILDS),
    output:
        touch("measured/{name}"),
    threads: workflow.cores  # Taking every core keeps all other jobs away from a timed one.
    shell:
        "{JOB} measure {wildcards.name:q}"
