"""The groups and the pairing of a Barreto-Naehrig curve y^2 = x^3 + b, in affine coordinates."""

from gapsbench.reference import double_and_add
from gapsbench.reference.tower import Element, Tower

_FinitePoint = tuple[Element, Element]
_Point = _FinitePoint | None  # None is the point at infinity.


def _slope(a: _FinitePoint, b: _FinitePoint) -> Element:
    if a == b:
        return (a[0] * a[0]).scaled(3) / a[1].scaled(2)
    return (b[1] - a[1]) / (b[0] - a[0])


def _sum_along(slope: Element, a: _FinitePoint, b: _FinitePoint) -> _FinitePoint:
    x = slope * slope - a[0] - b[0]
    return x, slope * (a[0] - x) - a[1]


def _add(a: _Point, b: _Point) -> _Point:
    if a is None or b is None:
        return a or b
    if a[0] == b[0] and a[1] != b[1]:
        return None
    return _sum_along(_slope(a, b), a, b)


def _negated(point: _FinitePoint) -> _FinitePoint:
    return point[0], point[1].scaled(-1)


def _in_fq12(value: Element) -> Element:
    """An element of Fq or Fq2 as one of Fq12, where xi = w^6."""
    coefficients = [0] * 12
    coefficients[:: 12 // value.degree] = value.coefficients
    return Element(value.tower, coefficients)


def _encode(point: _Point, size: int) -> bytes:
    return point[0].encode() + point[1].encode() if point else bytes(size)


class BnCurve:
    """The curve with the parameter t. Its methods take and return canonical bytes.

    The length of a value tells its field, or whether a point is in G1 or in G2. A point (x, y) of
    G2 stands for (x z^2, y z^3) on the curve over Fq12, where z = w^twist and `twist` is 1 or -1.
    """

    def __init__(self, t: int, u_squared: int, xi_minus_u: int, twist: int) -> None:
        self.t, self._twist = t, twist
        self.q = 36 * t**4 + 36 * t**3 + 24 * t**2 + 6 * t + 1
        self.n = self.q - 6 * t**2
        self.hard_exponent = (self.q**4 - self.q**2 + 1) // self.n
        self.tower = Tower(self.q, u_squared, xi_minus_u)

    def sum(self, a: bytes, b: bytes) -> bytes:
        return (self.tower.decode(a) + self.tower.decode(b)).encode()

    def product(self, a: bytes, b: bytes) -> bytes:
        return (self.tower.decode(a) * self.tower.decode(b)).encode()

    def power(self, base: bytes, exponent: int) -> bytes:
        return (self.tower.decode(base) ** exponent).encode()

    def _decode(self, point: bytes) -> _Point:
        x, y = point[: len(point) // 2], point[len(point) // 2 :]
        return (self.tower.decode(x), self.tower.decode(y)) if any(point) else None

    def add_points(self, a: bytes, b: bytes) -> bytes:
        return _encode(_add(self._decode(a), self._decode(b)), len(a))

    def multiply_point(self, point: bytes, scalar: int) -> bytes:
        return _encode(double_and_add.multiply(_add, None, self._decode(point), scalar), len(point))

    def easy_part(self, value: bytes) -> bytes:
        """The power (q^6 - 1)(q^2 + 1)."""
        images = [self.tower.decode(value)]  # images[i] is the power q^i.
        for _ in range(8):
            images.append(images[-1].frobenius())
        return (images[8] * images[6] / (images[2] * images[0])).encode()

    def hard_part(self, value: bytes) -> bytes:
        return self.power(value, self.hard_exponent)

    def final_exponentiation(self, value: bytes) -> bytes:
        """The power (q^12 - 1) / N."""
        return self.hard_part(self.easy_part(value))

    def pairing(self, g1: bytes, g2: bytes) -> bytes:
        """The optimal ate pairing, which GM/T 0044.1-2016 calls R-ate."""
        p, q = self._decode(g1), self._decode(g2)
        if p is None or q is None:
            return self.tower.element(12, 1).encode()
        return self.final_exponentiation(self._miller_loop(p, q).encode())

    def _miller_loop(self, p: _FinitePoint, q: _FinitePoint) -> Element:
        one, w = self.tower.element(12, 1), self.tower.element(12, 0, 1)
        z = w if self._twist == 1 else one / w
        x, y = _in_fq12(p[0]), _in_fq12(p[1])

        def step(f: Element, a: _FinitePoint, b: _FinitePoint) -> tuple[Element, _FinitePoint]:
            """Multiplies f by the line through a and b at the point p, and adds the two points."""
            slope = _slope(a, b)
            line = z * _in_fq12(slope) * x + z * z * z * _in_fq12(a[1] - slope * a[0]) - y
            return line * f, _sum_along(slope, a, b)

        # The power q multiplies z by gamma, which lies in Fq2.
        gamma = self.tower.element(2, *(z.frobenius() / z).coefficients[::6])

        def frobenius(a: _FinitePoint) -> _FinitePoint:
            return a[0].frobenius() * gamma * gamma, a[1].frobenius() * gamma * gamma * gamma

        f, t = one, q
        for bit in f"{abs(6 * self.t + 2):b}"[1:]:
            f, t = step(f * f, t, t)
            if bit == "1":
                f, t = step(f, t, q)
        if self.t < 0:
            f, t = one / f, _negated(t)
        f, t = step(f, t, frobenius(q))
        f, t = step(f, t, _negated(frobenius(frobenius(q))))
        return f
