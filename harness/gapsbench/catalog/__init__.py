"""Reads the switches, presets and operations that variants/ declares, and makes variants of them.

A new switch or operation needs no change here. The comment at the top of variants/switches.yaml
or variants/operations.yaml says how to add one.
"""
