"""Runs studies: plans them, and has Snakemake build, measure and report them.

`reproduce` turns a `request` into a `plan`, and `snakemake_driver` starts Snakemake. `graph` gives
the Snakefile the plan's files and those that are `pending`, and the rules run the `jobs`.
"""
