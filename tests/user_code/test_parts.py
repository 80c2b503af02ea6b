"""Tests a user's header as the value of a switch: its verdict, its counts and its errors."""

from pathlib import Path

import pytest

from gapsbench.build import build, starters
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import JobError
from gapsbench.machine_code.counting import Counting
from gapsbench.studies import study_files
from tests.support import BACKENDS, target
from tests.user_code.support import judged, shared_file

_IN_CI = ("arith", "inverse", "scalar_mul", "sparse_mul", "final_exp")  # The tutorial has fq2_mul.
_SWITCHES = [name for name, switch in catalog.switches().items() if switch.concept]


def _started(switch):
    """The header that `new` writes, and the operation that it proposes."""
    files, command = starters.starter(switch, Path(f"{switch}.hpp"))
    return shared_file(f"{switch}.hpp", *files.values()), command[-1]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "switch",
    [pytest.param(s, marks=() if s in _IN_CI else pytest.mark.exhaustive) for s in _SWITCHES],
)
def test_the_header_that_new_writes_is_right(switch, backend):
    if backend not in (catalog.switches()[switch].backends or [backend]):
        pytest.skip(f"{switch} has no effect on {backend}")
    header, operation = _started(switch)
    (outcome,), _ = judged(
        "paper", f"paper+{switch}={header}", operation, backend=backend, batch="2"
    )
    assert outcome.rates, outcome.fault


def _counts(operation, variant):
    counting = Counting.of(operation, Variant.parse(variant), "default")
    build.run_all(counting.builds())
    return counting.counts()


def test_what_cannot_be_counted_is_unknown():
    counts, why = _counts("fq.mul", f"paper+arith={_started('arith')[0]}")
    assert (counts.multiplications, counts.multiplies) == (1, None)
    assert "unknown" in why

    text = _started("inverse")[0].read_text().replace("F power = a;", "F power{a.limbs};")
    counts, why = _counts("g1.dbl", f"paper+inverse={shared_file('raw.hpp', text)}")
    assert counts is None and "raw.hpp uses `limbs`" in why

    counts, why = _counts("g1.dbl", f"paper+inverse={shared_file('gpu.hpp', '__device__ int x;')}")
    assert counts is None and "does not compile" in why


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("power.square()", "power.squared()", r"wrong\.hpp:20:.*no member named .squared"),
        ("F invert(", "F reciprocal(", "(?s)concept InversePolicy.*Policy::invert"),
        ("gapsbench::Inverse::user {", "Mine { using U256 = gapsbench::U256;", "Inverse::user"),
    ],
    ids=["a typo", "a missing function", "another name"],
)
def test_a_header_that_does_not_compile_gets_the_compilers_message(old, new, message):
    text = _started("inverse")[0].read_text().replace(old, new)
    header = shared_file(f"{new[:4].strip()}/wrong.hpp", text)
    with pytest.raises(JobError, match=message):
        build.unit("g1.dbl", Variant.parse(f"paper+inverse={header}"), target("cpu")).run()


def test_a_studys_paths_start_from_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := Path("studies")).mkdir()
    (folder / "mine.hpp").touch()
    (folder / "a.yaml").write_text("operations: fq2.mul\nladder: [fq2_mul=mine.hpp, inline=add]")
    rows = study_files.load(folder / "a.yaml").rows()
    assert str([*rows][-1].variant) == "paper+fq2_mul=./studies/mine.hpp+inline=add"
