"""Runs the kernels on a caller's own data, within the caller's process: see docs/library.md."""
