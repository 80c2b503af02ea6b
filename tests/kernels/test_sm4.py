"""Compares SM4 with OpenSSL's, on data that is cut into chunks and shared among threads."""

import ctypes
import random

import pytest

from gapsbench.build import build, libraries
from gapsbench.catalog.variant import Variant
from gapsbench.inputs.record_layout import column, kernel_layout
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session
from tests.kernel_outputs import kernel_outputs
from tests.support import BACKENDS, needs_gpu, target

VARIANTS = ["li", "best"]

# GB/T 32907-2016, annex A, example 2. The key is also the plaintext.
KEY = bytes.fromhex("0123456789abcdeffedcba9876543210")
AFTER_A_MILLION = bytes.fromhex("595298c7c6fd271f0402f804c33d3f66")


def openssl(mode, key, data, iv=None, encrypt=True):
    try:
        crypto = ctypes.CDLL(str(libraries.locate("openssl").file))
    except libraries.UnavailableError as error:
        pytest.skip(f"OpenSSL: {error}")
    crypto.EVP_CIPHER_CTX_new.restype = crypto.EVP_get_cipherbyname.restype = ctypes.c_void_p
    if not (cipher := crypto.EVP_get_cipherbyname(f"SM4-{mode}".encode())):
        pytest.skip("this OpenSSL was built without SM4")
    context, written = ctypes.c_void_p(crypto.EVP_CIPHER_CTX_new()), ctypes.c_int()
    out = ctypes.create_string_buffer(len(data))
    assert crypto.EVP_CipherInit_ex(context, ctypes.c_void_p(cipher), None, key, iv, encrypt) == 1
    crypto.EVP_CIPHER_CTX_set_padding(context, 0)
    assert crypto.EVP_CipherUpdate(context, out, ctypes.byref(written), data, len(data)) == 1
    crypto.EVP_CIPHER_CTX_free(context)
    assert written.value == len(data)
    return out.raw


def _session(variant, backend):
    runner = build.runner(target(backend))
    unit = build.unit("sm4.ecb", Variant.parse(variant), target(backend))
    build.run_all([runner, unit])
    return Session(runner.path, [unit.path]), unit.path


def _ours(name, requests, variant, backend):
    session, unit = _session(variant, backend)
    with session:
        return [
            out["data"]
            for out in untimed_requests.answers(session, unit, kernel_layout(name), requests)
        ]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_the_million_iterations(variant, backend):
    """OFB mode yields all the iterations at once. In one batch, each must encrypt to the next."""
    chain = KEY + openssl("OFB", KEY, bytes(16 * 999_999), iv=KEY)
    (after,) = _ours("sm4.ecb", [{"key": KEY, "data": chain}], variant, backend)
    assert after == chain[16:] + AFTER_A_MILLION
    assert _ours("sm4.ecb_decrypt", [{"key": KEY, "data": after}], variant, backend) == [chain]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_random_lengths_agree_with_openssl(variant, backend, load_cases):
    rng, entries, expected = random.Random(4), [], []
    for bits in [*range(19), *range(12)]:
        key, counter = rng.randbytes(16), rng.randbytes(16)
        data = rng.randbytes(rng.getrandbits(bits))
        whole = data[: len(data) // 16 * 16]
        for name, given, answer in (
            ("ctr", {"data": data, "counter": counter}, openssl("CTR", key, data, counter)),
            ("ecb", {"data": whole}, openssl("ECB", key, whole)),
            ("ecb_decrypt", {"data": whole}, openssl("ECB", key, whole, encrypt=False)),
        ):
            fields = {field: value.hex() for field, value in (given | {"key": key}).items()}
            entries.append({"operation": f"sm4.{name}", "input": fields})
            expected.append({"data": answer.hex()})
    assert kernel_outputs(load_cases(entries), Variant(variant), target(backend)) == expected


@pytest.mark.parametrize(
    ("backend", "variant"),
    [
        *(("cpu", variant) for variant in VARIANTS),
        *(pytest.param("cuda", v, marks=needs_gpu) for v in [*VARIANTS, "best+chunks=waves"]),
    ],
)
@pytest.mark.parametrize("bits", [32, 64, 128])
def test_a_counter_carries_across_chunks(bits, backend, variant):
    """The carry comes in the first chunk, exactly at the middle, and at the last block."""
    rng, layout = random.Random(bits), kernel_layout("sm4.ctr")
    blocks = 2**20 if backend == "cuda" else 2**12
    key, data = rng.randbytes(16), rng.randbytes(16 * blocks)
    session, unit = _session(variant, backend)
    with session:
        for before in (1, blocks // 2, blocks - 1):
            counter = ((rng.getrandbits(128) | 2**bits - 1) + 1 - before).to_bytes(16)
            base = layout.pack_base({"key": key, "counter": counter})
            kernel = session.open(unit, layout, base, threads=2)
            ours = kernel({"data": column(data, blocks)})["data"].tobytes()
            assert ours == openssl("CTR", key, data, counter)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", ["sm4.ecb", "sm4.ecb_decrypt"])
def test_each_block_can_have_its_own_key(name, variant, backend):
    rng, count = random.Random(5), 1500
    keys, blocks = ([rng.randbytes(16) for _ in range(count)] for _ in range(2))
    session, unit = _session(variant, backend)
    with session:
        kernel = session.open(unit, kernel_layout(name, key_per_block=True), b"")
        ours = kernel.compute(list(map(bytes.__add__, keys, blocks)))
    pairs = zip(keys, blocks, strict=True)
    assert ours == [openssl("ECB", key, block, encrypt=name == "sm4.ecb") for key, block in pairs]
