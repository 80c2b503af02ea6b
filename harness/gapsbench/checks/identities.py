"""Identities that check every output of a batch, without any code of the kernels.

An identity turns a range of items into two lists that must be equal: one is predicted from the
seed, and one is observed in the outputs. To give an operation one, enter it in `_curve_identities`
or `_OTHER_IDENTITIES`, with a class below or a new subclass of `Identity`. `_Homomorphism` knows
sums, products and squares, and needs its `_result` overridden for anything else. `_Powers` needs a
formula in `_EXPONENTS`, or its `_exponents` overridden.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import mul
from typing import cast

import numpy as np

from gapsbench.catalog import catalog
from gapsbench.checks import folding
from gapsbench.checks.folding import GROUPS, LABELS, FoldGroup, folded_exponents, numbers_in
from gapsbench.inputs import round_trip
from gapsbench.inputs.record_layout import Column
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.value_types import BLOCK_BYTES, NUMBER_BYTES, VALUE_TYPES, Group, Numbers
from gapsbench.reference import nonces, sm9, symmetric
from gapsbench.reference.bn254_nogami import NOGAMI
from gapsbench.reference.curve_table import CurveTable
from gapsbench.reference.operations import PRIMITIVES, evaluate
from gapsbench.reference.pairing_curve import PairingCurve
from gapsbench.reference.sm9_curve import N


@dataclass(frozen=True)
class Identity(ABC):
    inputs: SeededInputs

    @abstractmethod
    def predicted(self, items: range) -> list[bytes]: ...

    @abstractmethod
    def observed(self, items: range, records: Column) -> list[bytes]: ...

    def holds(self, items: range, records: Column) -> bool:
        return self.predicted(items) == self.observed(items, records)

    @property
    def _operation(self) -> catalog.Operation:
        return catalog.operations()[self.inputs.operation]

    def _last_output(self, records: Column) -> Column:
        return self.inputs.layout.output.unpack_columns(records)[[*self._operation.output][-1]]

    def _input_numbers(self, field: str, items: range) -> Column:
        """An input's numbers. For elements of a group, these are their discrete logarithms."""
        numbers = cast(Numbers, VALUE_TYPES[self._operation.input[field]])
        return self.inputs.numbers(field, items, numbers.group.scalar if numbers.group else numbers)


class _Folded(Identity):
    """The base of the identities that observe the folds of the outputs (folding.py)."""

    def observed(self, items: range, records: Column) -> list[bytes]:
        return self._group.folds(items, self._last_output(records))

    @property
    def _output_type(self) -> str:
        output = catalog.operations()[self._operation.canonical or self.inputs.operation].output
        return [*output.values()][-1]

    @property
    def _group(self) -> FoldGroup:
        return GROUPS[self._output_type]


class _Homomorphism(_Folded):
    """A fold of the outputs is what the operation makes of the same folds of its inputs."""

    def predicted(self, items: range) -> list[bytes]:
        fields = self._operation.input
        folds = (self._group.folds(items, self._input_numbers(field, items)) for field in fields)
        return [self._result(*operands) for operands in zip(*folds, strict=True)]

    def _result(self, a: bytes, b: bytes = b"") -> bytes:
        """The result of a whole chain. Each link combines with b or, without b, squares."""
        links = self._operation.chain
        if b:
            return PRIMITIVES[self.inputs.operation](a, self._group.power(b, links))
        return self._group.power(a, 2**links)


class _Sums(_Homomorphism):
    """The homomorphism of an addition, whose folds are sums."""

    @property
    def _group(self) -> FoldGroup:
        return folding.additive(GROUPS[self._output_type])


class _FinalExponentiation(_Homomorphism):
    def _result(self, a: bytes, b: bytes = b"") -> bytes:
        return PRIMITIVES[self.inputs.operation](a)


class _Powers(_Folded):
    """Each output is a power of the generator, with an exponent that follows from the seed."""

    def predicted(self, items: range) -> list[bytes]:
        return self._powers(items, self._exponents(items))

    def _powers(self, items: range, exponents: list[int]) -> list[bytes]:
        group, generator = (
            self._group,
            cast(Group, VALUE_TYPES[self._output_type].group).generator(),
        )
        return [group.power(generator, e % group.order) for e in folded_exponents(items, exponents)]

    def _exponents(self, items: range) -> list[int]:
        numbers = (
            numbers_in(self._input_numbers(f, items).tobytes()) for f in self._operation.input
        )
        formula = _EXPONENTS[self.inputs.operation.rpartition(".")[2]]
        return list(formula(self._operation.chain, *numbers))


class _Doublings(_Powers):
    def _exponents(self, items: range) -> list[int]:
        factor = pow(2, self._operation.chain, self._group.order)
        return [factor * a for a in numbers_in(self._input_numbers("point", items).tobytes())]


class _HardParts(_Powers):
    def _exponents(self, items: range) -> list[int]:
        q, n = self._group.modulus, self._group.order
        factor = (q**4 - q**2 + 1) // n % n
        return [factor * a for a in numbers_in(self._input_numbers("value", items).tobytes())]


class _UserKeys(_Powers):
    """A user's key has the exponent k / (H1(id || hid) + k), for the master key k."""

    def _exponents(self, items: range) -> list[int]:
        """One exponent for each label: summing its items as a fraction takes a single inversion."""
        shared = self.inputs.shared(self.inputs.operation)
        master, sums = int.from_bytes(shared["master_key"]), []
        user_ids = _rows(self.inputs.byte_strings("id", items, self.inputs.workload.id_bytes))
        for first in range(min(LABELS, len(items))):
            numerator, denominator = 0, 1
            for user_id in user_ids[first::LABELS]:
                divisor = sm9.h1(user_id, shared["hid"]) + master
                numerator = (numerator * divisor + denominator) % N
                denominator = denominator * divisor % N
            sums.append(master * numerator * pow(denominator, -1, N))
        return sums


