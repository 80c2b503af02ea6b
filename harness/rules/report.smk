# The rules that turn stored results into tables, figures and the report.


rule table:
    """Store a study's rows and write its table. The figures of its view appear beside it."""
    input:
        graph.results_of_study,
    output:
        multiext(f"{graph.figures}/{{study}}", ".md", ".csv", ".tex"),
    log:
        f"{graph.logs}/table-{{study}}.log",
    localrule: True
    shell:
        "{JOB} table {wildcards.study:q} > {log:q} 2>&1"


rule report:
    """Write the summary and the report, which cover every study that is stored for the machine."""
    input:
        graph.all_tables,
    output:
        update(graph.report),
        update(f"{graph.results}/summary.csv"),
        update(f"{graph.results}/skipped.csv"),
    log:
        f"{graph.logs}/report.log",
    localrule: True
    shell:
        "{JOB} report > {log:q} 2>&1"
