"""The reference: plain Python for each operation, against which the kernels' outputs are checked.

The reference follows the textbooks and the standards, and shares no code with the kernels. A new
operation gets its entry in operations.py.
"""
