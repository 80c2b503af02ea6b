"""The errors that end a command, and the lookup of a name that a user has typed."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from typing import Self

_MAX_NAMES_SHOWN = 30  # For a longer list of valid names, a message points to the command `list`.
_TOPICS = {"operation": "operations", "study": "studies", "switch": "switches", "preset": "presets"}


class GapsbenchError(Exception):
    """A failure whose message is meant for the user."""

    exit_status = 1


class JobError(GapsbenchError):
    """A build, a run or a check failed. `cause` says in a word or two how a kernel did."""

    cause = "crash"

    def caused_by(self, cause: str) -> Self:
        self.cause = cause
        return self


class WrongOutputError(JobError):
    """A kernel gave a wrong output, or broke another rule."""

    cause = "wrong output"


class InputError(GapsbenchError, ValueError):
    """The user asked for something wrong or impossible."""

    exit_status = 2


def explain(error: Exception) -> str:
    """The error's message for the user. For an OSError, that is the file and the cause."""
    if isinstance(error, OSError) and error.strerror:
        return ": ".join(str(part) for part in (error.filename, error.strerror) if part) + "."
    return str(error)


def unknown(what: str, name: object, valid: Iterable[object]) -> InputError:
    """The error for a name that is not among `valid`. Its message suggests the nearest one."""
    names = [str(candidate) for candidate in valid]
    text = str(name)
    if text.isdecimal() and len(text) < 20 and all(other.isdecimal() for other in names):
        nearest = sorted(names, key=lambda other: abs(int(other) - int(text)))
    else:
        nearest = difflib.get_close_matches(text.lower()[:100], names, n=1, cutoff=0)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    if what in _TOPICS and len(names) > _MAX_NAMES_SHOWN:
        others = f"`list {_TOPICS[what]}` shows them all."
    else:
        others = f"The choices are {', '.join(names)}."
    return InputError(f"unknown {what} '{text[:100]}'.{hint} {others}")


def normalized(name: object) -> str:
    """The name in lower case, with an underscore for each space or hyphen between its words."""
    plain = unicodedata.normalize("NFKC", str(name))  # A Chinese keyboard types wide letters.
    return re.sub(r"(?<=\w)(-| +)(?=\w)", "_", plain.strip().lower())


def choose(what: str, name: object, valid: Iterable[str]) -> str:
    """Returns the valid name that `name` spells, as `end_to_end` for `End to end`, or raises."""
    names = list(valid)
    key = str(name).strip().lower()
    if key not in names and (key := normalized(name)) not in names:
        raise unknown(what, name, names)
    return key
