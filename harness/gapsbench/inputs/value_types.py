"""The types of an operation's fields: their bytes, their ranges, and their form in a case file.

operations.yaml names each field's type by its key in VALUE_TYPES, at the end of this file. A range
here serves to make inputs. The rules for a user's values are in kernels/gapsbench/batch/.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from gapsbench.catalog.catalog import on_curve
from gapsbench.common.errors import InputError, choose
from gapsbench.inputs import der, hex_text, point_formats
from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.point_formats import PointFormat
from gapsbench.reference import prime_curves
from gapsbench.reference.bn254_nogami import NOGAMI
from gapsbench.reference.curve_table import CurveTable
from gapsbench.reference.pairing_curve import PairingCurve
from gapsbench.reference.sm9_curve import SM9, N, Q

NUMBER_BYTES = hex_text.NUMBER_BYTES
BLOCK_BYTES = 16
MAX_IDENTITY_BYTES = 2**16
MAX_MESSAGE_BYTES = 2**24
MAX_PAIRS = 1024
MAX_FIXED_PAIRS = 8

Written = str | bool

_SM2_DEFAULT_ID = "1234567812345678"


@dataclass(frozen=True)
class Group:
    """The group to which the values of a type belong."""

    generator: Callable[[], bytes]
    fixed_base: str  # The operation that makes random members.
    scalar: "Numbers"  # The type of the scalars from which they are made.


@dataclass(frozen=True, kw_only=True)
class ValueType(ABC):
    group: Group | None = None

    @abstractmethod
    def read(self, written: object) -> bytes:
        """The bytes that a JSON value spells. A value of the wrong JSON type is an InputError."""

    def checked(self, value: bytes) -> bytes:
        """Raises if the value has a wrong length. The library checks ranges and groups."""
        return value

    def parse(self, written: object) -> bytes:
        return self.checked(self.read(written))

    def show(self, value: bytes) -> Written:
        """An output's value as `compute` prints it."""
        return value.hex()


def word(number: int) -> bytes:
    return number.to_bytes(4, "little")


def require_string(written: object) -> str:
    if not isinstance(written, str):
        raise InputError("must be hex digits in quotes.")
    return written


def _hex_or_text(written: object) -> bytes:
    match written:
        case str():
            try:
                return hex_text.to_bytes(written)
            except BadValueError as error:
                raise BadValueError(f'{error}. For text, write {{"text": "..."}}') from error
        case {"text": str(text), **others} if not others:
            try:
                return text.encode()
            except UnicodeEncodeError as error:
                raise BadValueError("is not valid Unicode") from error
    raise InputError('must be hex digits in quotes, or {"text": "..."}.')


def _number_or_key(text: str, curve_name: str) -> bytes:
    """Reads a number in hex, or the scalar of a private key in PEM or DER."""
    if (data := der.unarmored(text)) is None:
        data = hex_text.to_bytes(text, is_number=True)
        if len(data) <= NUMBER_BYTES or not der.is_whole(data):
            return hex_text.as_number(data)
    key = der.key(data, curve_name)
    if key.scalar is None:
        found = "a user's key, not a master" if key.user_point else "a public key, not a private"
        raise BadValueError(f"is {found} key")
    return hex_text.as_number(key.scalar)


@dataclass(frozen=True)
class Numbers(ValueType):
    """`count` big-endian numbers, each below the modulus."""

    count: int
    modulus: int = Q
    nonzero: bool = False
    number_bytes: int = NUMBER_BYTES

    @property
    def size(self) -> int:
        return self.count * self.number_bytes

    def read(self, written: object) -> bytes:
        return hex_text.to_numbers(require_string(written), self.count, self.number_bytes)


@dataclass(frozen=True)
class FixedBytes(ValueType):
    """Any `size` bytes, in a field of a user's own operation."""

    size: int

    def read(self, written: object) -> bytes:
        return hex_text.require_size(_hex_or_text(written), self.size)


@dataclass(frozen=True, kw_only=True)
class Scalar(Numbers):
    """A number that may also be given as a private key of its curve."""

    count: int = 1
    curve: str

    def read(self, written: object) -> bytes:
        return _number_or_key(require_string(written), self.curve)


