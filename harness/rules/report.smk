rule report:
    """The summary, tables and figures."""
    input:
        "all_measured",
        expand("inspected/{number}", number=range(len(JOBS.inspected))),
        expand("profiled/{name}", name=JOBS.profiled),
    output:
        touch("reported"),
    localrule: True
    shell:
        "{JOB} report"
