"""Turns stored results into tables and figures. Never runs a kernel."""
