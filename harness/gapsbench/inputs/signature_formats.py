"""Reads a whole signature, as raw bytes, a pair or DER, into the two fields that kernels take."""

from contextlib import suppress

from gapsbench.inputs import der, hex_text, point_formats
from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.record_layout import Values
from gapsbench.inputs.value_types import NUMBER_BYTES, VALUE_TYPES, require_string

_Pair = tuple[bytes, bytes]


def parts_of(types: dict[str, str]) -> list[str]:
    """Which of these fields make up a signature: r and s, or SM9's h and s, or none."""
    return [name for name in ("r", "h", "s") if name in types]


def _from_der(data: bytes, is_sm9: bool) -> _Pair:
    if not is_sm9:
        return der.ecdsa_signature(data)
    h, encoded = der.sm9_signature(data)
    return h, point_formats.g1_part(encoded, "an S")


def _from_bytes(data: bytes, is_sm9: bool) -> _Pair:
    """Tells DER from raw bytes by the length, and refuses data that could be either."""
    first, rest = data[:NUMBER_BYTES], data[NUMBER_BYTES:]
    raw_sizes = (96, 97, 65) if is_sm9 else (64,)
    if len(data) not in raw_sizes:
        if der.is_whole(data):
            return _from_der(data, is_sm9)
        sizes = "96 or 97 of h and S" if is_sm9 else "64 of r and s"
        raise BadValueError(f"has {len(data):,} bytes, and is neither whole DER nor the {sizes}")
    as_der = None
    with suppress(BadValueError):
        as_der = _from_der(data, is_sm9)
    if as_der:
        raise BadValueError("may be DER or raw bytes. Give its two parts as fields of their own")
    return first, point_formats.g1_part(rest, "an S") if is_sm9 else rest


def read(written: object, types: dict[str, str]) -> Values:
    text, names, is_sm9 = require_string(written), parts_of(types), "h" in types
    if parts := hex_text.tuple_parts(text, 2):
        return {n: VALUE_TYPES[types[n]].read(part) for n, part in zip(names, parts, strict=True)}
    if data := der.unarmored(text):
        return dict(zip(names, _from_der(data, is_sm9), strict=True))
    return dict(zip(names, _from_bytes(hex_text.to_bytes(text), is_sm9), strict=True))
