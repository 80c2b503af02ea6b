"""Multiplies an element of any group by a scalar, one bit at a time."""

from collections.abc import Callable
from typing import TypeVar

E = TypeVar("E")


def multiply(add: Callable[[E, E], E], identity: E, element: E, scalar: int) -> E:
    result = element if scalar else identity
    for bit in f"{scalar:b}"[1:]:
        result = add(result, result)
        if bit == "1":
            result = add(result, element)
    return result
