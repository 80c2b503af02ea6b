"""The checks that a kernel's outputs must pass before its time is kept (docs/measurement.md).

Where a new check goes depends on what it looks at:

- every timed batch, of any operation: check.py, called from `every_output`;
- all outputs of one operation, by its algebra: an `Identity` in identities.py;
- all outputs of a scheme, by running the rest of its protocol: inputs/protocols.py;
- fixed cases that a unit must answer before it is timed: known_answers.py;
- the outputs of earlier runs: stored_runs.py.

A check raises `WrongOutputError` and names the item. Its test, in tests/checks, plants a fault.
"""