class Digest(Numbers):
    """What ECDSA signs: the leftmost 256 bits of a hash (FIPS 186-5, 6.4.1)."""

    def read(self, written: object) -> bytes:
        text = require_string(written)
        value = hex_text.to_bytes(text, is_number=True)
        if len(value) in (48, 64):
            return hex_text.to_bytes(text)[:NUMBER_BYTES]  # Here no leading zero may be missing.
        if len(value.lstrip(b"\0")) > NUMBER_BYTES:
            raise BadValueError(f"has {len(value):,} bytes. A digest has up to 32, or 48 or 64")
        return hex_text.as_number(value)


@dataclass(frozen=True, kw_only=True)
class Point(Numbers):
    """A point, which may also be given as a key in PEM or DER."""

    format: PointFormat
    is_user_key: bool = False  # An SM9 user's key file also holds the master public key.

    def read(self, written: object) -> bytes:
        text = require_string(written)
        if (data := der.unarmored(text)) is None:
            if hex_text.tuple_parts(text, self.count):
                return super().read(text)
            data = hex_text.to_bytes(text)
            point_sizes = self.size, self.size + 1, self.size // 2 + 1
            if len(data) in point_sizes or not der.is_whole(data):
                return self._decode(data)
        key = der.key(data, self.format.curve)
        point = key.user_point if self.is_user_key else key.public
        if point is None:
            wanted = "user's private key" if self.is_user_key else "public key"
            raise BadValueError(f"is a key file that holds no {wanted}")
        try:
            return self._decode(point)
        except BadValueError as error:
            raise type(error)(f"holds a point that {error}") from error

    def _decode(self, data: bytes) -> bytes:
        if point := self.format.decode(data):
            return point
        raise BadValueError(
            f"has {len(data):,} bytes, not {self.size} for x and y, {self.size + 1} that begin "
            f"with 04, or {self.size // 2 + 1} that begin with 02 or 03"
        )


@dataclass(frozen=True, kw_only=True)
class PairingPoint(Numbers):
    """A point of a pairing curve that, unlike SM9's, has no key files."""

    curve: PairingCurve

    def read(self, written: object) -> bytes:
        if hex_text.tuple_parts(text := require_string(written), self.count):
            return super().read(text)
        return point_formats.pairing_point(self.curve, self.size, hex_text.to_bytes(text))


@dataclass(frozen=True)
class ByteString(ValueType):
    """Bytes whose length may differ from item to item."""

    limit: int

    def read(self, written: object) -> bytes:
        return _hex_or_text(written)

    def checked(self, value: bytes) -> bytes:
        if len(value) > self.limit:
            raise BadValueError(f"has {len(value):,} bytes, and the limit is {self.limit:,}")
        return value


@dataclass(frozen=True)
class PointList(ByteString):
    """Points that are joined in one string. A case may also list them, each in any of its forms."""

    point: Numbers

    def read(self, written: object) -> bytes:
        if not isinstance(written, list):
            return hex_text.to_bytes(require_string(written))
        points = []
        for number, point in enumerate(written, 1):
            try:
                points.append(self.point.read(point))
            except BadValueError as error:
                raise type(error)(f"has a point {number} that {error}") from error
        return b"".join(points)

    def checked(self, value: bytes) -> bytes:
        if len(value) > self.limit:
            most = self.limit // self.point.size
            raise BadValueError(f"has {len(value):,} bytes, and the limit is {most:,} points")
        return value


class Sm2Identity(ByteString):
    def read(self, written: object) -> bytes:
        if isinstance(written, str) and written.strip() == _SM2_DEFAULT_ID:
            raise BadValueError(
                f"may be SM2's default id as text, or 8 bytes in hex. Write "
                f'{{"text": "{_SM2_DEFAULT_ID}"}} or "0x{_SM2_DEFAULT_ID}"'
            )
        return super().read(written)


