"""Reads a unit's SASS, counts its operations in Fq, and reads the counters of Nsight Compute."""
