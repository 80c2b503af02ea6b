"""The groups in which outputs lie, and a quick way to fold a batch of them into eight elements.

Item i has the label 1 + i mod 251, and fold j combines the items whose label has bit j. So a wrong
item changes a fold, and two errors can cancel, or two items change places, only if a multiple of
251 lies between them. native/fold/ does the work, with multiplication tables from the reference.
"""

import ctypes
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import product
from typing import cast

import numpy as np

from gapsbench.build.build import Build
from gapsbench.common import paths
from gapsbench.host.toolchain import Target
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.value_types import NUMBER_BYTES, VALUE_TYPES, Group
from gapsbench.reference import prime_curves
from gapsbench.reference.bn254 import BN254
from gapsbench.reference.operations import PRIMITIVES
from gapsbench.reference.sm9_curve import N, Q

LABELS = 251
_FOLDS = LABELS.bit_length()


class _Law(IntEnum):
    SUM = 0
    PRODUCT = 1
    CURVE = 2


class _Description(ctypes.Structure):
    _fields_ = (
        *(("law", ctypes.c_int), ("degree", ctypes.c_int), ("modulus", ctypes.c_char_p)),
        *(("table", ctypes.c_char_p), ("table_size", ctypes.c_int)),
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
    (built := library_build()).run()
    loaded, pointer, size = ctypes.CDLL(str(built.path)), ctypes.c_void_p, ctypes.c_size_t
    loaded.fold_power.argtypes = pointer, pointer, pointer, size, pointer
    loaded.fold_batch.argtypes = pointer, pointer, size, size, size, size, size, pointer
    loaded.fold_power.restype = loaded.fold_batch.restype = ctypes.c_bool
    return loaded


def folded_exponents(items: range, exponents: list[int]) -> list[int]:
    """The exponent of each fold of these powers of a generator."""
    by_label = {1 + i % LABELS: sum(exponents[k::LABELS]) for k, i in enumerate(items[:LABELS])}
    return [sum(e for label, e in by_label.items() if label >> j & 1) for j in range(_FOLDS)]


@dataclass(frozen=True)
class FoldGroup:
    """Elements are canonical bytes. A batch has no folds if a number is not below the modulus."""

    law: _Law
    modulus: int
    degree: int  # Of the field, or of a curve's coordinates.
    multiply: Callable[[bytes, bytes], bytes]  # In that field, by the reference.
    order: int = 0  # Of the generator, where there is one.
    a: int = 0  # These two of a curve.
    point: Callable[[], bytes] = bytes

    def folds(self, items: range, elements: Column) -> list[bytes]:
        size, stride = elements.shape[1], elements.strides[0]
        folds = np.zeros((_FOLDS, size), np.uint8)
        batch = elements.ctypes.data, size, stride, items.start, len(items), LABELS
        is_read = library().fold_batch(ctypes.byref(self._description), *batch, folds.ctypes.data)
        return [fold.tobytes() for fold in folds] if is_read else []

    def power(self, element: bytes, exponent: int) -> bytes:
        result, described = ctypes.create_string_buffer(len(element)), self._description
        digits = exponent.to_bytes((exponent.bit_length() + 7) // 8)
        library().fold_power(ctypes.byref(described), element, digits, len(digits), result)
        return result.raw

    @cached_property
    def _description(self) -> _Description:
        table = np.array(self._table(), np.int8)
        found = _Description(self.law, self.degree, self._bytes([self.modulus]), table.tobytes())
        found.table_size = len(table)
        if self.law == _Law.CURVE:
            size = self.degree * NUMBER_BYTES
            found.curve_a = (self.a % self.modulus).to_bytes(size)
            found.curve_b = self._curve_b(self.point()[:size], self.point()[size:])
            found.inverting_exponent = (self.modulus**self.degree - 2).to_bytes(size)
        return found

    def _table(self) -> list[tuple[int, int, int, int]]:
        """The Terms of harness/native/fold/field.hpp."""
        places = range(self.degree)
        basis = [self._bytes(int(i == j) for j in places) for i in places]
        return [
            (i, j, k, factor if factor < self.modulus // 2 else factor - self.modulus)
            for i, j in product(places, places)
            for k, factor in enumerate(numbers_in(self.multiply(basis[i], basis[j])))
            if factor
        ]

    def _curve_b(self, x: bytes, y: bytes) -> bytes:
        terms = map(numbers_in, (self.multiply(y, y), self.multiply(x, self.multiply(x, x)), x))
        parts = zip(*terms, strict=True)
        return self._bytes((yy - xxx - self.a * own) % self.modulus for yy, xxx, own in parts)

    @staticmethod
    def _bytes(numbers: Iterable[int]) -> bytes:
        return b"".join(number.to_bytes(NUMBER_BYTES) for number in numbers)


def numbers_in(data: bytes) -> list[int]:
    return list(map(int.from_bytes, np.frombuffer(data, f"V{NUMBER_BYTES}").tolist()))


def _curve(kind: str, field: FoldGroup, order: int, a: int = 0) -> FoldGroup:
    group = cast(Group, VALUE_TYPES[kind].group)
    return FoldGroup(
        _Law.CURVE, field.modulus, field.degree, field.multiply, order, a, group.generator
    )


def _field(modulus: int, degree: int, multiply: Callable[..., bytes], order: int = 0) -> FoldGroup:
    return FoldGroup(_Law.PRODUCT, modulus, degree, multiply, order)


def _by_kind() -> dict[str, FoldGroup]:
    degrees = {"fq": 1, "fq2": 2, "fq6": 6, "fq12": 12, "fq12_unit": 12, "gt": 12}
    found = {kind: _field(Q, n, PRIMITIVES["fq.mul"], N) for kind, n in degrees.items()}
    for kind, field in (("g1", "fq"), ("g2", "fq2")):
        own = _curve(kind, found[field], N)
        found |= dict.fromkeys([kind, f"{kind}_key", f"{kind}_user_key"], own)
    found["bn254_gt"] = _field(BN254.q, 12, BN254.product, BN254.n)
    for kind, degree in (("bn254_g1", 1), ("bn254_g2", 2)):
        found[kind] = _curve(kind, _field(BN254.q, degree, BN254.product), BN254.n)
    for name, curve in prime_curves.CURVES.items():
        found[f"{name}_fq"] = field_of_curve = _field(curve.q, 1, curve.product)
        found[f"{name}_point"] = _curve(f"{name}_point", field_of_curve, curve.n, a=-3)
    return found


GROUPS = _by_kind()  # A field stands for its multiplicative group.


@cache
def additive(field: FoldGroup) -> FoldGroup:
    return FoldGroup(_Law.SUM, field.modulus, field.degree, field.multiply)
