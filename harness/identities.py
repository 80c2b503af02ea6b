"""What covers each output of a batch, without any code of the kernels (docs/measurement.md).

Each kind of check turns a run of items into two byte strings that must be equal: one is predicted
from the seed, and one is observed in the outputs.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from operator import mul
from typing import cast

import numpy as np

from gapsbench.harness import catalog, groups, round_trip
from gapsbench.harness.groups import GROUPS, FoldGroup, numbers_in, weighted_sum
from gapsbench.harness.inputs import Inputs
from gapsbench.harness.kinds import BLOCK_BYTES, KINDS, Group, Numbers
from gapsbench.harness.layout import Column
from gapsbench.harness.reference import sm9, symmetric
from gapsbench.harness.reference.field import N, Q
from gapsbench.harness.reference.operations import evaluate


@dataclass(frozen=True)
class Identity(ABC):
    inputs: Inputs

    @abstractmethod
    def predicted(self, items: range, drawn_keys: bytes) -> bytes:
        """`drawn_keys` is what the method of that name has taken from the items' outputs."""

    @abstractmethod
    def observed(self, items: range, records: Column) -> bytes: ...

    def drawn_keys(self, records: Column) -> bytes:
        """The secrets that a kernel was free to choose."""
        return b""

    def holds(self, items: range, records: Column) -> bool:
        return self.predicted(items, self.drawn_keys(records)) == self.observed(items, records)

    @property
    def _operation(self) -> catalog.Operation:
        return catalog.operations()[self.inputs.operation]

    def _last_output(self, records: Column) -> Column:
        return self.inputs.form.output.unpack_columns(records)[[*self._operation.output][-1]]


class _Folded(Identity):
    """The outputs are folded into one element of their group."""

    def observed(self, items: range, records: Column) -> bytes:
        return self._group.fold(items, self._last_output(records))

    @property
    def _kind(self) -> str:
        output = catalog.operations()[self._operation.canonical or self.inputs.operation].output
        return [*output.values()][-1]

    @property
    def _group(self) -> FoldGroup:
        return GROUPS[self._kind]


class _Homomorphism(_Folded):
    """The fold of the outputs is what the reference makes of the folds of the inputs."""

    def predicted(self, items: range, drawn_keys: bytes) -> bytes:
        folded = {
            field: self._group.fold(
                items, self.inputs.numbers(field, items, cast(Numbers, KINDS[kind]))
            )
            for field, kind in self._operation.input.items()
        }
        (output,) = evaluate(self.inputs.operation, folded, self._operation.chain).values()
        return output


class _Additive(_Homomorphism):
    @property
    def _group(self) -> FoldGroup:
        return groups.additive(GROUPS[self._kind])


class _Powers(_Folded):
    """Each output is a power of the generator, with an exponent that the seed gives away."""

    def predicted(self, items: range, drawn_keys: bytes) -> bytes:
        generator = cast(Group, KINDS[self._kind].group).generator()
        return self._group.power(generator, self._exponent(items, drawn_keys))

    def _exponent(self, items: range, drawn_keys: bytes) -> int:
        """Of the fold. An input that is a group's element is the generator to such a number."""
        fields, links = self._operation.input, self._operation.chain
        numbers = [self._numbers(field, items) for field in fields]
        formula = _EXPONENTS[_action(self.inputs.operation)]
        return weighted_sum(items, formula(links, *numbers))

    def _numbers(self, field: str, items: range) -> list[int]:
        kind = KINDS[self._operation.input[field]]
        own = {} if kind.group else {"kind": cast(Numbers, kind)}
        return numbers_in(self.inputs.numbers(field, items, **own).tobytes())


class _UserKeys(_Powers):
    """A user's key has the exponent k / (H1(id || hid) + k), for the master key k."""

    def _exponent(self, items: range, drawn_keys: bytes) -> int:
        shared = self.inputs.shared(self.inputs.operation)
        master, above, below = int.from_bytes(shared["master_key"]), 0, 1
        identities = _rows(self.inputs.texts("id", items, self.inputs.workload.id_bytes))
        for identity, weight in zip(identities, groups.weights(items), strict=False):
            divisor = sm9.h1(identity, shared["hid"]) + master
            above, below = (above * divisor + weight * below) % N, below * divisor % N
        return master * above * pow(below, -1, N)


