rule build:
    """One CMake build: the runner, or a unit."""
    output:
        touch("built/{name}"),
    shell:
        "{JOB} build {wildcards.name:q}"
