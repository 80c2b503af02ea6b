"""Tests the nonces of ECDSA and the SM2 signature, and batches whose items share inversions."""

import hashlib
from contextlib import contextmanager
from itertools import count, islice

import pytest

from gapsbench.build import build
from gapsbench.inputs.record_layout import OK, defaults_of, kernel_layout
from gapsbench.reference.nonces import nonce_stream
from gapsbench.reference.prime_curves import P256, SM2, encode
from gapsbench.reference.signatures import SIGNERS, nonce_of
from gapsbench.runner.client import Session
from tests.known_answers import family_cases
from tests.support import BACKENDS, quick_variant, target

pytestmark = pytest.mark.parametrize("backend", BACKENDS)
KEY = bytes(range(32))
ECDSA = "ecdsa_p256.sign"
REQUEST = {
    "key": (1).to_bytes(32),
    "public": encode(SM2.generator),
    "digest": bytes(32),
    "message": b"abc",
}


@contextmanager
def _kernel(backend, operation, variant):
    runner = build.runner(target(backend))
    unit = build.unit(operation, quick_variant(variant, backend), target(backend))
    build.run_all([runner, unit])
    with Session(runner.path, [unit.path]) as session:
        layout = kernel_layout(operation)
        yield session.open(unit.path, layout, layout.pack_base(defaults_of(operation)))


def _nonces(kernel, operation, size, **changes):
    """Signs a batch, and recovers the nonces from its signatures."""
    layout, values = kernel_layout(operation), defaults_of(operation) | REQUEST | changes
    outputs = [layout.output.unpack(r) for r in kernel.compute([layout.input.pack(values)] * size)]
    assert {output["status"] for output in outputs} == {OK}
    return [nonce_of(operation, values | output) for output in outputs]


@pytest.mark.parametrize("variant", ["best", "guess"])
def test_no_two_signatures_share_a_nonce(backend, variant):
    size, drawn = 100_000 if backend == "cuda" else 300, []  # A GPU needs several chunks.
    for _ in range(2):
        with _kernel(backend, "sm2.sign", variant) as kernel:
            drawn += _nonces(kernel, "sm2.sign", 50)
            kernel.prepare(size + 70)
            drawn += [k for n in (size, 50, 50) for k in _nonces(kernel, "sm2.sign", n)]
    assert len(set(drawn)) == 2 * (size + 150)


@pytest.mark.parametrize("operation", SIGNERS)
def test_prepared_nonces_are_taken_in_order_and_once(backend, operation):
    """With a seed, a batch for which too few are left starts the stream again."""
    stream = [next(nonce_stream(KEY, 0, item, SIGNERS[operation].n)) for item in range(310)]
    with _kernel(backend, operation, "best") as kernel:
        kernel.seed(KEY)
        kernel.prepare(310)
        assert _nonces(kernel, operation, 3) == stream[:3]
        assert _nonces(kernel, operation, 2, nonce=(7).to_bytes(32)) == [7, 7]
        assert _nonces(kernel, operation, 300) == stream[5:305]
        assert _nonces(kernel, operation, 6) == stream[:6]


def _drbg_nonce(item):
    """An item's nonces by Hash_DRBG (SP 800-90A, 10.1.1), from a new instance's first request."""
    material = KEY + bytes(8) + item.to_bytes(4, "little")
    digests = (hashlib.sha256(bytes([i]) + (440).to_bytes(4) + material).digest() for i in (1, 2))
    v = int.from_bytes(b"".join(digests)[:55])
    blocks = (int.from_bytes(hashlib.sha256((v + i).to_bytes(55)).digest()) for i in count())
    return (k for k in blocks if 0 < k < P256.n)


@pytest.mark.parametrize("variant", ["best", "gecc", "guess"])
def test_a_nonce_that_gives_no_s_is_drawn_again(backend, variant):
    streams = _drbg_nonce if variant == "guess" else lambda i: nonce_stream(KEY, 0, i, P256.n)
    first, second = zip(*(islice(streams(item), 2) for item in range(5)), strict=True)
    digest = (-P256.x_of_sum(first[2]) % P256.n).to_bytes(32)
    with _kernel(backend, ECDSA, variant) as kernel:
        kernel.seed(KEY)
        assert _nonces(kernel, ECDSA, 5, digest=digest) == [*first[:2], second[2], *first[3:]]


@pytest.mark.parametrize("variant", ["best", "gecc", "guess"])
@pytest.mark.parametrize("name", ["sm2.mul", "ecdsa_p256.verify"])
def test_bad_items_spoil_none_that_share_their_thread(backend, name, variant, load_cases):
    family = "ec_mul" if name == "sm2.mul" else "ec_verify"
    entries = [case for case in family_cases(family) if case["operation"] == name]
    layout, cases = kernel_layout(name), load_cases(entries)
    records = [layout.input.pack(case.values) for case in cases]
    copies = (150_000 if backend == "cuda" else 300) // len(records)
    with _kernel(backend, name, variant) as kernel:
        outputs = kernel.compute(records * copies)
    ((field, kind),) = layout.output.types.items()
    assert outputs == [kind.parse(entry["output"][field]) for entry in entries] * copies
