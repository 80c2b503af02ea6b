"""Passes signatures, ciphertexts and keys between the kernels and gmalg, in both directions."""

import random

import gmalg
import pytest

from gapsbench.catalog.variant import Variant
from gapsbench.reference.sm9_curve import N
from tests.kernel_outputs import REFUSED, kernel_outputs
from tests.support import BACKENDS, target

pytestmark = [
    pytest.mark.parametrize("variant", ["paper", "best"]),
    pytest.mark.parametrize("backend", BACKENDS),
]


@pytest.fixture
def rng(variant):
    return random.Random(variant)


@pytest.fixture
def ours(backend, variant, load_cases):
    """A function that runs one SM9 operation on bytes. Our points lack gmalg's leading 04."""

    def run(operation, **fields):
        written = {k: v.hex() if isinstance(v, bytes) else v for k, v in fields.items()}
        cases = load_cases([{"operation": f"sm9.{operation}", "input": written}])
        (output,) = kernel_outputs(cases, Variant(variant), target(backend))
        assert output != REFUSED
        return [bytes.fromhex(v) if isinstance(v, str) else v for v in output.values()]

    return run


def _secret(rng):
    return rng.randrange(1, N).to_bytes(32)


def _text(rng):
    return rng.randbytes(rng.randrange(1, 150))


def _user(ours, rng, scheme, hid, secret):
    """Makes a user in gmalg, and checks that the kernels derive the same keys for that user."""
    suffix = "s" if scheme == "sign" else "e"
    purpose = "sign" if scheme == "sign" else "encrypt"
    public = getattr(gmalg.SM9KGC(), f"generate_mpk_{purpose}")(secret)
    system = {f"hid_{suffix}": hid, f"mpk_{suffix}": public}
    name = _text(rng)
    center = gmalg.SM9KGC(**system, **{f"msk_{suffix}": secret})
    key = getattr(center, f"generate_sk_{purpose}")(name)
    setup = "sign_setup" if scheme == "sign" else "enc_setup"
    assert ours(setup, master_key=secret) == [secret, public[1:]]
    assert ours(f"{scheme}_keygen", master_key=secret, id=name) == [key[1:]]
    user = gmalg.SM9(**system, **{f"sk_{suffix}": key}, uid=name, rnd_fn=rng.getrandbits)
    return user, public[1:], name, key[1:]


def test_signatures(ours, rng):
    theirs, public, name, key = _user(ours, rng, "sign", b"\1", _secret(rng))
    message = _text(rng)
    h, s = ours("sign", master_public=public, key=key, message=message, nonce=_secret(rng))
    assert theirs.verify(message, h, b"\4" + s)
    h, s = theirs.sign(message)
    signed = {"master_public": public, "id": name, "h": h, "s": s[1:]}
    assert ours("verify", message=message, **signed) == [True]
    assert ours("verify", message=message + b"\0", **signed) == [False]


def test_encapsulation_and_encryption(ours, rng):
    theirs, public, name, key = _user(ours, rng, "enc", b"\3", _secret(rng))
    to = {"master_public": public, "id": name, "nonce": _secret(rng)}
    shared, c = ours("encap", key_bytes=45, **to)
    assert theirs.decapsulate(b"\4" + c, 45) == shared
    shared, c = theirs.encapsulate(17, name)
    assert ours("decap", key=key, id=name, ciphertext=c[1:], key_bytes=17) == [shared]

    message = _text(rng)
    assert theirs.decrypt(b"\4" + ours("encrypt", message=message, **to)[0]) == message
    sealed = theirs.encrypt(message, name)[1:]
    assert ours("decrypt", key=key, id=name, ciphertext=sealed) == [message]


def test_key_exchange_in_both_roles(ours, rng):
    secret = _secret(rng)
    theirs, public, peer, _ = _user(ours, rng, "exch", b"\2", secret)
    (key,) = ours("exch_keygen", master_key=secret, id=b"us")
    known = {"master_public": public, "peer_id": peer}
    modes = {"initiator": gmalg.KEYXCHG_MODE.RESPONDER, "responder": gmalg.KEYXCHG_MODE.INITIATOR}
    for role, mode in modes.items():
        r, peer_point = theirs.begin_key_exchange(b"us")
        nonce, point = ours("exch_message", nonce=_secret(rng), **known)
        own = {"role": role, "key": key, "id": b"us", "nonce": nonce, "point": point}
        shared, *_ = ours("exch_key", peer_point=peer_point[1:], key_bytes=40, **own, **known)
        assert shared == theirs.end_key_exchange(40, r, peer_point, b"us", b"\4" + point, mode)
