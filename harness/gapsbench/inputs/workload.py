"""The class Workload: settings that change the work and not the code, as in `id_bytes=64`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from gapsbench.catalog import catalog
from gapsbench.common.errors import InputError, choose
from gapsbench.common.number_parsing import whole_number
from gapsbench.inputs.record_layout import KernelLayout, kernel_layout
from gapsbench.inputs.value_types import (
    BLOCK_BYTES,
    MAX_FIXED_PAIRS,
    MAX_IDENTITY_BYTES,
    MAX_MESSAGE_BYTES,
    MAX_PAIRS,
    VALUE_TYPES,
    ByteString,
)

# Shorter identities would repeat, and shorter keys would sometimes be all zero.
_MIN_BYTES = 8


def _rate(text: str) -> float:
    if match := re.fullmatch(r"(\d{1,3}\.?\d{0,9}|\.\d{1,9}) *(%?)", text.strip(), re.ASCII):
        rate = Decimal(match[1]) / (100 if match[2] else 1)
        if rate <= 1 and rate == round(rate, 4):
            return float(rate)
    raise InputError(f"a hit rate runs from 0 to 1, or 100%, in steps of 0.01%: not '{text[:40]}'.")


def _length(limit: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not _MIN_BYTES <= (length := whole_number(text)) <= limit:
            raise InputError(f"a workload's length is {_MIN_BYTES} to {limit:,} bytes, not {text}.")
        return length

    return parse


def _count(limit: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not 1 <= (count := whole_number(text)) <= limit:
            raise InputError(f"this number of pairs runs from 1 to {limit:,}, not {text.strip()}.")
        return count

    return parse


# The workloads that have a name, each with its settings and its summary for `list workloads`.
NAMED: dict[str, tuple[dict[str, object], str]] = {
    "default": ({}, "Distinct identities and keys, a cold cache, and the defaults below."),
    "fixed_key": ({"fixed_key": True}, "One user's key serves every item, and may have a table."),
    "prepared_nonces": (
        {"prepared_nonces": True},
        "A signer's nonces and their points are made before the timing, each for one use.",
    ),
    "key_per_block": ({"key_per_block": True}, "Each SM4 block has its own key, expanded with it."),
    "warm_cache": ({"hit_rate": 1.0}, "The same as hit_rate=1."),
}

# The settings that take a value, each with its parser and its summary.
SETTINGS: dict[str, tuple[Callable[[str], object], str]] = {
    "hit_rate": (_rate, "The share of identities that is put in the cache before each batch."),
    "id_bytes": (_length(MAX_IDENTITY_BYTES), "The length of an identity."),
    "message_bytes": (_length(MAX_MESSAGE_BYTES), "The length of a message."),
    "key_bytes": (_length(MAX_MESSAGE_BYTES), "The length of a derived key."),
    "cipher": (lambda text: choose("cipher", text, ["stream", "sm4"]), "stream or sm4."),
    "pairs": (_count(MAX_PAIRS), "The number of pairs in one pairing check."),
    "fixed_pairs": (_count(MAX_FIXED_PAIRS), "How many of those pairs have a shared point of G2."),
}


def _term(text: str) -> dict[str, object]:
    written, equals, value = text.partition("=")
    name = choose("workload", written, [*NAMED, *SETTINGS])
    if bool(equals) != (name in SETTINGS):
        wanted = f"{name}=VALUE" if name in SETTINGS else name
        raise InputError(f"in a workload, write '{wanted}', not '{text.strip()[:60]}'.")
    return {name: SETTINGS[name][0](value)} if equals else NAMED[name][0]


@dataclass(frozen=True)
class Workload:
    fixed_key: bool = False
    prepared_nonces: bool = False
    key_per_block: bool = False
    hit_rate: float = 0
    id_bytes: int = 16
    message_bytes: int = 32
    key_bytes: int = 32
    cipher: str = "stream"
    pairs: int = 2
    fixed_pairs: int = 1

    @classmethod
    def parse(cls, text: str) -> "Workload":
        changes: dict[str, Any] = {}
        for term in text.split("+"):
            for name, value in _term(term).items():
                if changes.setdefault(name, value) != value:
                    raise InputError(f"workload '{text}' gives {name} two values.")
        return cls(**changes)

    def __str__(self) -> str:
        names = {item: name for name, (changes, _) in NAMED.items() for item in changes.items()}
        terms = [names.get(item, "{}={}".format(*item)) for item in self.changes().items()]
        return "+".join(terms) or "default"

    def changes(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}

    def layout(self, operation: str) -> KernelLayout:
        return kernel_layout(operation, self.fixed_key, self.prepared_nonces, self.key_per_block)

    def payload_bytes(self, operation: str) -> int | None:
        """The size of the message or block of one item. None if the operation takes neither."""
        if "message_bytes" in catalog.operations()[operation].workloads:
            return self.message_bytes
        return BLOCK_BYTES if kernel_layout(operation).has_blocks else None

    def restricted_to(self, operation: str) -> "Workload":
        """This workload without the settings that mean nothing to the operation."""
        declared = catalog.operations()[operation]
        id_type = VALUE_TYPES[declared.input.get("id", "identity")]
        own = Workload(**{k: v for k, v in self.changes().items() if k in declared.workloads})
        if isinstance(id_type, ByteString) and own.id_bytes > id_type.limit:
            raise InputError(f"an identity of {operation} has at most {id_type.limit:,} bytes.")
        if own.fixed_pairs > own.pairs:
            raise InputError(
                f"fixed_pairs={own.fixed_pairs} is more than pairs={own.pairs}, which counts the "
                "fixed pairs too."
            )
        return own
