"""Loads the pairing curves of variants/curves.yaml, whose comments explain the keys."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict

from gapsbench.common import paths
from gapsbench.common.errors import InputError, choose, normalized
from gapsbench.common.files import read_own_yaml
from gapsbench.common.number_parsing import refuse_octal
from gapsbench.common.yaml_models import Text, YamlModel, one, validate

LIMB_COUNTS = (8, 12)  # Of the BN curves, and of the BLS12 curves.

USERS_FILES: dict[str, str] = {}  # The absolute path of each loaded curve of a user, by its name.


def _integer(text: str) -> int:
    """Reads a decimal number, or a hexadecimal one after 0x, of either sign."""
    text = text.replace("\N{MINUS SIGN}", "-").strip().lower()
    if not re.fullmatch(r"[+-]? *(0x[0-9a-f]{1,99}|[0-9]{1,99})", plain := text.replace("_", "")):
        raise InputError(f"'{text[:40]}' is not a whole number such as 3, -1 or -0xd201.")
    refuse_octal(plain.lstrip("+- "))
    return int(plain.replace(" ", ""), 16 if "x" in plain else 10)


def _coordinates(*names: str) -> BeforeValidator:
    """Reads a list of hexadecimal numbers, and leaves only their digits."""

    def read(written: object) -> tuple[str, ...]:
        if not isinstance(written, list | tuple) or len(written) not in (0, len(names)):
            raise InputError(f"this must be a list of the numbers {', '.join(names)}, in hex.")
        digits = [re.sub(r"^0x|[\s_]", "", str(number).strip().lower()) for number in written]
        for name, number in zip(names, digits, strict=False):
            if not re.fullmatch(r"[0-9a-f]{1,96}", number):
                raise InputError(f"{name} must be a number of at most 96 hex digits.")
        return tuple(digits)

    return BeforeValidator(read)


def _one_of(what: str, *choices: str) -> BeforeValidator:
    return one(lambda text: choose(what, text, choices))


_Integer = Annotated[int, one(_integer)]


class Curve(YamlModel):
    """The parameters of a BN or BLS12 curve. Loading them does not check their mathematics."""

    model_config = ConfigDict(frozen=True)

    title: Text = ""
    family: Annotated[Literal["bn", "bls12"], _one_of("family of curves", "bn", "bls12")]
    t: _Integer
    b: _Integer
    u_squared: _Integer
    xi_minus_u: _Integer
    twist: Annotated[Literal["m", "d"], _one_of("twist", "m", "d")]
    gt_order: Annotated[
        Literal["over_fq6", "over_fq4"], _one_of("order of GT", "over_fq6", "over_fq4")
    ] = "over_fq6"
    g1: Annotated[tuple[str, ...], _coordinates("x", "y")] = ()
    g2: Annotated[tuple[str, ...], _coordinates("x1", "x0", "y1", "y0")] = ()

    @property
    def n(self) -> int:
        """The order N of G1, G2 and GT."""
        t = self.t
        return 36 * t**4 + 36 * t**3 + 18 * t**2 + 6 * t + 1 if self._is_bn else t**4 - t**2 + 1

    @property
    def q(self) -> int:
        """The prime of the base field."""
        t = self.t
        return self.n + 6 * t**2 if self._is_bn else (t - 1) ** 2 * self.n // 3 + t

    @property
    def limbs(self) -> int:
        """The 32-bit words of a number in Fq."""
        return 8 if self._is_bn else 12

    @property
    def number_bytes(self) -> int:
        return 4 * self.limbs

    @property
    def _is_bn(self) -> bool:
        return self.family == "bn"


def name_in(label: str) -> str:
    """The name of the curve that a user's file declares."""
    return normalized(Path(label).stem)


@cache
def curves() -> dict[str, Curve]:
    """Our curves, and then those of USERS_FILES."""
    declared = read_own_yaml(paths.VARIANTS / "curves.yaml")
    return {name: validate(Curve, entry) for name, entry in declared.items()}