class _MasterKeys(_Powers):
    """Any secret in [1, N - 1] is right, if the public key is its multiple of the generator."""

    def drawn_keys(self, records: Column) -> bytes:
        return self.inputs.form.output.unpack_columns(records)["master_key"].tobytes()

    def _exponent(self, items: range, drawn_keys: bytes) -> int:
        return weighted_sum(items, (k if k < N else 0 for k in numbers_in(drawn_keys)))


class _Recomputed(Identity):
    """The reference computes each item, which is slow. It serves an operation that was added."""

    def predicted(self, items: range, drawn_keys: bytes) -> bytes:
        return _unpadded(round_trip.expected(self.inputs, index) for index in items)

    def observed(self, items: range, records: Column) -> bytes:
        return _unpadded(_rows(records))


class _Bulk(Identity):
    """The reference is quick enough to compute all items at once."""

    def observed(self, items: range, records: Column) -> bytes:
        return self._last_output(records).tobytes()


class _Digests(_Bulk):
    def predicted(self, items: range, drawn_keys: bytes) -> bytes:
        messages = self.inputs.texts("message", items, self.inputs.workload.message_bytes)
        return b"".join(map(symmetric.sm3, _rows(messages)))


class _Blocks(_Bulk):
    def predicted(self, items: range, drawn_keys: bytes) -> bytes:
        inputs, values = self.inputs, self.inputs.shared(self.inputs.operation)
        values["data"] = inputs.texts("data", items, BLOCK_BYTES).tobytes()
        if inputs.workload.key_per_block:
            values["key"] = inputs.texts("key", items, BLOCK_BYTES).tobytes()
        if "counter" in values:
            values["counter"] = symmetric.advanced(values["counter"], items.start)
        return evaluate(inputs.operation, values)["data"]


def _rows(texts: Column) -> list[bytes]:
    return cast(list[bytes], np.ascontiguousarray(texts).view(f"V{texts.shape[1]}")[:, 0].tolist())


def _unpadded(records: Iterable[bytes]) -> bytes:
    """A text may leave room unused."""
    return repr([record.rstrip(b"\0") for record in records]).encode()


def _times(factor: int, numbers: list[int]) -> Iterable[int]:
    return map(partial(mul, factor), numbers)


def _action(operation: str) -> str:
    return operation.rpartition(".")[2]


# By the end of an operation's name: its items' exponents, from its links and its inputs' numbers.
_EXPONENTS: dict[str, Callable[..., Iterable[int]]] = {
    **dict.fromkeys(["mul", "exp", "pairing", "miller"], lambda _, a, b: map(mul, a, b)),
    **{f"{name}_fixed": lambda _, a: a for name in ("mul", "exp", "pairing", "miller")},
    "add": lambda links, a, b: (x + links * y for x, y in zip(a, b, strict=True)),
    "dbl": lambda links, a: _times(pow(2, links, N), a),
    "hard_part": lambda _, a: _times((Q**4 - Q**2 + 1) // N % N, a),
}

_FIELDS, _CURVES = ("fq", "fq2", "fq6", "fq12"), ("g1", "g2", "sm2", "p256", "bn254.g1", "bn254.g2")
_IDENTITIES: dict[str, type[Identity]] = {
    **{f"{field}.add": _Additive for field in _FIELDS},
    **{f"{field}.{action}": _Homomorphism for field in _FIELDS for action in ("mul", "sqr")},
    **dict.fromkeys(["sm2.fq_mul", "p256.fq_mul", "final_exp"], _Homomorphism),
    **dict.fromkeys(["g1.add", "g1.dbl", "g2.add", "g2.dbl", "hard_part"], _Powers),
    **{f"{curve}.mul{base}": _Powers for curve in _CURVES for base in ("", "_fixed")},
    **{
        f"{name}{base}": _Powers
        for name in ("gt.exp", "bn254.gt.exp", "pairing", "bn254.pairing", "miller")
        for base in ("", "_fixed")
    },
    **{f"sm9.{scheme}_keygen": _UserKeys for scheme in ("sign", "enc", "exch")},
    **{f"sm9.{scheme}_setup": _MasterKeys for scheme in ("sign", "enc")},
    "sm3.hash": _Digests,
    **dict.fromkeys(["sm4.ecb", "sm4.ecb_decrypt", "sm4.ctr", "copy"], _Blocks),
}


def identity_of(inputs: Inputs) -> Identity | None:
    """None where other kernels check every output: by a round trip, or as a plain twin."""
    operation = catalog.operations()[inputs.operation]
    if operation.protocol or operation.plain_twin:
        return None
    return _IDENTITIES.get(inputs.operation, _Recomputed)(inputs)
