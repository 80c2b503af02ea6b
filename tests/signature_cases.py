"""Makes test cases of ECDSA and the SM2 signature, with rare and bad items among the good."""

import random
from functools import cache
from itertools import count

from gapsbench.reference.prime_curves import CURVES, encode
from tests.scheme_cases import answer, as_case, flipped


def number(value):
    return f"{value:064x}"


def point_from(curve, start):
    """The first point whose x is at least `start`. The square root needs q = 3 mod 4."""
    points = ((x, pow(x**3 - 3 * x + curve.b, (curve.q + 1) // 4, curve.q)) for x in count(start))
    return next(filter(curve.contains, points))


class _Inputs:
    def __init__(self, scheme):
        self._scheme, self._rng = scheme, random.Random(scheme)
        self._curve = CURVES[scheme.removeprefix("ecdsa_")]
        self._n = self._curve.n

    def _scalar(self):
        return self._rng.randrange(1, self._n - 1)

    def _public(self, d):
        return self._curve.multiply(self._curve.generator, d)

    def _request(self, d=None, id_bytes=16, message_bytes=32):
        d = d or self._scalar()
        sizes = {"id": id_bytes, "message": message_bytes, "digest": 32}
        texts = {field: self._rng.randbytes(size).hex() for field, size in sizes.items()}
        keys = {"key": number(d), "public": encode(self._public(d)).hex()}
        return texts | keys | {"nonce": number(self._scalar())}

    def sign(self):
        n, good = self._n, self._request()
        yield from (good | {"nonce": number(k)} for k in (1, 0, n - 1, n, n - 2**255))
        yield from (self._request(d) for d in (1, n - 1 - (self._scheme == "sm2")))
        if self._scheme == "sm2":
            yield from (self._request(None, *sizes) for sizes in ((0, 0), (53, 23), (8191, 200)))
        else:
            r = self._curve.x_of_sum(int(good["nonce"], 16))
            zero_s = -r * int(good["key"], 16) % n
            yield from (good | {"digest": number(e)} for e in (0, zero_s, n, 2**256 - 1))
        yield good

    def verify(self):
        n, q = self._n, self._curve.q
        signed = [r | answer(f"{self._scheme}.sign", r) for r in self.sign()]
        yield from (fields for fields in signed if "r" in fields)
        good = signed[-1]
        yield from (good | {f: number(x)} for f in "rs" for x in (0, n, 2**256 - 1))
        yield from (good | {f: flipped(good[f])} for f in ("public", "r", "s"))
        yield good | {f: flipped(good[f]) for f in ("digest", "message")}
        yield good | {"public": "00" * 64}
        if self._scheme == "sm2":
            d, t = int(good["key"], 16), self._scalar()
            for s, r_plus_s in ((t * d, t), (-t * d, t), (t, 0)):
                yield good | {"r": number((r_plus_s - s) % n), "s": number(s % n)}
        else:
            yield from self._forgeries()
            x, y = point_from(self._curve, 0)
            small = self._forged((x, y), self._scalar(), self._scalar())
            yield from (small, small | {"public": number(x + q) + number(y)})
        yield good

    def _forged(self, public, u1, u2):
        """An ECDSA signature for which verification computes [u1]G + [u2]public, by its digest."""
        r = (self._curve.x_of_sum(u1 % self._n, u2, public) or 1) % self._n
        s = r * pow(u2, -1, self._n) % self._n
        numbers = {"digest": u1 * s % self._n, "r": r, "s": s}
        return {"public": encode(public).hex()} | {f: number(x) for f, x in numbers.items()}

    def _forgeries(self):
        d, u2, n = self._scalar(), self._scalar() | 1, self._n
        # The sums meet equal or opposite points at the end, or in the first affine round.
        yield from (self._forged(self._public(d), u1, u2) for u1 in (u2 * d, -u2 * d, d, -d))
        beyond_n = self._forged(point_from(self._curve, n + 1), 0, 1)
        yield beyond_n
        yield from (beyond_n | {f: number(int(beyond_n[f], 16) + n)} for f in "rs")


@cache
def signature_cases(name):
    scheme, _, action = name.partition(".")
    return [as_case(name, fields) for fields in getattr(_Inputs(scheme), action)()]


@cache
def carry_cases(name):
    """Products whose factors, in Montgomery form, have limbs at which carries begin and end."""
    q, rng = CURVES[name.partition(".")[0]].q, random.Random(name)

    def factor():
        edges = [0, 0, 1, 2**31, 2**32 - 2, 2**32 - 1, 2**32 - 1, rng.getrandbits(32)]
        limbs = sum(rng.choice(edges) << 32 * i for i in range(8))
        return number(limbs * pow(2, -256, q) % q)

    return [as_case(name, {"a": factor(), "b": factor()}) for _ in range(1000)]
