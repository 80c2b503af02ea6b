# The rules that run on the machine which is measured.


rule detect:
    """On a cluster, describe the kind of node that the timed jobs get. The plan depends on it."""
    output:
        graph.node_description,
    log:
        f"{graph.logs}/detect.log",
    resources:
        gpu=int(config["backend"] != "cpu"),
    shell:
        "{JOB} detect > {log:q} 2>&1"


rule measure:
    """Check and time the sweeps that share their inputs, or that take turns.

    Each cell goes into samples/ as soon as it has passed its checks. Those files are no output of
    the rule, because Snakemake deletes the outputs of a job that fails. The manifest lists them.
    """
    input:
        graph.builds_to_measure,
    output:
        f"{graph.results}/manifests/measure-{{name}}.json",
    log:
        f"{graph.logs}/measure-{{name}}.log",
    threads: graph.cores  # Taking every core keeps all other jobs away from a timed one.
    resources:
        gpu=graph.gpus,
        writers=1,
    shell:
        "{JOB} measure {wildcards.name:q} > {log:q} 2>&1"
