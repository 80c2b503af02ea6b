"""Reads and checks study files, which say what to measure and how to show it."""
