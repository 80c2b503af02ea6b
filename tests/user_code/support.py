"""Puts a user's files where every test finds the same build of them, and judges them in-process."""

from pathlib import Path

from gapsbench.cli.compare import comparison_of
from gapsbench.common import paths
from gapsbench.common.files import write_atomically

FAULTY_SUM = Path(__file__).with_name("faulty_sum.cpp")
SUFFIXES = {"cpu": ".cpp", "cuda": ".cu"}


def shared_file(name, text):
    """A file outside the checkout's sources, under a path with awkward characters."""
    path = paths.cache() / "tools" / "my c++ @ 代码" / name
    if not (path.exists() and path.read_text() == text):
        write_atomically(path, text)
    return path


def faulty_sum(backend):
    return shared_file(f"sum{SUFFIXES[backend]}", FAULTY_SUM.read_text())


def judged(a, b, *op, backend="cpu", batch="64", timing="kernel", energy=False, sass=False):
    """The outcomes and the table of a comparison of the fewest rounds."""
    options = backend, batch, timing, "default", "1e-6", 1, energy
    return comparison_of(str(a), str(b), [*map(str, op)], *options).run(sass)
