"""ECDSA (FIPS 186-4) and the SM2 signature (GB/T 32918.2-2016), step by step, on bytes.

Parameters and results have the names of the fields in operations.yaml.
"""

from gapsbench.reference.nonces import Nonces, RefusedError, Values
from gapsbench.reference.prime_curves import CURVES, SM2, Curve, decode, encode
from gapsbench.reference.symmetric import sm3

# The curve of each operation that signs.
SIGNERS = {"sm2.sign": SM2} | {f"ecdsa_{name}.sign": curve for name, curve in CURVES.items()}


def _valid(valid: bool) -> Values:
    return {"valid": valid.to_bytes(4, "little")}


def _are_in_range(curve: Curve, public: bytes, *numbers: bytes) -> bool:
    return curve.contains(decode(public)) and all(0 < int.from_bytes(x) < curve.n for x in numbers)


def ecdsa_sign(curve: Curve, key: bytes, digest: bytes, nonces: Nonces) -> Values:
    for k in nonces:
        r = (curve.x_of_sum(k) or 0) % curve.n
        s = pow(k, -1, curve.n) * (int.from_bytes(digest) + r * int.from_bytes(key)) % curve.n
        if r and s:
            return {"r": r.to_bytes(32), "s": s.to_bytes(32)}
    raise RefusedError("bad_nonce")


def ecdsa_verify(curve: Curve, public: bytes, digest: bytes, r: bytes, s: bytes) -> Values:
    if not _are_in_range(curve, public, r, s):
        return _valid(False)
    w = pow(int.from_bytes(s), -1, curve.n)
    u1, u2 = (int.from_bytes(x) * w % curve.n for x in (digest, r))
    x = curve.x_of_sum(u1, u2, decode(public))
    return _valid(x is not None and x % curve.n == int.from_bytes(r))


def sm2_digest(public: bytes, identity: bytes, message: bytes) -> int:
    curve = encode((SM2.q - 3, SM2.b)) + encode(SM2.generator)
    z = sm3((8 * len(identity)).to_bytes(2) + identity + curve + public)
    return int.from_bytes(sm3(z + message))


def sm2_sign(key: bytes, public: bytes, id: bytes, message: bytes, nonces: Nonces) -> Values:
    d, e, n = int.from_bytes(key), sm2_digest(public, id, message), SM2.n
    for k in nonces:
        r = (e + (SM2.x_of_sum(k) or 0)) % n
        s = pow(1 + d, -1, n) * (k - r * d) % n
        if r and r + k != n and s:
            return {"r": r.to_bytes(32), "s": s.to_bytes(32)}
    raise RefusedError("bad_nonce")


def sm2_verify(public: bytes, id: bytes, message: bytes, r: bytes, s: bytes) -> Values:
    t = (int.from_bytes(r) + int.from_bytes(s)) % SM2.n
    if not (t and _are_in_range(SM2, public, r, s)):
        return _valid(False)
    x = SM2.x_of_sum(int.from_bytes(s), t, decode(public))
    e = sm2_digest(public, id, message)
    return _valid(x is not None and (e + x) % SM2.n == int.from_bytes(r))


def nonce_of(signer: str, values: Values) -> int:
    """Recovers the nonce of a signature from its private key. Zero if no nonce fits."""
    n = SIGNERS[signer].n
    d, r, s = (int.from_bytes(values[field]) for field in ("key", "r", "s"))
    if signer == "sm2.sign":
        return (s * (1 + d) + r * d) % n
    return (int.from_bytes(values["digest"]) + r * d) * pow(s, -1, n) % n if s % n else 0
