"""Draws the figures of each view with Matplotlib."""
