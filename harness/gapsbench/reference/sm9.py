"""SM9's algorithms, step by step as GM/T 0044-2016 has them, on bytes.

Parameters and results are the fields of operations.yaml. `nonces` yields the secret numbers to try.
"""

from functools import cache

from gapsbench.reference import sm9_curve
from gapsbench.reference.nonces import Nonces, RefusedError
from gapsbench.reference.sm9_field import Element, N, Q
from gapsbench.reference.symmetric import sm3, sm4_ecb

Values = dict[str, bytes]


def kdf(z: bytes, size: int) -> bytes:
    return b"".join(sm3(z + (i + 1).to_bytes(4)) for i in range((size + 31) // 32))[:size]


def _hash(prefix: int, z: bytes) -> int:
    return int.from_bytes(kdf(bytes([prefix]) + z, 40)) % (N - 1) + 1


def h1(identity: bytes, hid: bytes) -> int:
    return _hash(1, identity + hid[:1])


def _number(word: bytes) -> int:
    return int.from_bytes(word, "little")


def _times(scalar: int, point: bytes) -> bytes:
    return sm9_curve.encode(sm9_curve.multiply(sm9_curve.decode(point), scalar), len(point))


def _pair(g1: bytes, g2: bytes) -> Element:
    return sm9_curve.pairing(sm9_curve.decode(g1), sm9_curve.decode(g2))


@cache
def g_of(master_public: bytes) -> bytes:
    if len(master_public) == len(sm9_curve.P1):
        return _pair(master_public, sm9_curve.P2).encode()
    return _pair(sm9_curve.P1, master_public).encode()


def _power_of_g(master_public: bytes, exponent: int) -> Element:
    return Element.decode(g_of(master_public)) ** exponent


def _point_of(master_public: bytes, identity: bytes, hid: bytes) -> bytes:
    generator = sm9_curve.P1 if len(master_public) == len(sm9_curve.P1) else sm9_curve.P2
    multiple = sm9_curve.multiply(sm9_curve.decode(generator), h1(identity, hid))
    return sm9_curve.encode(
        sm9_curve.add(multiple, sm9_curve.decode(master_public)), len(generator)
    )


def _addressed(r: int, master_public: bytes, identity: bytes, hid: bytes) -> bytes:
    point = _times(r, _point_of(master_public, identity, hid))
    if not any(point):
        raise RefusedError("no_user_key")
    return point


def _in_g1(point: bytes) -> bool:
    x, y = int.from_bytes(point[:32]), int.from_bytes(point[32:])
    return x < Q and y < Q and (y**2 - x**3 - 5) % Q == 0


def _received_pairing(point: bytes, key: bytes) -> Element:
    if not _in_g1(point):
        raise RefusedError("bad_point")
    return _pair(point, key)


def setup(generator: bytes, nonces: Nonces) -> Values:
    secret = next(nonces)
    return {"master_key": secret.to_bytes(32), "master_public": _times(secret, generator)}


def keygen(generator: bytes, master_key: bytes, hid: bytes, id: bytes) -> Values:
    t1 = (h1(id, hid) + int.from_bytes(master_key)) % N
    if t1 == 0:
        raise RefusedError("no_user_key")
    return {"key": _times(int.from_bytes(master_key) * pow(t1, -1, N) % N, generator)}


def sign(master_public: bytes, key: bytes, message: bytes, nonces: Nonces) -> Values:
    for r in nonces:
        h = _hash(2, message + _power_of_g(master_public, r).encode())
        if r != h:
            return {"h": h.to_bytes(32), "s": _times((r - h) % N, key)}
    raise RefusedError("bad_nonce")


def verify(
    master_public: bytes, hid: bytes, id: bytes, message: bytes, h: bytes, s: bytes
) -> Values:
    claimed = int.from_bytes(h)
    valid = 0 < claimed < N and _in_g1(s)
    if valid:
        w = _pair(s, _point_of(master_public, id, hid)) * _power_of_g(master_public, claimed)
        valid = _hash(2, message + w.encode()) == claimed
    return {"valid": int(valid).to_bytes(4, "little")}


def _is_zero(key: bytes) -> bool:
    """An empty message's empty key is not: no nonce could mend that."""
    return bool(key) and not any(key)


def _send(
    master_public: bytes, hid: bytes, identity: bytes, sizes: tuple[int, int], nonces: Nonces
) -> tuple[bytes, bytes, bytes]:
    """C, K1 and K2."""
    for r in nonces:
        c = _addressed(r, master_public, identity, hid)
        key = kdf(c + _power_of_g(master_public, r).encode() + identity, sum(sizes))
        if not _is_zero(key[: sizes[0]]):
            return c, key[: sizes[0]], key[sizes[0] :]
    raise RefusedError("zero_key")


def _receive(key: bytes, identity: bytes, c: bytes, sizes: tuple[int, int]) -> tuple[bytes, bytes]:
    derived = kdf(c + _received_pairing(c, key).encode() + identity, sum(sizes))
    if _is_zero(derived[: sizes[0]]):
        raise RefusedError("zero_key")
    return derived[: sizes[0]], derived[sizes[0] :]


def encap(master_public: bytes, hid: bytes, id: bytes, key_bytes: bytes, nonces: Nonces) -> Values:
    c, key, _ = _send(master_public, hid, id, (_number(key_bytes), 0), nonces)
    return {"key": key, "ciphertext": c}


def decap(key: bytes, id: bytes, ciphertext: bytes, key_bytes: bytes) -> Values:
    return {"key": _receive(key, id, ciphertext, (_number(key_bytes), 0))[0]}


def _xor(a: bytes, b: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def encrypt(
    master_public: bytes, hid: bytes, id: bytes, message: bytes, cipher: bytes, nonces: Nonces
) -> Values:
    sm4, padding = _number(cipher), 16 - len(message) % 16
    c1, k1, k2 = _send(master_public, hid, id, (16 if sm4 else len(message), 32), nonces)
    c2 = sm4_ecb(k1, message + bytes([padding]) * padding) if sm4 else _xor(message, k1)
    return {"ciphertext": c1 + sm3(c2 + k2) + c2}


def decrypt(key: bytes, ciphertext: bytes, id: bytes, cipher: bytes) -> Values:
    sm4, c1, c3, c2 = _number(cipher), ciphertext[:64], ciphertext[64:96], ciphertext[96:]
    if len(c3) < 32 or (sm4 and (not c2 or len(c2) % 16)):
        raise RefusedError("bad_length")
    k1, k2 = _receive(key, id, c1, (16 if sm4 else len(c2), 32))
    if sm3(c2 + k2) != c3:
        raise RefusedError("bad_tag")
    if not sm4:
        return {"message": _xor(c2, k1)}
    padded = sm4_ecb(k1, c2, decrypt=True)
    if not 1 <= padded[-1] <= 16 or not padded.endswith(padded[-1:] * padded[-1]):
        raise RefusedError("bad_padding")
    return {"message": padded[: -padded[-1]]}


def exch_message(master_public: bytes, hid: bytes, peer_id: bytes, nonces: Nonces) -> Values:
    r = next(nonces)
    return {"nonce": r.to_bytes(32), "point": _addressed(r, master_public, peer_id, hid)}


def exch_key(
    *,
    master_public: bytes,
    role: bytes,
    key: bytes,
    id: bytes,
    nonce: bytes,
    point: bytes,
    peer_id: bytes,
    peer_point: bytes,
    peer_confirmation: bytes,
    key_bytes: bytes,
) -> Values:
    r, theirs = int.from_bytes(nonce), _received_pairing(peer_point, key)
    a_then_b = -1 if _number(role) else 1
    g1, g2 = (_power_of_g(master_public, r).encode(), theirs.encode())[::a_then_b]
    g3 = (theirs**r).encode()
    messages = b"".join((id, peer_id)[::a_then_b] + (point, peer_point)[::a_then_b])
    inner = sm3(g2 + g3 + messages)
    sent, expected = (sm3(b"\x83" + g1 + inner), sm3(b"\x82" + g1 + inner))[::a_then_b]
    if peer_confirmation not in (b"", expected):
        raise RefusedError("bad_confirmation")
    shared = kdf(messages + g1 + g2 + g3, _number(key_bytes))
    return {"key": shared, "confirmation": sent, "peer_confirmation": expected}
