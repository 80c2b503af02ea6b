"""Holds the server's SM9 master keys, and reads them from the file that `serve --keys` names.

Signing, encryption and exchange each have a key of their own, since sharing one is unsafe. No error
in this file quotes the user's text, which may be a secret.
"""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common import user_json
from gapsbench.common.errors import InputError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import point_formats
from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.record_layout import Values, defaults_of, kernel_layout
from gapsbench.inputs.value_types import NUMBER_BYTES, VALUE_TYPES
from gapsbench.reference.sm9_curve import P1, P2, SM9, N, Q
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session

SECRET, PUBLIC = "master_key", "master_public"  # The fields' names, in the file and in a base.


class _Group(NamedTuple):
    """The group in which a master public key lies."""

    title: str
    generator: bytes
    point_format: point_formats.PointFormat
    value_type: str
    setup: str  # The operation that derives the public key from the secret one.


_G1 = _Group("G1", P1, point_formats.G1, "g1_key", "sm9.enc_setup")
_G2 = _Group("G2", P2, point_formats.G2, "g2_key", "sm9.sign_setup")
_GROUPS = {"signing": _G2, "encryption": _G1, "exchange": _G1}  # By the key's purpose.


def _purpose(operation: str) -> str:
    """Which of the three master keys an operation uses, if it uses one."""
    action = operation.partition(".")[2]
    if action.startswith("exch"):
        return "exchange"
    return "signing" if action.startswith(("sign", "verify")) else "encryption"


def _read_secret(written: object) -> bytes:
    key = VALUE_TYPES["secret"].read(written)
    if not 0 < int.from_bytes(key) < N:
        raise BadValueError("is not below N" if any(key) else "is zero")
    return key


def _read_public(written: object, group: _Group) -> bytes:
    point = VALUE_TYPES[group.value_type].read(written)
    starts, half = range(0, len(point), NUMBER_BYTES), len(point) // 2
    if any(int.from_bytes(point[i : i + NUMBER_BYTES]) >= Q for i in starts):
        raise BadValueError("holds a number that is not below q")
    if not any(point):
        raise BadValueError("is the point at infinity")
    if point[half:] not in group.point_format.ys_at(point[:half]):
        raise BadValueError(f"is not on the curve of {group.title}")
    if any(SM9.multiply_point(point, N)):
        raise BadValueError(f"is on the curve, but not in {group.title}")
    return point


def _read_entry(purpose: str, entry: object) -> Values:
    """Reads a purpose's keys: the secret one alone, or an object with either or both."""
    given = entry if isinstance(entry, dict) else {SECRET: entry}
    if not given or not given.keys() <= {SECRET, PUBLIC}:
        raise InputError(f"'{purpose}' must be an object with {SECRET}, {PUBLIC} or both.")
    keys = {}
    for name, written in given.items():
        try:
            is_secret = name == SECRET
            keys[name] = (
                _read_secret(written) if is_secret else _read_public(written, _GROUPS[purpose])
            )
        except (InputError, BadValueError) as error:
            cause = str(error).partition(":")[0].rstrip(".")  # A quotation may follow the colon.
            if given is entry:
                raise InputError(f"the {name} of '{purpose}' {cause}.") from None
            hint = f'For a public key, write {{"{PUBLIC}": "..."}}.'
            raise InputError(f"'{purpose}' {cause}. {hint}") from None
    return keys


def _read_json(path: Path) -> object:
    try:
        return user_json.load(path)
    except InputError as error:
        if isinstance(
            syntax := error.__cause__, json.JSONDecodeError
        ):  # Its text may quote digits.
            raise InputError(
                f"{path}, line {syntax.lineno}: not JSON ({syntax.msg}). Is each key in quotes?"
            ) from None
        raise


def _public_by_kernel(setup: str, secret: bytes, variant: Variant) -> bytes:
    """Runs a set-up on the CPU. The time that the Python reference takes depends on the key."""
    runner, unit = build.runner(Target.cpu()), build.unit(setup, variant, Target.cpu())
    build.run_shown([runner, unit])
    with Session(runner.path, [unit.path]) as session:
        layout = kernel_layout(setup)
        (answer,) = untimed_requests.answers(session, unit.path, layout, [{SECRET: secret}])
    return answer[PUBLIC]


@dataclass(frozen=True)
class MasterKeys:
    """For each purpose that has any, the secret key, the public key or both."""

    by_purpose: dict[str, Values] = field(repr=False)

    @classmethod
    def fresh(cls) -> "MasterKeys":
        """Draws throwaway keys for all purposes."""
        keys = {}
        for purpose, group in _GROUPS.items():
            secret = 1 + secrets.randbelow(N - 1)
            public = SM9.multiply_point(group.generator, secret)
            keys[purpose] = {SECRET: secret.to_bytes(NUMBER_BYTES), PUBLIC: public}
        return cls(keys)

    @classmethod
    def load(cls, path: Path) -> "MasterKeys":
        """Reads and validates the keys as they are given. `with_public_keys` completes them."""
        given = _read_json(path)
        if not isinstance(given, dict) or not given.keys() <= _GROUPS.keys():
            raise InputError(f"{path}: expected an object with any of {', '.join(_GROUPS)}.")
        try:
            found = {purpose: _read_entry(purpose, entry) for purpose, entry in given.items()}
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        secret_keys = [keys[SECRET] for keys in found.values() if SECRET in keys]
        if len(set(secret_keys)) < len(secret_keys):
            raise InputError(f"{path}: the secret master keys must differ.")
        return cls(found)

    def lack_for(self, operation: str) -> str | None:
        """Names the key that an operation needs and that is not here, if there is such a key."""
        purpose, needed = _purpose(operation), catalog.operations()[operation].table
        held = self.by_purpose.get(purpose, {})
        if SECRET in needed and SECRET not in held:
            return f"the secret master key for {purpose}"
        if PUBLIC in needed and not held:
            return f"the master public key for {purpose}"
        return None

    def with_public_keys(self, variant_of: Callable[[str], Variant]) -> "MasterKeys":
        """Derives each secret key's public key, which must be the given one if there is one."""
        complete = dict(self.by_purpose)
        for purpose, keys in self.by_purpose.items():
            if SECRET in keys:
                setup = _GROUPS[purpose].setup
                public = _public_by_kernel(setup, keys[SECRET], variant_of(setup))
                if keys.get(PUBLIC, public) != public:
                    raise InputError(
                        f"the {PUBLIC} of '{purpose}' is not the public key of its {SECRET}."
                    )
                complete[purpose] = keys | {PUBLIC: public}
        return MasterKeys(complete)

    def all_public(self) -> bytes:
        """The three public keys in a row, with zeros in place of one that is not here."""
        return b"".join(
            self.by_purpose[purpose][PUBLIC]
            if purpose in self.by_purpose
            else bytes(len(group.generator))
            for purpose, group in _GROUPS.items()
        )

    def base(self, operation: str) -> bytes:
        """The packed values that all items of an operation share."""
        keys = self.by_purpose.get(_purpose(operation), {})
        return kernel_layout(operation).pack_base(defaults_of(operation) | keys)
