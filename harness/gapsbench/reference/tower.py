"""The fields Fq, Fq2, Fq6 and Fq12 of a pairing-friendly curve, as polynomials over Fq.

Fq2 is Fq[u], and has an element xi whose sixth root w generates Fq12. An element of the field of
degree n is a polynomial in x, where x^(n/2) = xi. So x is xi in Fq2, w^2 in Fq6, and w in Fq12.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from operator import add, mul, sub

from gapsbench.catalog.curves import Curve
from gapsbench.reference import double_and_add

# For each `gt_order` of a curve: the powers of w, in the order of their coefficients' bytes.
_GT_ORDERS = {"over_fq6": (5, 3, 1, 4, 2, 0), "over_fq4": (5, 2, 4, 1, 3, 0)}


class Tower:
    def __init__(self, curve: Curve) -> None:
        self.q, self.number_bytes = curve.q, curve.number_bytes
        self.u_squared, self.xi_minus_u = curve.u_squared, curve.xi_minus_u
        # For each degree: the powers of x whose coefficients in Fq2 are written, in their order.
        self.written_powers = {1: (), 2: (0,), 6: (2, 1, 0), 12: _GT_ORDERS[curve.gt_order]}

    def element(self, degree: int, *coefficients: int) -> "Element":
        """The element with these coefficients of 1, x, x^2, ..., and zero for the other powers."""
        zeros = [0] * (degree - len(coefficients))
        return Element(self, [c % self.q for c in coefficients] + zeros)

    def decode(self, data: bytes) -> "Element":
        """Reads an element, whose degree follows from its length. In Fq2, a + bu is b, then a."""
        size = self.number_bytes
        numbers = [int.from_bytes(data[i : i + size]) for i in range(0, len(data), size)]
        degree, coefficients = len(numbers), numbers.copy()
        for i, power in enumerate(self.written_powers[degree]):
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
        for i, power in enumerate(self.tower.written_powers[self.degree]):
            a, b = self.coefficients[power :: self.degree // 2]
            numbers[2 * i : 2 * i + 2] = b, (a + self.tower.xi_minus_u * b) % self.tower.q
        return b"".join(number.to_bytes(self.tower.number_bytes) for number in numbers)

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
        for bit in reversed(range(max((digit.bit_length() for _, digit in powers), default=0))):
            result *= result
            for base, digit in powers:
                if digit >> bit & 1:
                    result *= base
        return result

    def is_power(self, prime: int) -> bool:
        """Whether this nonzero element is a square, for the prime 2, or a cube, for 3."""
        units: int = self.tower.q**self.degree - 1
        return self ** (units // prime) == self.tower.element(self.degree, 1)

    def square_roots(self) -> "list[Element]":
        """Both roots of a nonzero square in Fq or Fq2, by the method of Tonelli and Shanks.

        The root whose bytes are smaller comes first. For any other element, the list is empty.
        """
        if not self.is_power(2):
            return []
        odd: int = self.tower.q**self.degree - 1
        twos = (odd & -odd).bit_length() - 1
        odd >>= twos
        # u^2 is no square in Fq, and xi is none in Fq2.
        non_square = self._reduced([self.tower.u_squared] if self.degree == 1 else [0, 1])
        # root^2 = self * error throughout, and each step halves the bound on the error's order.
        root, error, step = self ** ((odd + 1) // 2), self**odd, non_square**odd
        for bits in reversed(range(twos - 1)):
            if error ** (2**bits) != self.tower.element(self.degree, 1):
                root, error = root * step, error * step * step
            step *= step
        return sorted([root, root.scaled(-1)], key=Element.encode)
