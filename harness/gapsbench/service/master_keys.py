"""SM9's three master keys. GAPS keeps them apart, since sharing one between schemes is unsafe."""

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
    action = operation.partition(".")[2]
    if action.startswith("exch"):
        return "exchange"
    return "signing" if action.startswith(("sign", "verify")) else "encryption"


@dataclass(frozen=True)
class MasterKeys:
    secret: dict[str, bytes]

    @classmethod
    def fresh(cls) -> "MasterKeys":
        return cls({use: (1 + secrets.randbelow(N - 1)).to_bytes(32) for use in _GENERATORS})

    @classmethod
    def load(cls, path: Path) -> "MasterKeys":
        given = user_json.load(path)
        if not isinstance(given, dict) or sorted(given) != sorted(_GENERATORS):
            raise InputError(f"{path}: expected an object with the keys {', '.join(_GENERATORS)}.")
        found = {}
        for use in _GENERATORS:
            try:
                found[use] = VALUE_TYPES["secret"].parse(given[use])
            except (InputError, BadValueError) as error:
                raise InputError(f"{path}: '{use}' {str(error).rstrip('.')}.") from error
        if len(set(found.values())) < len(found):
            raise InputError(f"{path}: the three master keys must differ.")
        return cls(found)

    def public(self, use: str) -> bytes:
        return PRIMITIVES["g1.mul"](_GENERATORS[use], self.secret[use])

    def all_public(self) -> bytes:
        return b"".join(map(self.public, _GENERATORS))

    def base(self, operation: str) -> bytes:
        use = _purpose(operation)
        own = {"master_key": self.secret[use], "master_public": self.public(use)}
        return kernel_layout(operation).pack_base(defaults_of(operation) | own)
