"""The command line, with one module for each command."""

import os

# Importing NumPy would start a thread for each core, and those spin while they wait.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
