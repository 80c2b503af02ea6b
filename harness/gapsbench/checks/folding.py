"""Folds a batch of group elements into eight, so that a few comparisons check the whole batch.

Item i has the label 1 + i mod 251, and fold j combines the items whose label has bit j. So a wrong
item changes a fold, and two errors can cancel, or two items change places, only if a multiple of
251 lies between them. native/fold/ does the work, with multiplication tables from the reference.
"""

import ctypes
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property, partial
from itertools import product
from typing import cast

import numpy as np

from gapsbench.build.build import Build
from gapsbench.catalog.catalog import on_curve
from gapsbench.common import paths
from gapsbench.host.toolchain import Target
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.value_types import NUMBER_BYTES, VALUE_TYPES, Group
from gapsbench.reference import prime_curves
from gapsbench.reference.bn254_nogami import NOGAMI
from gapsbench.reference.curve_table import CurveTable
from gapsbench.reference.pairing_curve import PairingCurve
from gapsbench.reference.sm9_curve import SM9

LABELS = 251
_FOLDS = LABELS.bit_length()


class _Law(IntEnum):
    SUM = 0
    PRODUCT = 1
    CURVE = 2


class _Description(ctypes.Structure):
    """A group as native/fold/fold.cpp takes it."""

    _fields_ = (
        *((name, ctypes.c_int) for name in ("law", "number_bytes", "degree")),
        *(("modulus", ctypes.c_char_p), ("table", ctypes.c_char_p), ("table_size", ctypes.c_int)),
        *((name, ctypes.c_char_p) for name in ("curve_a", "curve_b", "inverting_exponent")),
    )


def library_build() -> Build:
    return Build(
        label="the library that folds outputs",
        stem="fold",
        project=paths.NATIVE / "fold",
        product="fold.so",
        target=Target.cpu(),
    )


@cache
def library() -> ctypes.CDLL:
    """The compiled native/fold/, which is built on first use."""
    (built := library_build()).run()
    loaded, pointer, size = ctypes.CDLL(str(built.path)), ctypes.c_void_p, ctypes.c_size_t
    loaded.fold_power.argtypes = pointer, pointer, pointer, size, pointer
    loaded.fold_batch.argtypes = pointer, pointer, size, size, size, size, size, pointer
    loaded.fold_power.restype = loaded.fold_batch.restype = ctypes.c_bool
    return loaded


def folded_exponents(items: range, exponents: list[int]) -> list[int]:
    """If the items are a generator to these exponents, each fold is it to the returned one."""
    by_label = {1 + i % LABELS: sum(exponents[k::LABELS]) for k, i in enumerate(items[:LABELS])}
    return [sum(e for label, e in by_label.items() if label >> j & 1) for j in range(_FOLDS)]


