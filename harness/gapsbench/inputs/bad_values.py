"""The errors for one bad value of a case. A message is to follow the field's name: 'is zero'."""


class BadValueError(Exception):
    """The value cannot be read, has two readings, or is past a limit. Its case is invalid."""


class OutOfRangeError(BadValueError):
    """The value was read, and is out of range or off its curve. A verifier answers "false"."""
