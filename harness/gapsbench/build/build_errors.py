"""Picks from the log of a failed build what the user needs to mend it."""

import os
import re
from collections.abc import Collection, Iterable
from itertools import islice, takewhile
from pathlib import Path

from gapsbench.build.cpp_switches import USERS_POLICY, camel_case
from gapsbench.catalog import catalog
from gapsbench.catalog.catalog import Settings
from gapsbench.common import paths

_SHOWN_LINES = 8  # Those that follow the first error in a user's code.
_NO_COMPUTE = 'it must define `extern "C" void gapsbench_compute(const gapsbench_batch* batch)`.'


def cause(log: Path, user_files: Collection[str], settings: Settings) -> str:
    text = log.read_text(errors="replace")
    if not user_files:
        return _first_error(text)
    if re.search(r"required symbol .gapsbench_compute", text):
        return _NO_COMPUTE
    lines = _diagnostics(text, user_files)
    for switch, value in settings.items():
        if catalog.is_part(value) and switch in catalog.switches():
            lines += _demands(switch, str(value), "\n".join(lines))
    return "".join(f"\n  {line[:300]}" for line in lines).rstrip()


def _first_error(text: str) -> str:
    """The first error in a log, or else its last line."""
    if cmake := re.search(r"^CMake Error.*\n((?:  .*\n)+)", text, re.MULTILINE):
        return " ".join(cmake[1].split())[:500]
    line = re.search(r"^.*\b(error|fatal)\b *:.*$", text, re.MULTILINE)
    return (line[0] if line else text.strip().rpartition("\n")[2])[:500]


def _diagnostics(text: str, user_files: Iterable[str]) -> list[str]:
    """The compiler's first error, with the lines that lead to it from the user's own files."""
    lines = text.splitlines()
    is_error = re.compile(r"\b(error|fatal)\b[ #\w-]*:|undefined reference|ld: cannot").search
    first = next((i for i, line in enumerate(lines) if is_error(line)), len(lines) - 1)
    places = tuple(os.path.abspath(label) + mark for label in user_files for mark in ":(")
    before = [line for line in lines[:first] if line.startswith(places) and "warning" not in line]
    after = takewhile(lambda line: not is_error(line) and "ninja:" not in line, lines[first + 1 :])
    return [*before[-2:], lines[first], *islice(after, _SHOWN_LINES)]


def _demands(switch: str, label: str, error: str) -> list[str]:
    """What a part must provide, if the compiler's error says that it does not."""
    concept, struct = catalog.switches()[switch].concept, f"{camel_case(switch)}::{USERS_POLICY}"
    if "qualified name" in error:
        return [f"As a value of {switch}, {label} must define the struct gapsbench::{struct}."]
    if f"satisfy the concept {concept}" not in error:
        return []
    definition = re.compile(rf"(?:^//.*\n)*^template.*\nconcept {concept} =(?:.+\n)+", re.MULTILINE)
    texts = (path.read_text(encoding="utf-8") for path in paths.KERNELS.glob("gapsbench/**/*.hpp"))
    found = next(match[0] for text in texts if (match := definition.search(text)))
    return [f"In {label}, the struct {struct} is the Policy of this:", *found.splitlines()]
