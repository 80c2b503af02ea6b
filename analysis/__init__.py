"""Turns stored results into tables and figures, without ever running a kernel.

statistics/ loads the samples and computes numbers from them, tables/ and figures/ present those,
and report/ writes the files. A new view, which is a kind of table, is registered in views.py.
"""

import warnings

# pandas 2 warns of how pandas 3 joins empty columns. Both ways give the same tables here.
warnings.filterwarnings("ignore", "The behavior of DataFrame concat", module=f"{__name__}.*")
