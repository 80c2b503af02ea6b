"""Turns stored samples into numbers: rates, intervals, verdicts and the threshold η."""
