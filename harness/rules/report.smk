rule report:
    """The summary, tables and figures."""
    input:
        expand("built/{name}", name=BUILDS),
        expand("measured/{name}", name=TIMED),
    output:
        touch("reported"),
    shell:
        "{JOB} report"
