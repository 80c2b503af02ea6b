"""Turns mangled C++ symbols into the names that a reader knows from the sources."""

import ctypes
import re
from functools import cache

_ABBREVIATIONS = (
    (r"\(anonymous namespace\)::", ""),
    (r"gapsbench::(user::)?\w+::Curve\b", "Curve"),
    (r"gapsbench::|sm9::|sm2::|p256::|(?<=>) (?=>)", ""),
    (r"Fp<(Q|BaseModulus<Curve>), Chosen>", "Fq"),
    (r"Fp<(N|GroupOrder<Curve>), Chosen>", "Fn"),
    (r"Fp2<Fq>", "Fq2"),
    (r"BlockHash<(\w+)Rounds>", r"\1"),
    (r"PrimeCurve<Parameters, Chosen>", "Curve"),
    (r"Fp(2Sum|2Quad|6|12|12Team)<Fq2>", r"Fq\1"),
    (r"Fp(2Sum|12Team)<Fq2Quad>", r"Fq\1<Fq2Quad>"),
    (r"<\(Inverting\)0>", ""),
    (r"\(Inverting\)1", "in_block"),
    (r"(?<=<)Curve, ", ""),
    (r"<Chosen>|(?<=<)Chosen, |, Chosen(?=[,>])", ""),
)


@cache
def demangled(symbol: str) -> str:
    """The demangled symbol, or the symbol itself if the C++ library cannot read it."""
    function = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    function.restype = ctypes.c_void_p
    if not (address := function(symbol.encode(), None, None, None)):
        return symbol
    text = ctypes.string_at(address).decode()
    ctypes.CDLL(None).free(ctypes.c_void_p(address))
    return text


def _without_signature(name: str) -> str:
    """Drops a function's return type and parameters, and keeps its template arguments."""
    depth = start = 0
    for i, character in enumerate(name):
        depth += {"<": 1, ">": -1}.get(character, 0)
        if depth == 0 and character == " ":
            start = i + 1
        elif depth == 0 and character in "(),":
            return name[start:i]
    return name[start:]


def short_name(symbol: str) -> str:
    name = demangled(symbol)
    for pattern, replacement in _ABBREVIATIONS:
        name = re.sub(pattern, replacement, name)
    return _without_signature(re.sub(r"^auto out_of_line<&\(?", "", name))


def step_of(symbol: str, operation_type: str) -> tuple[int, str] | None:
    """A kernel's first step and what it adds to its name, or None if it is another operation's."""
    pattern = r"void gapsbench::run_(items|teams|warps|together|bulk)<(.+), (\d+), \d+>\("
    kernel = re.match(pattern, demangled(symbol))
    if kernel and kernel[2] == demangled(operation_type)[:-1]:
        suffixes = {"teams": " for teams", "warps": " for warp teams"}
        return int(kernel[3]), suffixes.get(kernel[1], "")
    return None
