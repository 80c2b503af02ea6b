rule build:
    """One CMake build: the runner, a unit, or an adapter with its known answers."""
    output:
        touch("built/{name}"),
    shell:
        "{JOB} build {wildcards.name:q}"


rule all_built:
    input:
        expand("built/{name}", name=JOBS.builds),
    output:
        touch("all_built"),
    localrule: True
