"""Encodes named settings for the stdin of the server or of the load generator.

harness/native/server/config.hpp describes the format, and reads it.
"""

import os
from collections.abc import Mapping


def encode(value: object) -> bytes:
    """Encodes a mapping, whose values may be bytes, anything printable, None, lists or mappings."""
    if isinstance(value, list):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        settings = ((encode(name), encode(part)) for name, part in value.items())
        return b"".join(b"%b=%d:%b\n" % (name, len(data), data) for name, data in settings)
    if value is None:
        return b""
    return value if isinstance(value, bytes) else os.fsencode(str(value))
