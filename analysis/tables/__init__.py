"""Makes the table of each view, and writes a table as Markdown, CSV and LaTeX."""
