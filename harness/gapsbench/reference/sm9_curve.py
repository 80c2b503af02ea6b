"""Affine points of y^2 = x^3 + b, and SM9's pairing as the standard defines it."""

from gapsbench.reference import double_and_add
from gapsbench.reference.sm9_field import Element, N, Q

T = 0x600000000058F98A
HARD_EXPONENT = (Q**4 - Q**2 + 1) // N

P1 = bytes.fromhex(
    "93de051d62bf718ff5ed0704487d01d6e1e4086909dc3280e8c4e4817c66dddd"
    "21fe8dda4f21e607631065125c395bbc1c1c00cbfa6024350c464cd70a3ea616"
)
P2 = bytes.fromhex(
    "85aef3d078640c98597b6027b441a01ff1dd2c190f5e93c454806c11d8806141"
    "3722755292130b08d2aab97fd34ec120ee265948d19c17abf9b7213baf82d65b"
    "17509b092e845c1266ba0d262cbee6ed0736a96fa347c8bd856dc76b84ebeb96"
    "a7cf28d519be3da65f3170153d278ff247efba98a71a08116215bba5c999a7c7"
)

Finite = tuple[Element, Element]
Point = Finite | None


def decode(data: bytes) -> Point:
    half = len(data) // 2
    return (Element.decode(data[:half]), Element.decode(data[half:])) if any(data) else None


def encode(point: Point, size: int) -> bytes:
    return point[0].encode() + point[1].encode() if point else bytes(size)


def _slope(a: Finite, b: Finite) -> Element:
    if a == b:
        return (a[0] * a[0]).scaled(3) / a[1].scaled(2)
    return (b[1] - a[1]) / (b[0] - a[0])


def _third_point(a: Finite, b: Finite, slope: Element) -> Finite:
    x = slope * slope - a[0] - b[0]
    return x, slope * (a[0] - x) - a[1]


def add(a: Point, b: Point) -> Point:
    if a is None or b is None:
        return a or b
    if a[0] == b[0] and a[1] != b[1]:
        return None
    return _third_point(a, b, _slope(a, b))


def multiply(point: Point, scalar: int) -> Point:
    return double_and_add.multiply(add, None, point, scalar)


def _lift(value: Element, power: int = 0) -> Element:
    """An element of Fq or Fq2 as one of Fq12, where u = w^6, divided by w^power."""
    coefficients = [0] * 12
    coefficients[:: 12 // value.degree] = value.coefficients
    return Element(tuple(coefficients)) / Element((0, 1) + (0,) * 10) ** power


def easy_part(value: Element) -> Element:
    """The power (q^6 - 1)(q^2 + 1)."""
    images = [value]
    for _ in range(8):
        images.append(images[-1].frobenius())
    return images[8] * images[6] / (images[2] * value)


def hard_part(value: Element) -> Element:
    return value**HARD_EXPONENT


def final_exponentiation(value: Element) -> Element:
    """The power (q^12 - 1) / N."""
    return hard_part(easy_part(value))


def pairing(g1: Point, g2: Point) -> Element:
    """The R-ate pairing of GM/T 0044.1-2016, with all points on the curve over Fq12."""
    one = Element.constant(1, 12)
    if g1 is None or g2 is None:
        return one
    x, y = _lift(g1[0]), _lift(g1[1])
    q = _lift(g2[0], 2), _lift(g2[1], 3)

    def step(f: Element, a: Finite, b: Finite) -> tuple[Element, Finite]:
        slope = _slope(a, b)
        return f * (slope * (x - a[0]) - y + a[1]), _third_point(a, b, slope)

    f, t = one, q
    for bit in bin(6 * T + 2)[3:]:
        f, t = step(f * f, t, t)
        if bit == "1":
            f, t = step(f, t, q)
    q1 = q[0].frobenius(), q[1].frobenius()
    f, t = step(f, t, q1)
    f, t = step(f, t, (q1[0].frobenius(), q1[1].frobenius().scaled(-1)))
    return final_exponentiation(f)
