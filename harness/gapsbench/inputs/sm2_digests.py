"""Lets the ECDSA kernel verify an SM2 signature of a ready digest, which SM2's kernel cannot take.

SM2 accepts if the x of [s]G + [r + s]P is r - e modulo N. ECDSA accepts if the x of
[z / s']G + [r' / s']P is r'. With r' = r - e, s' = r' / (r + s) and z = s s', the two are one test.
"""

from gapsbench.inputs.record_layout import Values
from gapsbench.reference.prime_curves import SM2, decode, encode


def _request(public: bytes, digest: int, r: int, s: int) -> Values:
    numbers = {"digest": digest, "r": r, "s": s}
    return {"public": public} | {name: (x % SM2.n).to_bytes(32) for name, x in numbers.items()}


# Two inputs whose answers are known, for the cases that are decided here.
_BAD = _request(encode(SM2.generator), 1, SM2.generator[0], SM2.generator[0])
_GOOD = _request(encode(SM2.generator), 0, SM2.generator[0], SM2.generator[0])


def as_ecdsa(values: Values) -> Values:
    """An input of `ecdsa_sm2.verify` that has the same answer as this input of `sm2.verify`."""
    e, r, s = (int.from_bytes(values[field]) for field in ("digest", "r", "s"))
    n, public = SM2.n, values["public"]
    if not (0 < r < n and 0 < s < n and (r + s) % n):
        return _BAD
    if (r - e) % n == 0:  # ECDSA refuses an r' of zero, so the reference decides this one.
        point = decode(public)
        return _GOOD if SM2.contains(point) and SM2.x_of_sum(s, r + s, point) in (0, n) else _BAD
    ecdsa_s = (r - e) * pow(r + s, -1, n)
    return _request(public, s * ecdsa_s, r - e, ecdsa_s)
