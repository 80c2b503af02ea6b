"""The table of each view, and the forms in which a table is written."""
