"""SM2's curve (GB/T 32918.5-2017) and P-256 (FIPS 186-4), with arithmetic on affine points."""

from dataclasses import dataclass

from gapsbench.reference import double_and_add

Point = tuple[int, int] | None  # None is the point at infinity.


def decode(data: bytes) -> Point:
    return (int.from_bytes(data[:32]), int.from_bytes(data[32:])) if any(data) else None


def encode(point: Point) -> bytes:
    return b"".join(number.to_bytes(32) for number in point or (0, 0))


@dataclass(frozen=True)
class Curve:
    """The curve y^2 = x^3 - 3x + b modulo q, which has n points."""

    q: int
    n: int
    b: int
    generator: tuple[int, int]

    def contains(self, point: Point) -> bool:
        """Whether the point satisfies the curve's equation. False for infinity."""
        x, y = point or (0, 0)
        return max(x, y) < self.q and (x**3 - 3 * x + self.b - y * y) % self.q == 0

    def y_at(self, x: int) -> int | None:
        """The y of one of the two points with this x, if there are any. Here q is 3 mod 4."""
        y = pow(x**3 - 3 * x + self.b, (self.q + 1) // 4, self.q)
        return y if self.contains((x, y)) else None

    def add(self, a: Point, b: Point) -> Point:
        if a is None or b is None:
            return a or b
        if a[0] == b[0] and a[1] != b[1]:
            return None
        rise, run = (3 * a[0] ** 2 - 3, 2 * a[1]) if a == b else (b[1] - a[1], b[0] - a[0])
        slope = rise * pow(run, -1, self.q)
        x = (slope * slope - a[0] - b[0]) % self.q
        return x, (slope * (a[0] - x) - a[1]) % self.q

    def multiply(self, point: Point, scalar: int) -> Point:
        return double_and_add.multiply(self.add, None, point, scalar)

    def x_of_sum(self, u: int, v: int = 0, point: Point = None) -> int | None:
        """The x of [u]G + [v]P, for the generator G and this point P. None for infinity."""
        total = self.add(self.multiply(self.generator, u), self.multiply(point, v))
        return total[0] if total else None

    def product(self, a: bytes, b: bytes) -> bytes:
        """The product in Fq, on canonical bytes."""
        return (int.from_bytes(a) * int.from_bytes(b) % self.q).to_bytes(32)

    def multiple(self, point: bytes, scalar: bytes) -> bytes:
        """`multiply`, on canonical bytes."""
        return encode(self.multiply(decode(point), int.from_bytes(scalar)))


SM2 = Curve(
    q=2**256 - 2**224 - 2**96 + 2**64 - 1,
    n=0xFFFFFFFEFFFFFFFFFFFFFFFFFFFFFFFF7203DF6B21C6052B53BBF40939D54123,
    b=0x28E9FA9E9D9F5E344D5A9E4BCF6509A7F39789F515AB8F92DDBCBD414D940E93,
    generator=(
        0x32C4AE2C1F1981195F9904466A39C9948FE30BBFF2660BE1715A4589334C74C7,
        0xBC3736A2F4F6779C59BDCEE36B692153D0A9877CC62A474002DF32E52139F0A0,
    ),
)
P256 = Curve(
    q=2**256 - 2**224 + 2**192 + 2**96 - 1,
    n=0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    b=0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B,
    generator=(
        0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
        0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
    ),
)
CURVES = {"sm2": SM2, "p256": P256}
