"""The checks that outputs must pass before their time is kept (docs/explanation/measurement.md).

Where a new check goes depends on what it looks at:

- every timed batch, of any operation: `every_output` in check.py, which `LoadedKernel.check` calls;
- all outputs of one operation, by its algebra: an `Identity` in identities.py;
- all outputs of a scheme, by running the rest of its protocol: inputs/protocols.py;
- all outputs of an operation without algebra, by its plain twin: timing/loaded_kernel.py;
- the signatures of a signer with its own nonce generator: own_nonces.py;
- fixed cases, which adapters and `compare` must pass: reference/standard_cases.json and
  inputs/edge_cases.py, which known_answers.py runs;
- the outputs of earlier runs: stored_runs.py.

A check raises `WrongOutputError` and names the item; within a protocol, `_require` does that. Its
test, in tests/checks, plants a fault.
"""
