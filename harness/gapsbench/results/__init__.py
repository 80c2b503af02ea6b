"""Defines the format of stored results, and reads and writes the folders that hold them."""
