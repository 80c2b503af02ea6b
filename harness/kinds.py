"""The kinds of value that operations take and give: their bytes, and their form in a case file."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from gapsbench.errors import InputError, choose
from gapsbench.harness.reference import bn254, curve, prime_curves, sm9
from gapsbench.harness.reference.field import N, Q

NUMBER_BYTES = 32
BLOCK_BYTES = 16
MAX_IDENTITY_BYTES = 2**16
MAX_MESSAGE_BYTES = 2**24

Written = str | int | bool


class BadValueError(Exception):
    """Marks one case invalid. Its text continues a sentence that starts with the field's name."""


@dataclass(frozen=True)
class Group:
    title: str
    generator: Callable[[], bytes]
    fixed_base: str  # The operation that makes random members.
    membership: str = ""  # The operation that tests for one, where `compute` needs it.


@dataclass(frozen=True, kw_only=True)
class Kind(ABC):
    group: Group | None = None

    @abstractmethod
    def tidy(self, written: object) -> Written:
        """The usual spelling. A value of the wrong type is an InputError."""

    @abstractmethod
    def parse(self, written: object) -> bytes:
        """Checks all but membership in the group."""

    def show(self, value: bytes) -> Written:
        return value.hex()


def word(number: int) -> bytes:
    return number.to_bytes(4, "little")


def _digits(written: object, padded_to: int = 0) -> str:
    """Without spaces and `0x`. A single number may be written without its leading zeros."""
    if not isinstance(written, str):
        raise InputError("must be hex digits in quotes.")
    digits = "".join(part.removeprefix("0x") for part in written.lower().split())
    return digits and digits.zfill(2 * padded_to)


def _bytes(digits: str, size: int | None = None) -> bytes:
    if len(digits) % 2 or not re.fullmatch(r"[0-9a-f]*", digits):
        raise BadValueError("is not whole bytes in hex")
    if size is not None and len(digits) != 2 * size:
        raise BadValueError(f"has {len(digits) // 2} bytes, not {size}")
    return bytes.fromhex(digits)


@dataclass(frozen=True)
class Numbers(Kind):
    """So many big-endian numbers, each below a modulus."""

    count: int
    modulus: int = Q
    nonzero: bool = False
    bound: str = "q"  # The modulus, as a message names it.

    @property
    def size(self) -> int:
        return self.count * NUMBER_BYTES

    def tidy(self, written: object) -> str:
        return _digits(written, NUMBER_BYTES if self.count == 1 else 0)

    def parse(self, written: object) -> bytes:
        value = _bytes(self.tidy(written), self.size)
        starts = range(0, self.size, NUMBER_BYTES)
        if any(int.from_bytes(value[i : i + NUMBER_BYTES]) >= self.modulus for i in starts):
            which = "holds a number that " * (self.bound == "q")
            raise BadValueError(f"{which}is not below {self.bound}")
        if self.nonzero and not any(value):
            raise BadValueError("is the point at infinity" if self.group else "is zero")
        return value


@dataclass(frozen=True)
class Text(Kind):
    """Bytes whose length may differ from item to item."""

    limit: int

    def tidy(self, written: object) -> str:
        return _digits(written)

    def parse(self, written: object) -> bytes:
        value = _bytes(self.tidy(written))
        if len(value) > self.limit:
            raise BadValueError(f"has {len(value):,} bytes, and the limit is {self.limit:,}")
        return value


@dataclass(frozen=True)
class OptionalNumber(Text):
    """Empty if a case leaves it out. The kernel checks its value."""

    limit: int = NUMBER_BYTES

    def tidy(self, written: object) -> str:
        return _digits(written, NUMBER_BYTES)

    def parse(self, written: object) -> bytes:
        return _bytes(self.tidy(written), NUMBER_BYTES)


class Block(Kind):
    """One of SM4's."""

    size = BLOCK_BYTES

    def tidy(self, written: object) -> str:
        return _digits(written)

    def parse(self, written: object) -> bytes:
        return _bytes(self.tidy(written), self.size)


@dataclass(frozen=True)
class Blocks(Block):
    """A case may have any number, each of which is an item."""

    whole: bool

    def parse(self, written: object) -> bytes:
        value = Text(MAX_MESSAGE_BYTES).parse(written)
        if self.whole and len(value) % self.size:
            raise BadValueError(f"has {len(value):,} bytes, which is not whole blocks of 16")
        return value


class Word(Kind):
    """A little-endian number of 32 bits."""


class Byte(Word):
    def tidy(self, written: object) -> str:
        return _digits(written, 1)

    def parse(self, written: object) -> bytes:
        return word(_bytes(self.tidy(written), 1)[0])

    def show(self, value: bytes) -> str:
        return value[:1].hex()


