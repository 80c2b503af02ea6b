"""Scalar multiplication, or exponentiation, in any group."""

from collections.abc import Callable
from typing import TypeVar

E = TypeVar("E")


def multiply(add: Callable[[E, E], E], identity: E, element: E, scalar: int) -> E:
    result = element if scalar else identity
    for bit in bin(scalar)[3:]:
        result = add(result, result)
        if bit == "1":
            result = add(result, element)
    return result
