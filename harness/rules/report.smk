rule report:
    """The summary, tables and figures."""
    input:
        expand("built/{name}", name=BUILDS),
        expand("measured/{name}", name=TIMED),
        expand("inspected/{number}", number=range(len(INSPECTED))),
        expand("profiled/{name}", name=PROFILED),
    output:
        touch("reported"),
    shell:
        "{JOB} report"