class Length(Word):
    def tidy(self, written: object) -> int:
        if isinstance(written, float) and written.is_integer():
            return int(written)
        if isinstance(written, bool) or not isinstance(written, int):
            raise InputError("must be a whole number, without quotes.")
        return written

    def parse(self, written: object) -> bytes:
        if not 1 <= (length := self.tidy(written)) <= MAX_MESSAGE_BYTES:
            raise BadValueError(f"is not between 1 and {MAX_MESSAGE_BYTES:,}")
        return word(length)

    def show(self, value: bytes) -> int:
        return int.from_bytes(value, "little")


class Verdict(Word):
    def tidy(self, written: object) -> bool:
        if not isinstance(written, bool):
            raise InputError("must be true or false, without quotes.")
        return written

    def parse(self, written: object) -> bytes:
        return word(self.tidy(written))

    def show(self, value: bytes) -> bool:
        return value == word(True)


@dataclass(frozen=True)
class Choice(Word):
    names: tuple[str, ...]

    def tidy(self, written: object) -> str:
        try:
            return choose("value", written, self.names)
        except InputError as error:
            raise InputError(f"has an {error}") from error

    def parse(self, written: object) -> bytes:
        return word(self.names.index(self.tidy(written)))

    def show(self, value: bytes) -> str:
        return self.names[int.from_bytes(value, "little")]


_G1 = Group("G1", lambda: curve.P1, "g1.mul_fixed", "g1.member")
_G2 = Group("G2", lambda: curve.P2, "g2.mul_fixed", "g2.member")
_GT = Group("GT", lambda: sm9.g_of(curve.P1), "gt.exp_fixed", "gt.member")
_BN254_G1 = Group("G1 of BN254", lambda: bn254.P1, "bn254.g1.mul_fixed")
_BN254_G2 = Group("G2 of BN254", lambda: bn254.P2, "bn254.g2.mul_fixed")
_BN254_GT = Group("GT of BN254", lambda: bn254.pairing(bn254.P1, bn254.P2), "bn254.gt.exp_fixed")

SCALAR = Numbers(1, modulus=N, bound="N")


def _of_curve(name: str, title: str) -> dict[str, Kind]:
    own = prime_curves.CURVES[name]
    generator = prime_curves.encode(own.generator)
    group = Group(f"the curve {title}", lambda: generator, f"{name}.mul_fixed", f"{name}.member")
    return {
        f"{name}_fq": Numbers(1, own.q),
        f"{name}_scalar": Numbers(1, own.n, bound="N"),
        f"{name}_secret": Numbers(1, own.n, nonzero=True, bound="N"),
        f"{name}_point": Numbers(2, own.q, group=group),
        f"{name}_public": Numbers(2, own.q, nonzero=True, group=group),
    }


KINDS: dict[str, Kind] = {
    "scalar": SCALAR,
    "fq": Numbers(1),
    "fq2": Numbers(2),
    "fq6": Numbers(6),
    "fq12": Numbers(12),
    "fq12_unit": Numbers(12, nonzero=True),
    "g1": Numbers(2, group=_G1),
    "g2": Numbers(4, group=_G2),
    "gt": Numbers(12, group=_GT),
    "bn254_g1": Numbers(2, modulus=bn254.Q, group=_BN254_G1),
    "bn254_g2": Numbers(4, modulus=bn254.Q, group=_BN254_G2),
    "bn254_gt": Numbers(12, modulus=bn254.Q, group=_BN254_GT),
    "secret": Numbers(1, modulus=N, nonzero=True, bound="N"),
    "g1_key": Numbers(2, nonzero=True, group=_G1),
    "g2_key": Numbers(4, nonzero=True, group=_G2),
    "derived_g": Numbers(12),  # The harness derives it from master_public.
    **_of_curve("sm2", "of SM2"),
    **_of_curve("p256", "P-256"),
    "sm2_signing_key": Numbers(1, prime_curves.SM2.n - 1, nonzero=True, bound="N - 1"),
    "sm2_identity": Text(2**13 - 1),  # Z_A has its length in bits, as two bytes.
    "block": Block(),
    "blocks": Blocks(whole=True),
    "stream": Blocks(whole=False),
    "words": Numbers(2, modulus=2**256),
    "drbg_bits": Numbers(4, modulus=2**256),
    # What a scheme receives from outside is for its kernel to check.
    "point_received": Numbers(2, modulus=2**256),
    "hash": Numbers(1, modulus=2**256),
    "identity": Text(MAX_IDENTITY_BYTES),
    "message": Text(MAX_MESSAGE_BYTES),
    "ciphertext": Text(MAX_MESSAGE_BYTES + 112),  # C1, C3 and a block of padding.
    "nonce": OptionalNumber(),
    "confirmation": OptionalNumber(),
    "hid": Byte(),
    "length": Length(),
    "verdict": Verdict(),
    "cipher": Choice(("stream", "sm4")),
    "role": Choice(("initiator", "responder")),
}
