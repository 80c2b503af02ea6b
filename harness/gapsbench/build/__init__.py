"""Compiles units and programs, and caches each under a hash of all that the compiler read."""
