"""Static counts of the machine code in a CUDA unit."""