@dataclass(frozen=True)
class FoldGroup:
    """A group whose elements, as canonical bytes, can be folded."""

    law: _Law
    modulus: int
    degree: int  # The degree of the field, which for a curve is that of its coordinates.
    multiply: Callable[[bytes, bytes], bytes]  # The reference's product in that field.
    order: int = 0  # The order of the generator, where there is one.
    a: int = 0  # A curve is y^2 = x^3 + a x + b.
    generator: Callable[[], bytes] = bytes  # A curve's b is derived from this point.
    number_bytes: int = NUMBER_BYTES

    def folds(self, items: range, elements: Column) -> list[bytes]:
        """The eight folds, or none at all if some element is not a canonical encoding."""
        size, stride = elements.shape[1], elements.strides[0]
        folds = np.zeros((_FOLDS, size), np.uint8)
        batch = elements.ctypes.data, size, stride, items.start, len(items), LABELS
        is_valid = library().fold_batch(ctypes.byref(self._description), *batch, folds.ctypes.data)
        return [fold.tobytes() for fold in folds] if is_valid else []

    def power(self, element: bytes, exponent: int) -> bytes:
        result, description = ctypes.create_string_buffer(len(element)), self._description
        digits = exponent.to_bytes((exponent.bit_length() + 7) // 8)
        library().fold_power(ctypes.byref(description), element, digits, len(digits), result)
        return result.raw

    @cached_property
    def _description(self) -> _Description:
        table = np.array(self._table(), np.int32)
        description = _Description(
            self.law, self.number_bytes, self.degree, self._bytes([self.modulus]), table.tobytes()
        )
        description.table_size = len(table)
        if self.law == _Law.CURVE:
            size = self.degree * self.number_bytes
            description.curve_a = (self.a % self.modulus).to_bytes(size)
            description.curve_b = self._curve_b(self.generator()[:size], self.generator()[size:])
            description.inverting_exponent = (self.modulus**self.degree - 2).to_bytes(size)
        return description

    def _table(self) -> list[tuple[int, int, int, int]]:
        """The field's multiplication table: basis[i] basis[j] has `factor` at position k."""
        places = range(self.degree)
        basis = [self._bytes(int(i == j) for j in places) for i in places]
        return [
            (i, j, k, factor if factor < self.modulus // 2 else factor - self.modulus)
            for i, j in product(places, places)
            for k, factor in enumerate(self._numbers(self.multiply(basis[i], basis[j])))
            if factor
        ]

    def _curve_b(self, x: bytes, y: bytes) -> bytes:
        terms = map(self._numbers, (self.multiply(y, y), self.multiply(x, self.multiply(x, x)), x))
        parts = zip(*terms, strict=True)
        return self._bytes((y2 - x3 - self.a * x1) % self.modulus for y2, x3, x1 in parts)

    def _numbers(self, data: bytes) -> list[int]:
        return numbers_in(data, self.number_bytes)

    def _bytes(self, numbers: Iterable[int]) -> bytes:
        return b"".join(number.to_bytes(self.number_bytes) for number in numbers)


def numbers_in(data: bytes, size: int = NUMBER_BYTES) -> list[int]:
    """Splits bytes into big-endian numbers of `size` bytes."""
    return list(map(int.from_bytes, np.frombuffer(data, f"V{size}").tolist()))


def _curve(value_type: str, field: FoldGroup, order: int, a: int = 0) -> FoldGroup:
    generator = cast(Group, VALUE_TYPES[value_type].group).generator
    return replace(field, law=_Law.CURVE, order=order, a=a, generator=generator)


def _pairing_curve_groups(name: str, curve: PairingCurve) -> dict[str, FoldGroup]:
    own = partial(on_curve, name, separator="_")
    field = partial(FoldGroup, _Law.PRODUCT, curve.q, number_bytes=curve.number_bytes)
    degrees = {"fq": 1, "fq2": 2, "fq6": 6, "fq12": 12, "fq12_unit": 12, "gt": 12}
    groups = {own(k): field(degree, curve.product, curve.n) for k, degree in degrees.items()}
    for points, coordinates in (("g1", "fq"), ("g2", "fq2")):
        groups[own(points)] = _curve(own(points), groups[own(coordinates)], curve.n)
    return groups


def _other_groups() -> dict[str, FoldGroup]:
    of_sm9 = _pairing_curve_groups("sm9", SM9)
    groups = {g + key: of_sm9[g] for g in ("g1", "g2") for key in ("_key", "_user_key")}
    groups |= _pairing_curve_groups("bn254_nogami", NOGAMI)
    for name, curve in prime_curves.CURVES.items():
        groups[f"{name}_fq"] = field_of_curve = FoldGroup(_Law.PRODUCT, curve.q, 1, curve.product)
        groups[f"{name}_point"] = _curve(f"{name}_point", field_of_curve, curve.n, a=-3)
    return groups


# The group of each value type. For a field, that is its multiplicative group.
GROUPS = CurveTable(_pairing_curve_groups, _other_groups())


@cache
def additive(field: FoldGroup) -> FoldGroup:
    """The additive group of a field."""
    return replace(field, law=_Law.SUM, order=0)
