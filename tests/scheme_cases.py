"""Makes test cases of the SM9 schemes, with texts of many lengths and bad items among the good.

The reference answers them. They use the master keys of the standard's annexes A and C, so that
they share tables with the published cases.
"""

import random
from functools import cache

from gapsbench.catalog import catalog
from gapsbench.inputs.record_layout import defaults_of
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference import sm9, sm9_curve
from gapsbench.reference.nonces import RefusedError
from gapsbench.reference.operations import evaluate
from gapsbench.reference.sm9_curve import N, Q
from gapsbench.reference.symmetric import sm3, sm4_ecb

SIGN_MASTER = "000130e78459d78545cb54c587e02cf480ce0b66340f319f348a1d5b1f2dc5f4"
ENC_MASTER = "0001edee3778f441f8dea3d9fa0acc4e07ee36c93f9a08618af4ad85cede1c22"

# A point off the curve, infinity, and the curve's point (-1, 2) with q added to its y.
BAD_POINTS = [f"{x:064x}{y:064x}" for x, y in ((1, 1), (0, 0), (Q - 1, Q + 2))]
BAD_NONCES = ["00", f"{N:x}"]


def answer(name, fields):
    """A case's output by the reference. Fields that the operation lacks are ignored."""
    operation = catalog.operations()[name]
    types = operation.given_fields()
    values = {
        field: VALUE_TYPES[types[field]].parse(fields[field]) for field in types.keys() & fields
    }
    try:
        outputs = evaluate(name, defaults_of(name) | values)
    except RefusedError:
        return {"status": "invalid"}
    return {
        field: VALUE_TYPES[kind].show(outputs[field]) for field, kind in operation.output.items()
    }


def flipped(digits, byte=-1):
    """The hex digits with the lowest bit of one byte inverted."""
    data = bytearray.fromhex(digits)
    data[byte] ^= 1
    return data.hex()


class _Inputs:
    """Yields the inputs of each operation, from the method that has the operation's name."""

    def __init__(self, name):
        self._rng = random.Random(name)

    def _text(self, size):
        return self._rng.randbytes(size).hex()

    def _nonce(self):
        return {"nonce": f"{self._rng.randrange(1, N):064x}"}

    def _user(self, scheme, id_bytes):
        master = {"master_key": SIGN_MASTER if scheme == "sign" else ENC_MASTER}
        user = answer("sm9.sign_setup" if scheme == "sign" else "sm9.enc_setup", master)
        user["id"] = self._text(id_bytes)
        return user | answer(f"sm9.{scheme}_keygen", user) | self._nonce()

    def _without_key(self, hid):
        """A master key for which the identity Eve can have no private key."""
        secret = {"master_key": f"{N - sm9.h1(b'Eve', bytes([hid])):x}"}
        return answer("sm9.enc_setup", secret) | dict.fromkeys(["id", "peer_id"], b"Eve".hex())

    def hash(self):
        return ({"message": self._text(size)} for size in [*range(131), 5000])

    def sign_setup(self):
        return ({"master_key": key} for key in ["01", *BAD_NONCES, f"{N - 1:x}"])

    enc_setup = sign_setup

    def sign_keygen(self):
        yield from ({"master_key": ENC_MASTER, "id": self._text(n)} for n in (0, 1, 49, 50, 300))
        yield self._without_key(7) | {"hid": "07"}

    enc_keygen = exch_keygen = sign_keygen

    def sign(self):
        user = self._user("sign", 5)
        yield from (user | {"message": self._text(n)} | self._nonce() for n in (0, 3, 64, 700))
        yield from (user | {"message": "ab", "nonce": nonce} for nonce in BAD_NONCES)
        yield self._user("sign", 9) | {"message": "ab", "nonce": f"{N - 1:x}"}

    def verify(self):
        for id_bytes, size in ((0, 0), (70, 130)):
            signed = self._user("sign", id_bytes) | {"message": self._text(size)}
            signed |= answer("sm9.sign", signed)
            yield signed
        yield from (signed | {"s": point} for point in BAD_POINTS)
        yield from (signed | {field: flipped(signed[field])} for field in ("id", "message", "h"))
        yield signed  # The same identity again in one batch.

    def encap(self):
        for id_bytes, size in ((0, 1), (7, 31), (100, 200)):
            user = self._user("enc", id_bytes) | {"key_bytes": size}
            yield user
        yield from (user | {"nonce": nonce} for nonce in BAD_NONCES)
        yield user | self._nonce()
        yield user | self._without_key(3)

    def decap(self):
        for user in list(self.encap())[:3]:
            user["ciphertext"] = answer("sm9.encap", user)["ciphertext"]
            yield user
        yield from (user | {"ciphertext": point} for point in BAD_POINTS)
        yield user | {"key_bytes": 5}

    def encrypt(self):
        user = self._user("enc", 6)
        for cipher, size in [("stream", 0), ("stream", 77), ("sm4", 0), ("sm4", 15), ("sm4", 48)]:
            yield user | {"cipher": cipher, "message": self._text(size)} | self._nonce()
        yield user | {"message": "00", "nonce": "00"}

    def decrypt(self):
        for user in list(self.encrypt())[:5]:
            user |= answer("sm9.encrypt", user)
            yield user
        sealed = user["ciphertext"]
        for bad in (
            flipped(sealed),
            flipped(sealed, 0),
            sealed[:-2],
            sealed[:192],
            sealed[:190],
            "",
        ):
            yield user | {"ciphertext": bad}
        yield user | {"cipher": "stream"}
        keys = bytes.fromhex(answer("sm9.encap", user | {"key_bytes": 48})["key"])
        badly_padded = [bytes(16), bytes([17]) * 16, bytes([1] * 15 + [2])]
        for block in badly_padded:  # These ciphertexts have the right tag.
            c2 = sm4_ecb(keys[:16], block)
            yield user | {"ciphertext": sealed[:128] + (sm3(c2 + keys[16:]) + c2).hex()}

    def exch_message(self):
        user = self._user("exch", 1)
        yield from (user | {"peer_id": self._text(n)} | self._nonce() for n in (0, 5, 90))
        yield from (user | {"peer_id": "ab", "nonce": nonce} for nonce in BAD_NONCES)
        yield user | self._without_key(2)

    def exch_key(self):
        a = self._user("exch", 3) | {"role": "initiator", "key_bytes": 70}
        b = self._user("exch", 66) | {"role": "responder", "key_bytes": 70}
        for own, peer in ((a, b), (b, a)):
            own["peer_id"] = peer["id"]
            own |= answer("sm9.exch_message", own)
            peer["peer_point"] = own["point"]
        confirmation = answer("sm9.exch_key", b)["confirmation"]
        yield from (a | {"peer_confirmation": c} for c in (confirmation, flipped(confirmation)))
        yield from (b | {"peer_point": point} for point in [*BAD_POINTS, sm9_curve.P1.hex()])
        yield b


def as_case(name, fields):
    given = catalog.operations()[name].given_fields()
    inputs = {field: value for field, value in fields.items() if field in given}
    return {"operation": name, "input": inputs, "output": answer(name, fields)}


@cache
def scheme_cases(name):
    return [as_case(name, fields) for fields in getattr(_Inputs(name), name.partition(".")[2])()]
