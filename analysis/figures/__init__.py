"""The figures of each view, drawn with Matplotlib."""
