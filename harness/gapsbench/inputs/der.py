"""Reads keys, signatures and SM9's ciphertexts from PEM and DER, with asn1crypto.

The structures are those of RFC 5280, PKCS#8, SEC 1 and, for SM9, GM/T 0080-2020. A structure is
known by the types of its first members, since DER has no label and tools disagree on those of PEM.
"""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from asn1crypto import algos, core, keys, parser, pem
from asn1crypto.core import BitString, Integer, OctetString, Sequence

from gapsbench.inputs.bad_values import BadValueError, OutOfRangeError
from gapsbench.inputs.hex_text import NUMBER_BYTES, as_number
from gapsbench.reference import prime_curves

MAX_PEM_CHARACTERS = 2**16

_SM2_OID = "1.2.156.10197.1.301"
_SM9_OID = "1.2.156.10197.1.302"
_CURVE_NAMES = {_SM2_OID: "SM2", "secp256r1": "P-256"}
_CURVES = {"SM2": prime_curves.SM2, "P-256": prime_curves.P256}
_CIPHERS = {0: "stream", 1: "sm4"}  # By the EnType of SM9Cipher.
_ENCRYPTED = "is an encrypted key. Decrypt it first, as `openssl pkey -in FILE` does"


@dataclass(frozen=True)
class Key:
    """The parts that a key's structure holds. A point keeps its prefix, and may be compressed."""

    curve: str | None = None  # None if the structure does not say.
    scalar: bytes | None = None
    public: bytes | None = None
    user_point: bytes | None = None  # The private key of a user of SM9.


