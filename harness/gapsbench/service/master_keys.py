"""Holds the server's three SM9 master keys, since sharing one between schemes is unsafe."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from gapsbench.common import user_json
from gapsbench.common.errors import InputError
from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.record_layout import defaults_of, kernel_layout
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference import sm9_curve
from gapsbench.reference.operations import PRIMITIVES
from gapsbench.reference.sm9_curve import N

_GENERATORS = {"signing": sm9_curve.P2, "encryption": sm9_curve.P1, "exchange": sm9_curve.P1}


def _purpose(operation: str) -> str:
    """Which of the three master keys an operation uses."""
    action = operation.partition(".")[2]
    if action.startswith("exch"):
        return "exchange"
    return "signing" if action.startswith(("sign", "verify")) else "encryption"


@dataclass(frozen=True)
class MasterKeys:
    secret: dict[str, bytes]  # Each master key by its purpose.

    @classmethod
    def fresh(cls) -> "MasterKeys":
        return cls({name: (1 + secrets.randbelow(N - 1)).to_bytes(32) for name in _GENERATORS})

    @classmethod
    def load(cls, path: Path) -> "MasterKeys":
        given = user_json.load(path)
        if not isinstance(given, dict) or sorted(given) != sorted(_GENERATORS):
            raise InputError(f"{path}: expected an object with the keys {', '.join(_GENERATORS)}.")
        found = {}
        for purpose in _GENERATORS:
            try:
                found[purpose] = VALUE_TYPES["secret"].parse(given[purpose])
            except (InputError, BadValueError) as error:
                raise InputError(f"{path}: '{purpose}' {str(error).rstrip('.')}.") from error
        if len(set(found.values())) < len(found):
            raise InputError(f"{path}: the three master keys must differ.")
        return cls(found)

    def public(self, purpose: str) -> bytes:
        return PRIMITIVES["g1.mul"](_GENERATORS[purpose], self.secret[purpose])

    def all_public(self) -> bytes:
        return b"".join(map(self.public, _GENERATORS))

    def base(self, operation: str) -> bytes:
        """The packed values that all items of an operation share."""
        purpose = _purpose(operation)
        keys = {"master_key": self.secret[purpose], "master_public": self.public(purpose)}
        return kernel_layout(operation).pack_base(defaults_of(operation) | keys)
