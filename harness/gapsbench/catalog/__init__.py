"""Reads the switches, presets and operations that variants/ declares, and makes variants of them.

Neither a new switch nor a new operation changes this package. A switch is an entry in
variants/switches.yaml, which the kernels read as Config::NAME. An operation is an entry in
variants/operations.yaml, its C++ type, and its reference in gapsbench/reference/operations.py.
"""
