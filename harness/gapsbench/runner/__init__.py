"""The Python side of the runner, the process that loads units and runs their kernels."""
