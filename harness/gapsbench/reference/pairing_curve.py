"""The groups and the pairing of any BN or BLS12 curve y^2 = x^3 + b, in affine coordinates."""

from collections.abc import Iterable
from functools import cache, cached_property

from gapsbench.catalog.curves import Curve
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
    if a == _negated(b):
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


class PairingCurve:
    """The arithmetic of the curve with these parameters. It takes and returns canonical bytes.

    The length of a value tells its field, or whether a point lies over Fq or on the twist over Fq2.
    A point (x, y) of the twist stands for (x z^2, y z^3) on the curve over Fq12, where z is w for
    the twist d, and 1 / w for m.
    """

    def __init__(self, parameters: Curve) -> None:
        self.parameters, self.tower = parameters, Tower(parameters)
        self.t, self.q, self.n = parameters.t, parameters.q, parameters.n
        self.number_bytes = parameters.number_bytes
        self.hard_exponent = (self.q**4 - self.q**2 + 1) // self.n
        self.p1, self.p2 = (
            b"".join(int(number, 16).to_bytes(self.number_bytes) for number in generator)
            for generator in (parameters.g1, parameters.g2)
        )

    @cached_property
    def gt_generator(self) -> bytes:
        return self.pairing(self.p1, self.p2)

    @property
    def library_power(self) -> int:
        """The power of the pairing that MCL and other libraries give, since it is cheaper."""
        t = self.t
        return 2 * t * (6 * t**2 + 3 * t + 1) % self.n if self.parameters.family == "bn" else 3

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

    def _y_squared(self, x: Element) -> Element:
        """The right side of the curve's equation, or of the twist's if x is in Fq2."""
        b = self.tower.element(x.degree, self.parameters.b)
        if x.degree == 2:
            xi = self.tower.element(2, 0, 1)
            b = b * xi if self.parameters.twist == "m" else b / xi
        return x * x * x + b

    def ys_at(self, x: bytes) -> list[bytes]:
        """The two values of y for this x, the smaller one first, or none. A y of 0 is left out."""
        return [y.encode() for y in self._y_squared(self.tower.decode(x)).square_roots()]

    def is_on_curve(self, point: bytes) -> bool:
        """Whether the point is infinity, or is canonical and satisfies its equation."""
        if (p := self._decode(point)) is None:
            return True
        return _encode(p, len(point)) == point and p[1] * p[1] == self._y_squared(p[0])

    def is_in_group(self, point: bytes) -> bool:
        """Whether the point is in G1, or in G2."""
        return self.is_on_curve(point) and not any(self.multiply_point(point, self.n))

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
        return self.pairing_product([(g1, g2)])

    def pairing_product(self, pairs: Iterable[tuple[bytes, bytes]]) -> bytes:
        product = self.tower.element(12, 1)
        for g1, g2 in pairs:
            if (p := self._decode(g1)) and (q := self._decode(g2)):
                product *= self._miller_loop(p, q)
        return self.final_exponentiation(product.encode())

    def _miller_loop(self, p: _FinitePoint, q: _FinitePoint) -> Element:
        one, w = self.tower.element(12, 1), self.tower.element(12, 0, 1)
        z = w if self.parameters.twist == "d" else one / w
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

        is_bn = self.parameters.family == "bn"
        f, t = one, q
        for bit in f"{abs(6 * self.t + 2 if is_bn else self.t):b}"[1:]:
            f, t = step(f * f, t, t)
            if bit == "1":
                f, t = step(f, t, q)
        if self.t < 0:
            f, t = one / f, _negated(t)
        if is_bn:
            f, t = step(f, t, frobenius(q))
            f, t = step(f, t, _negated(frobenius(frobenius(q))))
        return f


@cache
def reference_of(parameters: Curve) -> PairingCurve:
    return PairingCurve(parameters)
