# Snakemake reads these options in every call of the Snakefile beside this folder.

# The workflow locks the results' folder itself, and that lock ends with its process. So after a
# killed run, the same command goes on.
nolock: true
rerun-incomplete: true

# The content of the results decides what is outdated, so Snakemake need keep no record of its jobs.
drop-metadata: true

# The default scheduler needs a solver, and these jobs leave it nothing to gain.
scheduler: greedy
