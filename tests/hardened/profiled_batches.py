"""Runs batches that differ only in their secrets. test_counters.py starts it under Nsight Compute.

Usage: python -m tests.hardened.profiled_batches VARIANT EXAMPLES.json

The file has the public values of each operation. All operations run with the first kind of secret
in KINDS, then all with the second, and so on. Only those runs are shown to the profiler.
"""

import ctypes
import json
import sys
from pathlib import Path

import numpy as np

import gapsbench
from gapsbench.catalog import catalog
from gapsbench.inputs.value_types import VALUE_TYPES, Choice, Word

KINDS = ("random", "few ones", "many ones")
COUNTS = (200, 2**15)  # Teams of lanes take the first batch, and single threads the second.


def _secrets(kind, value_type, count, length):
    """A row for each item. Only random secrets differ between the threads of a warp."""
    if value_type.group:
        scalars = _secrets(kind, VALUE_TYPES["scalar"], count, 32)
        outputs = gapsbench.kernel(value_type.group.fixed_base)(scalar=scalars)
        return outputs["value" if "value" in outputs else "point"]
    rows = np.random.default_rng(1).integers(0, 256, (count, length), np.uint8)
    if kind != "random":
        rows[:] = 0 if kind == "few ones" else 0xFF
    rows[:, 0] &= 0x7F  # Every curve's order is above 2^255.
    rows[:, -1] |= 1
    return rows


def _fields(name, values, kind, count):
    operation, fields = catalog.operations()[name], {}
    for field, value in values.items():
        value_type = VALUE_TYPES[operation.given_fields()[field]]
        if field in operation.secret:
            rows = 1 if field in operation.table else count
            fields[field] = _secrets(kind, value_type, rows, 16 if field == "data" else len(value))
        elif isinstance(value_type, Word):
            number = int.from_bytes(value, "little")
            fields[field] = value_type.names[number] if isinstance(value_type, Choice) else number
        else:
            fields[field] = value
    if "data" in fields:  # SM4's blocks form one message.
        fields["data"] = fields["data"].ravel()
    return fields


def main(variant, file):
    examples = [
        (name, {field: bytes.fromhex(value) for field, value in values.items()})
        for name, values in json.loads(Path(file).read_text())
    ]
    kernels = {name: gapsbench.kernel(name, variant, "cuda") for name, _ in examples}
    rounds = [
        [
            (kernels[name], _fields(name, values, kind, count))
            for name, values in examples
            for count in COUNTS
        ]
        for kind in KINDS
    ]
    driver = ctypes.CDLL("libcuda.so.1")
    # A round before the profile fills the tables and the cache of identities.
    for number, batches in enumerate([rounds[-1], *rounds]):
        for kernel, fields in batches:
            statuses = set(kernel(**fields)["status"])
            # The ciphertext was made for another key.
            assert statuses == {"bad_tag" if kernel.name == "sm9.decrypt" else "ok"}, kernel
        if number == 0:
            driver.cuProfilerStart()
    driver.cuProfilerStop()


if __name__ == "__main__":
    main(*sys.argv[1:])
