rule detect:
    """On a cluster, what kind of node the timed jobs get. The plan depends on it."""
    output:
        touch("detected"),
    resources:
        gpu=JOBS.gpus,
    shell:
        "{JOB} detect"


rule measure:
    """The sweeps that share their inputs. Each size is checked before it is stored."""
    input:
        "all_built",
    output:
        touch("measured/{name}"),
    threads: JOBS.cores  # Taking every core keeps all other jobs away from a timed one.
    resources:
        gpu=JOBS.gpus,
        writers=1,
    shell:
        "{JOB} measure {wildcards.name:q}"


rule all_measured:
    input:
        "all_built",
        expand("measured/{name}", name=JOBS.timed),
    output:
        touch("all_measured"),
    localrule: True
