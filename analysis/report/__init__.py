"""Writes all the files of a machine: its summary, tables, figures and HTML report."""
