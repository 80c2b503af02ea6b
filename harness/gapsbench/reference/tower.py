"""The fields Fq, Fq2, Fq6 and Fq12 of a pairing-friendly curve, as polynomials over Fq.

Fq2 is Fq[u], and has an element xi whose sixth root w generates Fq12. An element of the field of
degree n is a polynomial in x, where x^(n/2) = xi. So x is xi in Fq2, w^2 in Fq6, and w in Fq12.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from operator import add, mul, sub

from gapsbench.reference import double_and_add

# By degree: the powers of x whose coefficients in Fq2 are written, in the order of SM9's standard.
_WRITTEN_POWERS = {2: (0,), 6: (2, 1, 0), 12: (5, 2, 4, 1, 3, 0)}


@dataclass(frozen=True, eq=False)
class Tower:
    q: int
    u_squared: int
    xi_minus_u: int

    def element(self, degree: int, *coefficients: int) -> "Element":
        """The element with these coefficients of 1, x, x^2, ..., and zero for the other powers."""
        zeros = [0] * (degree - len(coefficients))
        return Element(self, [c % self.q for c in coefficients] + zeros)

    def decode(self, data: bytes) -> "Element":
        """Reads an element, whose degree follows from its length. In Fq2, a + bu is b, then a."""
        numbers = [int.from_bytes(data[i : i + 32]) for i in range(0, len(data), 32)]
        degree, coefficients = len(numbers), numbers.copy()
        for i, power in enumerate(_WRITTEN_POWERS.get(degree, ())):
            b, a = numbers[2 * i : 2 * i + 2]
            coefficients[power :: degree // 2] = a - self.xi_minus_u * b, b
        return self.element(degree, *coefficients)


@cache
def _frobenius_matrix(tower: Tower, degree: int) -> list[tuple[int, ...]]:
    """The matrix of the power q, which is a linear map over Fq. Column i is (x^i)^q."""
    columns = [tower.element(degree, 1)]
    if degree > 1:
        x_to_q = double_and_add.multiply(mul, columns[0], tower.element(degree, 0, 1), tower.q)
        while len(columns) < degree:
            columns.append(columns[-1] * x_to_q)
    return list(zip(*(column.coefficients for column in columns), strict=True))


@dataclass(slots=True)
class Element:
    tower: Tower
    coefficients: list[int]  # Of 1, x, x^2, ..., each below q.

    def encode(self) -> bytes:
        numbers = self.coefficients.copy()
        for i, power in enumerate(_WRITTEN_POWERS.get(self.degree, ())):
            a, b = self.coefficients[power :: self.degree // 2]
            numbers[2 * i : 2 * i + 2] = b, (a + self.tower.xi_minus_u * b) % self.tower.q
        return b"".join(number.to_bytes(32) for number in numbers)

    @property
    def degree(self) -> int:
        return len(self.coefficients)

    def _reduced(self, coefficients: Iterable[int]) -> "Element":
        return Element(self.tower, [c % self.tower.q for c in coefficients])

    def __add__(self, other: "Element") -> "Element":
        return self._reduced(map(add, self.coefficients, other.coefficients))

    def __sub__(self, other: "Element") -> "Element":
        return self._reduced(map(sub, self.coefficients, other.coefficients))

    def scaled(self, factor: int) -> "Element":
        return self._reduced([a * factor for a in self.coefficients])

    def __mul__(self, other: "Element") -> "Element":
        """The schoolbook product, reduced by xi^2 = 2s xi + u^2 - s^2, where s = xi - u."""
        n, s = len(self.coefficients), self.tower.xi_minus_u
        product = [0] * (2 * n - 1)
        for i, a in enumerate(self.coefficients):
            if a:
                for j, b in enumerate(other.coefficients, i):
                    product[j] += a * b
        while len(product) > n:
            top = product.pop()
            product[-n // 2] += 2 * s * top
            product[-n] += (self.tower.u_squared - s * s) * top
        return self._reduced(product)

    def frobenius(self) -> "Element":
        """The power q."""
        matrix = _frobenius_matrix(self.tower, self.degree)
        return self._reduced([sum(map(mul, row, self.coefficients)) for row in matrix])

    def __truediv__(self, other: "Element") -> "Element":
        """Multiplies both by the divisor's conjugates, which turns the divisor into one of Fq."""
        dividend, divisor, conjugate = self, other, other
        for _ in range(self.degree - 1):
            conjugate = conjugate.frobenius()
            dividend, divisor = dividend * conjugate, divisor * conjugate
        return dividend.scaled(pow(divisor.coefficients[0], -1, self.tower.q))

    def __pow__(self, exponent: int) -> "Element":
        """Square-and-multiply on all digits of the exponent in base q at once."""
        powers, base = [], self
        while exponent:
            exponent, digit = divmod(exponent, self.tower.q)
            powers.append((base, digit))
            base = base.frobenius()
        result = self.tower.element(self.degree, 1)
        for bit in reversed(range(self.tower.q.bit_length())):
            result *= result
            for base, digit in powers:
                if digit >> bit & 1:
                    result *= base
        return result

    def square_root(self) -> "Element | None":
        """One of the roots of an element of Fq or Fq2, or None if the element is not a square.

        With q^n - 1 = 2^s t, the power (t + 1) / 2 is a root up to a 2^s-th root of unity. For
        SM9, s is 2 or 3, so each of those is tried.
        """
        order: int = self.tower.q**self.degree - 1
        roots_of_unity = order & -order
        odd = order // roots_of_unity
        non_square = self._reduced([self.tower.u_squared] if self.degree == 1 else [0, 1])
        root, step = self ** ((odd + 1) // 2), non_square**odd
        for _ in range(roots_of_unity):
            if root * root == self:
                return root
            root *= step
        return None
