"""SM9's algorithms, step by step as GM/T 0044-2016 has them, on bytes.

Parameters and results have the names of the fields in operations.yaml.
"""

from functools import cache

from gapsbench.reference.nonces import Nonces, RefusedError, Values
from gapsbench.reference.sm9_curve import P1, P2, SM9, N, Q
from gapsbench.reference.symmetric import sm3, sm4_ecb


def kdf(z: bytes, size: int) -> bytes:
    return b"".join(sm3(z + (i + 1).to_bytes(4)) for i in range((size + 31) // 32))[:size]


def _hash(prefix: int, z: bytes) -> int:
    return int.from_bytes(kdf(bytes([prefix]) + z, 40)) % (N - 1) + 1


def h1(identity: bytes, hid: bytes) -> int:
    return _hash(1, identity + hid[:1])


def _word(value: bytes) -> int:
    return int.from_bytes(value, "little")


@cache
def g_of(master_public: bytes) -> bytes:
    """The standard's g: the pairing of the master public key with the other group's generator."""
    if len(master_public) == len(P1):
        return SM9.pairing(master_public, P2)
    return SM9.pairing(P1, master_public)


def _power_of_g(master_public: bytes, exponent: int) -> bytes:
    return SM9.power(g_of(master_public), exponent)


def _user_public_key(master_public: bytes, identity: bytes, hid: bytes) -> bytes:
    generator = P1 if len(master_public) == len(P1) else P2
    return SM9.add_points(SM9.multiply_point(generator, h1(identity, hid)), master_public)


def _point_to_send(r: int, master_public: bytes, recipient: bytes, hid: bytes) -> bytes:
    point = SM9.multiply_point(_user_public_key(master_public, recipient, hid), r)
    if not any(point):
        raise RefusedError("no_user_key")
    return point


def _in_g1(point: bytes) -> bool:
    x, y = int.from_bytes(point[:32]), int.from_bytes(point[32:])
    return x < Q and y < Q and (y**2 - x**3 - 5) % Q == 0


def _received_pairing(point: bytes, key: bytes) -> bytes:
    if not _in_g1(point):
        raise RefusedError("bad_point")
    return SM9.pairing(point, key)


def setup(generator: bytes, nonces: Nonces) -> Values:
    secret = next(nonces)
    public = SM9.multiply_point(generator, secret)
    return {"master_key": secret.to_bytes(32), "master_public": public}


def keygen(generator: bytes, master_key: bytes, hid: bytes, id: bytes) -> Values:
    t1 = (h1(id, hid) + int.from_bytes(master_key)) % N
    if t1 == 0:
        raise RefusedError("no_user_key")
    return {"key": SM9.multiply_point(generator, int.from_bytes(master_key) * pow(t1, -1, N) % N)}


def sign(master_public: bytes, key: bytes, message: bytes, nonces: Nonces) -> Values:
    for r in nonces:
        h = _hash(2, message + _power_of_g(master_public, r))
        if r != h:
            return {"h": h.to_bytes(32), "s": SM9.multiply_point(key, (r - h) % N)}
    raise RefusedError("bad_nonce")


def verify(
    master_public: bytes, hid: bytes, id: bytes, message: bytes, h: bytes, s: bytes
) -> Values:
    claimed = int.from_bytes(h)
    valid = 0 < claimed < N and _in_g1(s)
    if valid:
        u = SM9.pairing(s, _user_public_key(master_public, id, hid))
        valid = _hash(2, message + SM9.product(u, _power_of_g(master_public, claimed))) == claimed
    return {"valid": int(valid).to_bytes(4, "little")}


def _is_zero(key: bytes) -> bool:
    """False for the empty key of an empty message, which no other nonce would change."""
    return bool(key) and not any(key)


def _send(
    master_public: bytes, hid: bytes, identity: bytes, sizes: tuple[int, int], nonces: Nonces
) -> tuple[bytes, bytes, bytes]:
    """The sender's point C, and the derived keys K1 and K2, which have these sizes."""
    for r in nonces:
        c = _point_to_send(r, master_public, identity, hid)
        key = kdf(c + _power_of_g(master_public, r) + identity, sum(sizes))
        if not _is_zero(key[: sizes[0]]):
            return c, key[: sizes[0]], key[sizes[0] :]
    raise RefusedError("zero_key")


def _receive(key: bytes, identity: bytes, c: bytes, sizes: tuple[int, int]) -> tuple[bytes, bytes]:
    derived = kdf(c + _received_pairing(c, key) + identity, sum(sizes))
    if _is_zero(derived[: sizes[0]]):
        raise RefusedError("zero_key")
    return derived[: sizes[0]], derived[sizes[0] :]


def encap(master_public: bytes, hid: bytes, id: bytes, key_bytes: bytes, nonces: Nonces) -> Values:
    c, key, _ = _send(master_public, hid, id, (_word(key_bytes), 0), nonces)
    return {"key": key, "ciphertext": c}


def decap(key: bytes, id: bytes, ciphertext: bytes, key_bytes: bytes) -> Values:
    return {"key": _receive(key, id, ciphertext, (_word(key_bytes), 0))[0]}


def _xor(a: bytes, b: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def encrypt(
    master_public: bytes, hid: bytes, id: bytes, message: bytes, cipher: bytes, nonces: Nonces
) -> Values:
    sm4, padding = _word(cipher), 16 - len(message) % 16
    c1, k1, k2 = _send(master_public, hid, id, (16 if sm4 else len(message), 32), nonces)
    c2 = sm4_ecb(k1, message + bytes([padding]) * padding) if sm4 else _xor(message, k1)
    return {"ciphertext": c1 + sm3(c2 + k2) + c2}


def decrypt(key: bytes, ciphertext: bytes, id: bytes, cipher: bytes) -> Values:
    sm4, c1, c3, c2 = _word(cipher), ciphertext[:64], ciphertext[64:96], ciphertext[96:]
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
    return {"nonce": r.to_bytes(32), "point": _point_to_send(r, master_public, peer_id, hid)}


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
    r, paired = int.from_bytes(nonce), _received_pairing(peer_point, key)
    g_to_r, g3 = _power_of_g(master_public, r), SM9.power(paired, r)
    if _word(role):  # The responder, whom the standard calls B.
        g1, g2, messages = paired, g_to_r, peer_id + id + peer_point + point
        tags = b"\x82", b"\x83"
    else:
        g1, g2, messages = g_to_r, paired, id + peer_id + point + peer_point
        tags = b"\x83", b"\x82"
    sent, expected = (sm3(tag + g1 + sm3(g2 + g3 + messages)) for tag in tags)
    if peer_confirmation not in (b"", expected):
        raise RefusedError("bad_confirmation")
    shared = kdf(messages + g1 + g2 + g3, _word(key_bytes))
    return {"key": shared, "confirmation": sent, "peer_confirmation": expected}
