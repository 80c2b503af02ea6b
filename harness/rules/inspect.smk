# The rules that look into a kernel: its machine code, and its hardware counters.


rule sass:
    """Count the instructions, and the operations in Fq, of a study's kernels. No GPU is needed."""
    input:
        graph.builds_to_inspect,
    output:
        update(f"{graph.results}/sass/{{study}}.json.gz"),
    log:
        f"{graph.logs}/sass-{{study}}.log",
    threads: graph.cores
    shell:
        "{JOB} sass {wildcards.study:q} > {log:q} 2>&1"


rule profile:
    """Run one measured kernel under Nsight Compute, and store the counters beside its samples."""
    input:
        graph.measurement_to_profile,
    output:
        f"{graph.results}/manifests/profile-{{name}}.json",
    log:
        f"{graph.logs}/profile-{{name}}.log",
    threads: graph.cores
    resources:
        gpu=graph.gpus,
        writers=1,
    shell:
        "{JOB} profile {wildcards.name:q} > {log:q} 2>&1"
