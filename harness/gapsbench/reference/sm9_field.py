"""SM9's fields as polynomials: Fq[x] / (x^n + 2) for n = 1, 2, 6 and 12 (GM/T 0044.5-2016)."""

from dataclasses import dataclass
from functools import cache

from gapsbench.reference import double_and_add

Q = 0xB640000002A3A6F1D603AB4FF58EC74521F2934B1A7AEEDBE56F9B27E351457D
N = 0xB640000002A3A6F1D603AB4FF58EC74449F2934B18EA8BEEE56EE19CD69ECF25

# The powers of x in the order in which their coefficients are written.
_ORDER = {
    1: (0,),
    2: (1, 0),
    6: (5, 2, 4, 1, 3, 0),
    12: (11, 5, 8, 2, 10, 4, 7, 1, 9, 3, 6, 0),
}


@cache
def _frobenius_factors(degree: int) -> list[int]:
    """x^q = (-2)^((q - 1) / n) x, and so for each power of x."""
    return [pow(-2, (Q - 1) // degree * i, Q) for i in range(degree)]


@dataclass(frozen=True)
class Element:
    coefficients: tuple[int, ...]

    @classmethod
    def constant(cls, value: int, degree: int) -> "Element":
        return cls((value % Q,) + (0,) * (degree - 1))

    @classmethod
    def decode(cls, data: bytes) -> "Element":
        order = _ORDER[len(data) // 32]
        value = {power: int.from_bytes(data[32 * i : 32 * i + 32]) for i, power in enumerate(order)}
        return cls(tuple(value[power] for power in range(len(order))))

    def encode(self) -> bytes:
        return b"".join(self.coefficients[power].to_bytes(32) for power in _ORDER[self.degree])

    @property
    def degree(self) -> int:
        return len(self.coefficients)

    def __add__(self, other: "Element") -> "Element":
        pairs = zip(self.coefficients, other.coefficients, strict=True)
        return Element(tuple((a + b) % Q for a, b in pairs))

    def __sub__(self, other: "Element") -> "Element":
        return self + other.scaled(-1)

    def scaled(self, factor: int) -> "Element":
        return Element(tuple(a * factor % Q for a in self.coefficients))

    def __mul__(self, other: "Element") -> "Element":
        n = self.degree
        product = [0] * (2 * n)
        for i, a in enumerate(self.coefficients):
            for j, b in enumerate(other.coefficients, i):
                product[j] += a * b
        return Element(tuple((product[i] - 2 * product[i + n]) % Q for i in range(n)))

    def __pow__(self, exponent: int) -> "Element":
        one = Element.constant(1, self.degree)
        return double_and_add.multiply(Element.__mul__, one, self, exponent)

    def square_root(self) -> "Element | None":
        """One of the roots of an element of Fq or Fq2, or None if it is not a square.

        With q^n - 1 = 2^s t, the power (t + 1) / 2 is a root up to a 2^s-th root of unity. Here
        s is 2 or 3, so each of those is tried.
        """
        order: int = Q**self.degree - 1
        roots_of_unity = order & -order
        odd = order // roots_of_unity
        non_square = Element((Q - 2,) if self.degree == 1 else (0, 1))
        root, step = self ** ((odd + 1) // 2), non_square**odd
        for _ in range(roots_of_unity):
            if root * root == self:
                return root
            root *= step
        return None

    def frobenius(self) -> "Element":
        pairs = zip(self.coefficients, _frobenius_factors(self.degree), strict=True)
        return Element(tuple(a * factor % Q for a, factor in pairs))

    def __truediv__(self, other: "Element") -> "Element":
        """Multiplies above and below by the divisor's conjugates, which leaves its norm below."""
        above, below, conjugate = self, other, other
        for _ in range(self.degree - 1):
            conjugate = conjugate.frobenius()
            above, below = above * conjugate, below * conjugate
        return above.scaled(pow(below.coefficients[0], -1, Q))
