"""Runs studies: plans them, and has Snakemake build, measure and report them.

`reproduce` turns a `request` into a `plan`, and `pending` finds what the cache and the stored
results lack of it. `graph` presents the plan to the Snakefile, whose rules run the `jobs`.
"""
