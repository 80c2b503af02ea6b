"""Tests ECDSA and Hash_DRBG on NIST's validation files, which the user must provide."""

import json
import os
from pathlib import Path

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.inputs.record_layout import OK, kernel_layout
from gapsbench.runner.client import Session
from tests.kernel_outputs import kernel_outputs
from tests.support import BACKENDS, quick_variant, target

FOLDER = os.environ.get("GAPSBENCH_NIST_VECTORS")
pytestmark = [
    pytest.mark.parametrize("backend", BACKENDS),
    pytest.mark.skipif(not FOLDER, reason="GAPSBENCH_NIST_VECTORS names no folder of NIST's files"),
]


def _read(name):
    return json.loads(Path(FOLDER, f"{name}.json").read_bytes())


def _entry(operation, inputs, outputs):
    return {"operation": operation, "input": inputs, "output": outputs}


@pytest.mark.parametrize("variant", ["paper", "best", "gecc", "guess"])
def test_ecdsa(backend, variant, load_cases):
    vectors, entries = _read("ecdsa_p256"), _read("ecdsa_verify_cases")
    for case in vectors["cavp_sigver"] + vectors["cavp_siggen"]:
        signed = {field: case[field] for field in ("public", "digest", "r", "s")}
        entries.append(_entry("ecdsa_p256.verify", signed, {"valid": case.get("valid", True)}))
    for case in vectors["cavp_siggen"]:
        request = {"key": case["private_key"], "digest": case["digest"], "nonce": case["k"]}
        entries.append(_entry("ecdsa_p256.sign", request, {field: case[field] for field in "rs"}))
        key = {"scalar": case["private_key"]}
        entries.append(_entry("p256.mul_fixed", key, {"point": case["public"]}))
    outputs = kernel_outputs(load_cases(entries), quick_variant(variant, backend), target(backend))
    assert outputs == [entry["output"] for entry in entries]


def test_hash_drbg(backend):
    cases, layout = _read("hash_drbg_sha256")["cases"], kernel_layout("hash_drbg")
    runner = build.runner(target(backend))
    unit = build.unit("hash_drbg", Variant("paper"), target(backend))
    build.run_all([runner, unit])
    inputs = [{f: bytes.fromhex(case.get(f, "")) for f in layout.input.types} for case in cases]
    with Session(runner.path, [unit.path]) as session:
        records = session.open(unit.path, layout, b"").compute(list(map(layout.input.pack, inputs)))
    assert records
    assert list(map(layout.output.unpack, records)) == [
        {"returned_bits": bytes.fromhex(case["returned_bits"]), "status": OK} for case in cases
    ]
