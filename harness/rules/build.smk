rule build:
    """One CMake build: the runner, a unit, or an adapter with its known answers."""
    output:
        touch("built/{name}"),
    shell:
        "{JOB} build {wildcards.name:q}"