@contextmanager
def _reading(what: str) -> Iterator[None]:
    """Turns the errors of asn1crypto, which parses a member on first use, into a BadValueError."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise BadValueError(f"is not {what}") from error


def _from_pem(text: str) -> bytes:
    if len(text) > MAX_PEM_CHARACTERS:
        raise BadValueError(f"is PEM of more than {MAX_PEM_CHARACTERS:,} characters")
    if re.search(r"BEGIN ENCRYPTED|Proc-Type: *4,ENCRYPTED", text):
        raise BadValueError(_ENCRYPTED)
    # Pasting into JSON often indents the lines, or joins them.
    lines = re.sub(r"\s*(-----[A-Z0-9 ]+-----)\s*", r"\n\1\n", " ".join(text.split()))
    with _reading("whole PEM"):
        blocks = pem.unarmor(lines.encode(), multiple=True)
        found: list[bytes] = [data for label, _, data in blocks if "PARAMETERS" not in label]
    if len(found) != 1:
        raise BadValueError(f"is PEM with {len(found)} keys or certificates, not one")
    return found[0]


def is_whole(data: bytes) -> bool:
    """Whether `data` is one INTEGER, BIT STRING or SEQUENCE, with the length that it states."""
    try:
        parser.parse(data, strict=True)
    except (ValueError, TypeError):
        return False
    return data[0] in b"\x02\x03\x30"


def unarmored(text: str) -> bytes | None:
    """The DER in PEM or in bare base64, or None for other text.

    The base64 of a SEQUENCE begins with M, so it is never hex.
    """
    if "-----BEGIN" in text:
        return _from_pem(text)
    if not re.fullmatch(r"\s*M[A-Za-z0-9+/\s]*+[=\s]*", text):
        return None
    with _reading("hex, nor DER in base64"):
        if not is_whole(data := base64.b64decode(text)):
            raise ValueError
    return data


def _members(value: core.Asn1Value, most: int) -> list[core.Asn1Value]:
    if not isinstance(value, Sequence):
        return []
    return [value[index] for index in range(min(len(value), most))]


def _octets(bits: BitString) -> bytes:
    if bits.contents[0]:
        raise ValueError("the bit string is not whole bytes")
    return bytes(bits.contents[1:])


def _number(integer: Integer) -> bytes:
    if integer.native < 0:
        raise BadValueError("holds a negative number. DER needs 00 before a high bit")
    if integer.native.bit_length() > 8 * NUMBER_BYTES:
        raise OutOfRangeError("holds a number that is not below N")
    return as_number(integer.contents)


def _curve_name(parameters: keys.ECDomainParameters) -> str | None:
    if not (given := parameters.native):
        return None
    if parameters.name == "named":
        return _CURVE_NAMES.get(given, str(given))
    a, b = (int.from_bytes(given["curve"][name]) for name in "ab")
    numbers = given["field_id"]["parameters"], a, b, given["order"], given["base"][1:33]
    for name, own in _CURVES.items():
        if numbers == (own.q, own.q - 3, own.b, own.n, own.generator[0].to_bytes(NUMBER_BYTES)):
            return name
    return "an unnamed curve"


def _curve_of(algorithm: Sequence) -> str | None:
    """The curve that an AlgorithmIdentifier names, or else its algorithm."""
    oid = algorithm[0].dotted
    if f"{oid}.".startswith(f"{_SM9_OID}."):
        return "SM9"
    if (name := keys.PublicKeyAlgorithmId(oid).native) == "ec":
        return _curve_name(keys.ECDomainParameters.load(algorithm[1].dump()))
    return _CURVE_NAMES.get(oid, str(name).upper())


def _bare_key(value: core.Asn1Value) -> Key:
    """Reads a key that is not wrapped together with the name of its algorithm."""
    match _members(value, 2) or value:
        case [Integer(native=1), OctetString() as scalar]:
            sec1 = keys.ECPrivateKey.load(value.dump())
            public = sec1["public_key"].native
            return Key(_curve_name(sec1["parameters"]), scalar.native, public)
        case [Integer() as master_key, BitString() as master_public]:
            return Key("SM9", _number(master_key), _octets(master_public))
        case [BitString() as user_key, BitString() as master_public]:
            return Key("SM9", public=_octets(master_public), user_point=_octets(user_key))
        case [BitString() as master_public]:
            return Key("SM9", public=_octets(master_public))
        case Integer():
            return Key(scalar=_number(value))
        case BitString():
            return Key(public=_octets(value), user_point=_octets(value))
    raise ValueError("an unknown structure")


def _require_curve(found: str | None, wanted: str) -> None:
    if found not in (None, wanted):
        raise BadValueError(f"is a key of {found}, not of {wanted}")


def key(data: bytes, curve: str) -> Key:
    """Reads the key in a certificate or any structure for keys, which must be of `curve`."""
    with _reading("a key in any known structure of PEM or DER"):
        value = core.load(data, strict=True)
        match _members(value, 2):
            case [Sequence() as algorithm, BitString() as point]:  # SubjectPublicKeyInfo
                _require_curve(_curve_of(algorithm), curve)
                return Key(curve, public=_octets(point))
            case [Sequence(), OctetString()]:  # EncryptedPrivateKeyInfo
                raise BadValueError(_ENCRYPTED)
            case [Sequence(), Sequence()]:
                from asn1crypto.x509 import Certificate  # Slow to import.

                return key(Certificate.load(data).public_key.dump(), curve)
            case [Integer(), Sequence() as algorithm]:  # PKCS#8
                _require_curve(_curve_of(algorithm), curve)
                value = core.load(value[2].native, strict=True)
        found = _bare_key(value)
    _require_curve(found.curve, curve)
    return found


def ecdsa_signature(data: bytes) -> tuple[bytes, bytes]:
    """The r and s of ECDSA or of SM2."""
    with _reading("the DER of two integers, r and s"):
        match _members(core.load(data, strict=True), 3):
            case [Integer() as r, Integer() as s]:
                if algos.DSASignature({"r": r.native, "s": s.native}).dump() != data:
                    raise BadValueError("is not strict DER: a length or a number is padded")
                return _number(r), _number(s)
        raise ValueError("another structure")


def sm9_signature(data: bytes) -> tuple[bytes, bytes]:
    """The h and the point S of an SM9Signature."""
    with _reading("the DER of an SM9Signature"):
        match _members(core.load(data, strict=True), 3):
            case [OctetString() as h, BitString() as point]:
                return as_number(h.native), _octets(point)
        raise ValueError("another structure")


def sm9_ciphertext(data: bytes) -> tuple[str, bytes, bytes]:
    """Reads an SM9Cipher into the cipher's name, the point C1, and C3 followed by C2."""
    with _reading("a ciphertext that begins with a point of G1, nor the DER of an SM9Cipher"):
        match _members(core.load(data, strict=True), 5):
            case [Integer(native=n), BitString() as c1, OctetString() as c3, OctetString() as c2]:
                if n not in _CIPHERS:
                    raise BadValueError(f"has the EnType {n}, not 0 (stream) or 1 (SM4 in ECB)")
                if len(c3.native) == NUMBER_BYTES:
                    return _CIPHERS[n], _octets(c1), c3.native + c2.native
        raise ValueError("another structure")