class Ciphertext(ByteString):
    """The C1, C3 and C2 of SM9's encryption."""

    def read(self, written: object) -> bytes:
        return self.read_with_cipher(written)[0]

    def read_with_cipher(self, written: object) -> tuple[bytes, str | None]:
        """Reads the ciphertext, and the name of its cipher if it is DER, which states one."""
        text = require_string(written)
        data = der.unarmored(text) or hex_text.to_bytes(text)
        if not data.startswith(b"\x30") or point_formats.begins_with_g1_point(data):
            return point_formats.with_bare_c1(data), None
        cipher, c1, rest = der.sm9_ciphertext(data)
        return point_formats.g1_part(c1, "a C1") + rest, cipher


@dataclass(frozen=True)
class OptionalNumber(ByteString):
    """A number that a case may leave out, and that is then empty. The kernel checks its range."""

    limit: int = NUMBER_BYTES

    def read(self, written: object) -> bytes:
        return _number_or_key(
            require_string(written), "SM9"
        )  # The nonce of a set-up is a master key.


class Sm4Block(ValueType):
    """One block of SM4, such as a key or a counter."""

    size = BLOCK_BYTES

    def read(self, written: object) -> bytes:
        return _hex_or_text(written)

    def checked(self, value: bytes) -> bytes:
        return hex_text.require_size(value, self.size)


@dataclass(frozen=True)
class Sm4Blocks(Sm4Block):
    """Any number of SM4 blocks, each of which is one item."""

    whole: bool  # Whether a partial last block is refused.

    def checked(self, value: bytes) -> bytes:
        ByteString(MAX_MESSAGE_BYTES).checked(value)
        if self.whole and len(value) % self.size:
            raise BadValueError(f"has {len(value):,} bytes, which is not whole blocks of 16")
        return value


class Word(ValueType):
    """A little-endian number of 32 bits."""


class Byte(Word):
    def read(self, written: object) -> bytes:
        text = hex(written) if type(written) is int else require_string(written)
        return word(hex_text.as_number(hex_text.to_bytes(text, is_number=True), 1)[0])


class Length(Word):
    def read(self, written: object) -> bytes:
        if isinstance(written, str):
            try:
                written = int(written, 0)
            except ValueError as error:
                raise BadValueError('is not a whole number such as 32 or "0x20"') from error
        if isinstance(written, float) and written.is_integer():
            written = int(written)
        if type(written) is not int:
            raise InputError("must be a whole number.")
        if not 1 <= written <= MAX_MESSAGE_BYTES:
            raise BadValueError(f"is not between 1 and {MAX_MESSAGE_BYTES:,}")
        return word(written)


class Boolean(Word):
    def read(self, written: object) -> bytes:
        if (name := str(written).strip().lower()) not in ("true", "false"):
            raise InputError("must be true or false.")
        return word(name == "true")

    def show(self, value: bytes) -> bool:
        return value == word(True)


@dataclass(frozen=True)
class Choice(Word):
    names: tuple[str, ...]

    def read(self, written: object) -> bytes:
        try:
            return word(self.names.index(choose("value", written, self.names)))
        except InputError as error:
            raise InputError(f"has an {error}") from error


SCALAR = Scalar(modulus=N, curve="SM9")


def _groups(name: str, curve: PairingCurve, scalar: Numbers) -> tuple[Group, Group, Group]:
    return (
        Group(lambda: curve.p1, on_curve(name, "g1.mul_fixed"), scalar),
        Group(lambda: curve.p2, on_curve(name, "g2.mul_fixed"), scalar),
        Group(lambda: curve.gt_generator, on_curve(name, "gt.exp_fixed"), scalar),
    )


def _untrusted(member: Numbers) -> Numbers:
    """The type that is written as `member` is, but has any numbers. The kernel judges them."""
    return replace(member, group=None, modulus=256**member.number_bytes)


def _types_of_points(g1: Numbers, g2: Numbers) -> dict[str, ValueType]:
    return {
        "g1": g1,
        "g2": g2,
        "g1_untrusted": _untrusted(g1),
        "g2_untrusted": _untrusted(g2),
        "g1_list": PointList(MAX_PAIRS * g1.size, g1),
        "g2_list": PointList(MAX_PAIRS * g2.size, g2),
        "g2_shared_list": PointList(MAX_FIXED_PAIRS * g2.size, g2),
    }


