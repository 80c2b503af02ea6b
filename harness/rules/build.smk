# The rules that fill the build cache. Runs share that cache, so update() keeps Snakemake from
# deleting a file that another run has just made.


ruleorder: check_adapter > build


rule build:
    """Compile a runner, a server or a unit. Its name and key hash its options and its sources."""
    output:
        update(f"{graph.cache}/{{name}}/{{key}}/{{product}}"),
    log:
        f"{graph.logs}/build-{{name}}-{{key}}-{{product}}.log",
    priority: 1  # A timed job takes every core, so compile first.
    shell:
        "{JOB} build {wildcards.name:q} > {log:q} 2>&1"


rule check_adapter:
    """Compile a library's adapter and try it on the known answers. A failure is a result too."""
    input:
        graph.runner_of_adapter,
    output:
        update(f"{graph.cache}/{{name}}/{{key}}/report-{{cases}}.json"),
    log:
        f"{graph.logs}/check_adapter-{{name}}-{{key}}-{{cases}}.log",
    priority: 1
    shell:
        "{JOB} check_adapter {wildcards.name:q} > {log:q} 2>&1"


rule all_builds:
    """Everything that the studies need compiled."""
    input:
        graph.all_builds,
