"""The two ways a command fails, and the wording of "unknown name"."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

_MOST_SHOWN = 30  # Of the valid names. `list` has the longer lists.
_TOPICS = {"operation": "operations", "study": "studies", "switch": "switches", "preset": "presets"}


class GapsbenchError(Exception):
    """A failure whose message is meant for the user."""

    exit_status = 1


class JobError(GapsbenchError):
    """A build, a run or a check failed."""


class WrongOutputError(JobError):
    """A kernel gave an answer that is not the right one."""


class InputError(GapsbenchError, ValueError):
    """The user asked for something wrong or impossible."""

    exit_status = 2


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return ": ".join(str(part) for part in (error.filename, error.strerror) if part) + "."
    return str(error)


def unknown(what: str, name: object, valid: Iterable[object]) -> InputError:
    """The error for a name that is not among `valid`, pointing to the nearest that is."""
    names = [str(candidate) for candidate in valid]
    text = str(name)
    if text.isdecimal() and len(text) < 20 and all(other.isdecimal() for other in names):
        nearest = sorted(names, key=lambda other: abs(int(other) - int(text)))
    else:
        nearest = difflib.get_close_matches(text.lower()[:100], names, n=1, cutoff=0)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    if what in _TOPICS and len(names) > _MOST_SHOWN:
        others = f"`list {_TOPICS[what]}` shows them all."
    else:
        others = f"The choices are {', '.join(names)}."
    return InputError(f"unknown {what} '{text[:100]}'.{hint} {others}")


def folded(name: object) -> str:
    """A name in lower case, with an underscore for each space or hyphen between its words."""
    plain = unicodedata.normalize("NFKC", str(name))  # A Chinese keyboard types wide letters.
    return re.sub(r"(?<=\w)(-| +)(?=\w)", "_", plain.strip().lower())


def choose(what: str, name: object, valid: Iterable[str]) -> str:
    """The valid name that `name` spells, in any letter case: `End to end` is `end_to_end`."""
    names = list(valid)
    key = str(name).strip().lower()
    if key not in names and (key := folded(name)) not in names:
        raise unknown(what, name, names)
    return key