def _pairing_curve_types(name: str, curve: PairingCurve) -> dict[str, ValueType]:
    scalar = Numbers(1, curve.n)
    g1, g2, gt = _groups(name, curve, scalar)
    numbers = partial(Numbers, modulus=curve.q, number_bytes=curve.number_bytes)
    point = partial(PairingPoint, modulus=curve.q, number_bytes=curve.number_bytes, curve=curve)
    types = {
        "scalar": scalar,
        "fq": numbers(1),
        "fq2": numbers(2),
        "fq6": numbers(6),
        "fq12": numbers(12),
        "fq12_unit": numbers(12, nonzero=True),
        **_types_of_points(point(2, group=g1), point(4, group=g2)),
        "gt": numbers(12, group=gt),
        "gt_untrusted": _untrusted(numbers(12)),
    }
    return {on_curve(name, key, "_"): value_type for key, value_type in types.items()}


def _prime_curve_types(name: str, point_format: PointFormat) -> dict[str, ValueType]:
    curve = prime_curves.CURVES[name]
    generator = prime_curves.encode(curve.generator)
    group = Group(lambda: generator, f"{name}.mul_fixed", SCALAR)
    return {
        f"{name}_fq": Numbers(1, curve.q),
        f"{name}_scalar": Scalar(modulus=curve.n, curve=point_format.curve),
        f"{name}_secret": Scalar(modulus=curve.n, nonzero=True, curve=point_format.curve),
        f"{name}_point": Point(2, curve.q, group=group, format=point_format),
        f"{name}_public": Point(2, curve.q, nonzero=True, group=group, format=point_format),
        f"{name}_received": Point(2, modulus=2**256, format=point_format),  # The kernel checks it.
    }


_G1, _G2, _ = _groups("sm9", SM9, SCALAR)

_OTHER_TYPES: dict[str, ValueType] = {
    # These replace the types that SM9 has as a pairing curve, and also read its key files.
    "scalar": SCALAR,
    **_types_of_points(
        Point(2, group=_G1, format=point_formats.G1), Point(4, group=_G2, format=point_formats.G2)
    ),
    **_pairing_curve_types("bn254_nogami", NOGAMI),
    "secret": Scalar(modulus=N, nonzero=True, curve="SM9"),
    "g1_key": Point(2, nonzero=True, group=_G1, format=point_formats.G1),
    "g2_key": Point(4, nonzero=True, group=_G2, format=point_formats.G2),
    "g1_user_key": Point(2, nonzero=True, group=_G1, format=point_formats.G1, is_user_key=True),
    "g2_user_key": Point(4, nonzero=True, group=_G2, format=point_formats.G2, is_user_key=True),
    "derived_g": Numbers(12),  # The harness derives it from master_public.
    **_prime_curve_types("sm2", point_formats.SM2),
    **_prime_curve_types("p256", point_formats.P256),
    "sm2_signing_key": Scalar(modulus=prime_curves.SM2.n - 1, nonzero=True, curve="SM2"),
    "sm2_identity": Sm2Identity(2**13 - 1),  # Z_A has its length in bits, as two bytes.
    "block": Sm4Block(),
    "blocks": Sm4Blocks(whole=True),
    "stream": Sm4Blocks(whole=False),
    "words": Numbers(2, modulus=2**256),
    "drbg_bits": Numbers(4, modulus=2**256),
    # A kernel itself checks the values that its scheme receives from outside.
    "point_received": Point(2, modulus=2**256, format=point_formats.G1),
    "hash": Numbers(1, modulus=2**256),
    "digest": Digest(1, modulus=2**256),
    "identity": ByteString(MAX_IDENTITY_BYTES),
    "message": ByteString(MAX_MESSAGE_BYTES),
    "ciphertext": Ciphertext(MAX_MESSAGE_BYTES + 112),  # C1, C3 and a block of padding.
    "nonce": OptionalNumber(),
    "confirmation": OptionalNumber(),
    "hid": Byte(),
    "length": Length(),
    "verdict": Boolean(),
    "cipher": Choice(("stream", "sm4")),
    "role": Choice(("initiator", "responder")),
}
VALUE_TYPES = CurveTable(_pairing_curve_types, _OTHER_TYPES)
