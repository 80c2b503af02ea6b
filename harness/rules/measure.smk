rule measure:
    """The sweeps that share their inputs. Each size is checked before it is stored."""
    input:
        expand("built/{name}", name=BUILDS),
    output:
        touch("measured/{name}"),
    params:
        sweeps=lambda wildcards: TIMED[wildcards.name],
    threads: workflow.cores  # Taking every core keeps all other jobs away from a timed one.
    shell:
        "{JOB} measure {params.sweeps:q}"
