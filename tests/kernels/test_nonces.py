"""Tests the nonces that the SM9 kernels draw. A master key is its nonce, so set-up shows one."""

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.inputs.record_layout import OK, defaults_of, kernel_layout
from gapsbench.reference.nonces import nonce_stream
from gapsbench.reference.sm9_curve import N
from gapsbench.runner.client import Session
from tests.kernel_outputs import kernel_outputs
from tests.scheme_cases import ENC_MASTER, answer
from tests.support import BACKENDS, target

pytestmark = pytest.mark.parametrize("backend", BACKENDS)
KEY = bytes(range(32))
RETRIED = 900  # Under KEY, the first item whose first nonce gives Bob a key of zero.


def _batches(backend, operation, fields, sizes, key=None):
    """Runs batches that repeat one request in one process. Returns them, and their unpacker."""
    runner = build.runner(target(backend))
    unit = build.unit(operation, Variant("best"), target(backend))
    build.run_all([runner, unit])
    layout, values = kernel_layout(operation), defaults_of(operation) | fields
    with Session(runner.path, [unit.path]) as session:
        kernel = session.open(unit.path, layout, layout.pack_base(values))
        if key:
            kernel.seed(key)
        served = [kernel.compute([layout.input.pack(values)] * size) for size in sizes]
    return served, layout.output.unpack


def _nonces(backend, sizes, key=None):
    batches, unpack = _batches(backend, "sm9.enc_setup", {}, sizes, key)
    return [[int.from_bytes(unpack(item)["master_key"]) for item in batch] for batch in batches]


def test_no_two_items_batches_or_processes_share_a_nonce(backend):
    sizes = [200_000 if backend == "cuda" else 300, 50, 50]  # A GPU needs several chunks.
    drawn = [nonce for _ in range(2) for batch in _nonces(backend, sizes) for nonce in batch]
    assert len(set(drawn)) == 2 * sum(sizes)


def test_seeded_nonces_equal_those_of_the_reference(backend):
    expected = [next(nonce_stream(KEY, 0, item, N)) for item in range(300)]
    assert _nonces(backend, [300, 40], KEY) == [expected, expected[:40]]


def test_an_all_zero_key_is_drawn_again(backend):
    """One in 256 keys of one byte is zero."""
    system = answer("sm9.enc_setup", {"master_key": ENC_MASTER})
    fields = {"master_public": bytes.fromhex(system["master_public"]), "id": b"Bob"}
    (batch,), unpack = _batches(
        backend, "sm9.encap", fields | {"key_bytes": b"\1\0\0\0"}, [1500], KEY
    )
    outputs = list(map(unpack, batch))
    assert all(output["status"] == OK and any(output["key"]) for output in outputs)

    request = system | {"id": b"Bob".hex(), "key_bytes": 1}
    stream = nonce_stream(KEY, 0, RETRIED, N)
    first, second = (
        answer("sm9.encap", request | {"nonce": f"{next(stream):x}"}) for _ in range(2)
    )
    assert first == {"status": "invalid"}
    assert second == {field: outputs[RETRIED][field].hex() for field in second}


def test_the_kernel_draws_a_nonce_that_a_case_leaves_out(backend, load_cases):
    cases = load_cases([{"operation": "sm9.enc_setup", "input": {}}] * 2)
    first, second = kernel_outputs(cases, Variant("best"), target(backend))
    assert first != second
    assert first == answer("sm9.enc_setup", first)
