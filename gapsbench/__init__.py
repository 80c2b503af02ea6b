"""A research harness for GPU cryptography."""

__version__ = "0.1.0"
