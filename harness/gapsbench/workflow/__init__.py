"""Plans a run from its studies, and has Snakemake build, measure and report it."""