class _MasterKeys(_Powers):
    """The secret key is the item's first nonce, and the exponent of the public key."""

    def predicted(self, items: range) -> list[bytes]:
        keys = nonces.first_nonces(self.inputs.nonce_key, items, N)
        return [b"".join(key.to_bytes(NUMBER_BYTES) for key in keys), *self._powers(items, keys)]

    def observed(self, items: range, records: Column) -> list[bytes]:
        keys = self.inputs.layout.output.unpack_columns(records)["master_key"]
        return [keys.tobytes(), *super().observed(items, records)]


class _Recomputed(Identity):
    """The slow default for an operation without an identity: the reference computes each item."""

    def predicted(self, items: range) -> list[bytes]:
        return [round_trip.expected_output(self.inputs, index).rstrip(b"\0") for index in items]

    def observed(self, items: range, records: Column) -> list[bytes]:
        return [record.rstrip(b"\0") for record in _rows(records)]  # A text may leave room unused.


class _UsersReference(Identity):
    """The check of a user's own operation, whose reference computes every item."""

    def predicted(self, items: range) -> list[bytes]:
        return [round_trip.expected_outputs(self.inputs, items).tobytes()]

    def observed(self, items: range, records: Column) -> list[bytes]:
        return [records.tobytes()]


class _Bulk(Identity):
    """The base for operations whose reference is quick enough to compute all items at once."""

    def observed(self, items: range, records: Column) -> list[bytes]:
        return [self._last_output(records).tobytes()]


class _Digests(_Bulk):
    def predicted(self, items: range) -> list[bytes]:
        messages = self.inputs.byte_strings("message", items, self.inputs.workload.message_bytes)
        return [b"".join(map(symmetric.sm3, _rows(messages)))]


class _Blocks(_Bulk):
    def predicted(self, items: range) -> list[bytes]:
        inputs, values = self.inputs, self.inputs.shared(self.inputs.operation)
        values["data"] = inputs.byte_strings("data", items, BLOCK_BYTES).tobytes()
        if inputs.workload.key_per_block:
            values["key"] = inputs.byte_strings("key", items, BLOCK_BYTES).tobytes()
        if "counter" in values:
            values["counter"] = symmetric.advance_counter(values["counter"], items.start)
        return [evaluate(inputs.operation, values)["data"]]


def _rows(texts: Column) -> list[bytes]:
    return cast(list[bytes], np.ascontiguousarray(texts).view(f"V{texts.shape[1]}")[:, 0].tolist())


# The exponents of an operation's outputs, from the chain's length and the inputs' numbers. The key
# is the last part of the operation's name.
_EXPONENTS: dict[str, Callable[..., Iterable[int]]] = {
    **dict.fromkeys(["mul", "exp", "pairing", "miller"], lambda _, a, b: map(mul, a, b)),
    **{f"{name}_fixed": lambda _, a: a for name in ("mul", "exp", "pairing", "miller")},
    "add": lambda links, a, b: (x + links * y for x, y in zip(a, b, strict=True)),
}


def _curve_identities(curve_name: str, _curve: PairingCurve) -> dict[str, type[Identity]]:
    """The identities of the operations that every pairing curve has."""
    fields = "fq", "fq2", "fq6", "fq12"
    powers = "g1.mul", "g2.mul", "gt.exp", "pairing", "miller"
    identities: dict[str, type[Identity]] = {
        **{f"{field}.add": _Sums for field in fields},
        **{f"{field}.{action}": _Homomorphism for field in fields for action in ("mul", "sqr")},
        **dict.fromkeys(["g1.add", "g2.add"], _Powers),
        **dict.fromkeys(["g1.dbl", "g2.dbl"], _Doublings),
        **{name + base: _Powers for name in powers for base in ("", "_fixed")},
        "final_exp": _FinalExponentiation,
        "hard_part": _HardParts,
    }
    return {catalog.on_curve(curve_name, name): kind for name, kind in identities.items()}


_OTHER_IDENTITIES: dict[str, type[Identity]] = {
    **_curve_identities("bn254_nogami", NOGAMI),
    **dict.fromkeys(["sm2.fq_mul", "p256.fq_mul"], _Homomorphism),
    **{f"{curve}.mul{base}": _Powers for curve in ("sm2", "p256") for base in ("", "_fixed")},
    **{f"sm9.{scheme}_keygen": _UserKeys for scheme in ("sign", "enc", "exch")},
    **{f"sm9.{scheme}_setup": _MasterKeys for scheme in ("sign", "enc")},
    "sm3.hash": _Digests,
    **dict.fromkeys(["sm4.ecb", "sm4.ecb_decrypt", "sm4.ctr", "copy"], _Blocks),
}
_IDENTITIES = CurveTable(_curve_identities, _OTHER_IDENTITIES)


def identity_of(inputs: SeededInputs) -> Identity | None:
    """The operation's identity, or None if a round trip or a plain twin checks its outputs."""
    operation = catalog.operations()[inputs.operation]
    if operation.protocol or operation.plain_twin:
        return None
    if operation.file:
        return _UsersReference(inputs)
    return _IDENTITIES.get(inputs.operation, _Recomputed)(inputs)
