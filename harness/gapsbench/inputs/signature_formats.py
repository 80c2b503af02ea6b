"""Reads a whole signature, as raw bytes, a pair or DER, into the two fields that kernels take."""

from contextlib import suppress

from gapsbench.inputs import der, hex_text, point_formats
from gapsbench.inputs.bad_values import BadValueError
from gapsbench.inputs.record_layout import Values
from gapsbench.inputs.value_types import NUMBER_BYTES, VALUE_TYPES, string

_Pair = tuple[bytes, bytes]


def parts_of(kinds: dict[str, str]) -> list[str]:
    """The fields of a signature among these: r and s, SM9's h and s, or none."""
    return [name for name in ("r", "h", "s") if name in kinds]


def _from_der(data: bytes, is_sm9: bool) -> _Pair:
    if not is_sm9:
        return der.ecdsa_signature(data)
    h, encoded = der.sm9_signature(data)
    if not (point := point_formats.G1.decode(encoded)):
        raise BadValueError("has an S that is in no form of a point")
    return h, point


def _from_bytes(data: bytes, is_sm9: bool) -> _Pair:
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
    if not (second := point_formats.G1.decode(rest) if is_sm9 else rest):
        raise BadValueError("has an S that is in no form of a point")
    return first, second


def read(written: object, kinds: dict[str, str]) -> Values:
    text, names, is_sm9 = string(written), parts_of(kinds), "h" in kinds
    if parts := hex_text.tuple_parts(text, 2):
        return {n: VALUE_TYPES[kinds[n]].read(part) for n, part in zip(names, parts, strict=True)}
    if data := der.unarmored(text):
        return dict(zip(names, _from_der(data, is_sm9), strict=True))
    return dict(zip(names, _from_bytes(hex_text.to_bytes(text), is_sm9), strict=True))
