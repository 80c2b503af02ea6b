"""Runs the kernels on a caller's data, within the caller's process (docs/guides/library.md)."""
