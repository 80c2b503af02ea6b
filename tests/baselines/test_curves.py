"""Tests the adapters of MCL and blst on BN254 and BLS12-381, against the reference."""

import random

import pytest

from gapsbench.catalog import catalog
from gapsbench.checks import known_answers, pairing_powers
from gapsbench.inputs.value_types import VALUE_TYPES
from gapsbench.reference.operations import PRIMITIVES, evaluate
from gapsbench.runner.client import Session
from gapsbench.studies import study_files
from tests.baselines.support import admitted, reproduce

PEERS = [("mcl", "bn254"), ("mcl", "bls12_381"), ("blst", "bls12_381")]
COMMON = ["fq.mul", "g1.mul", "g2.mul", "g1.mul_fixed", "g2.mul_fixed", "final_exp"]
COMMON += ["miller", "pairing", "miller_fixed", "pairing_fixed"]
# An adapter is admitted only if these give the right verdicts on their edge cases.
VERDICTS = ["g1.is_member", "g2.is_member", "gt.is_member", "pairing_check"]


def _random_value(value_type, rng):
    if group := value_type.group:
        return PRIMITIVES[group.fixed_base](group.generator(), _random_value(group.scalar, rng))
    numbers = (rng.randrange(value_type.modulus) for _ in range(value_type.count))
    return b"".join(number.to_bytes(value_type.number_bytes) for number in numbers)


def _random_answer(name, rng):
    fields = catalog.operations()[name].given_fields().items()
    values = {field: _random_value(VALUE_TYPES[kind], rng) for field, kind in fields}
    return "random", values, {key: value.hex() for key, value in evaluate(name, values).items()}


@pytest.mark.parametrize(("library", "curve"), PEERS)
def test_a_peer_agrees_with_the_reference_on_random_inputs(library, curve):
    runner, unit, report = admitted(library, f"{curve}.pairing")
    entries = [*COMMON, "gt.exp", "gt.exp_fixed"] if library == "mcl" else COMMON
    assert set(report.methods) >= {f"{curve}.{entry}" for entry in [*entries, *VERDICTS]}
    assert "warning" not in unit.with_name("build.log").read_text()
    rng = random.Random(24)
    with Session(runner, [unit]) as session:
        for name in (f"{curve}.{entry}" for entry in entries):
            known_answers.require(session, unit, name, [_random_answer(name, rng)])


@pytest.mark.parametrize(("library", "curve"), PEERS)
def test_a_peer_names_the_power_that_it_gives_and_fails_unless_it_is_undone(
    library, curve, monkeypatch
):
    runner, unit, report = admitted(library, f"{curve}.pairing")
    power = "3" if curve == "bls12_381" else "2t(6t^2 + 3t + 1)"
    powers = [report.power_in(f"{curve}.{entry}") for entry in ("pairing", "final_exp", "miller")]
    assert powers == [power, power, None]
    monkeypatch.setattr(pairing_powers, "correction", lambda *_: None)
    with Session(runner, [unit]) as session:
        assert known_answers.wrong_answers(session, unit, [f"{curve}.pairing"])


@pytest.mark.parametrize(
    ("operations", "asked"),
    [(["pairing", "bls12_381.pairing"], ["bls12_381.pairing"]), (["pairing"], ["pairing"])],
)
def test_blst_is_asked_for_another_curve_only_if_the_study_lacks_its_own(operations, asked):
    study = study_files.from_keys({"operations": operations, "libraries": "blst"})
    assert [row.operation for row in study.rows_on("blst")] == asked


@pytest.mark.exhaustive
@pytest.mark.parametrize("entry", ["pairing", "pairing_check", "g2.is_member"])
def test_one_run_has_our_outputs_from_every_peer_on_every_curve(entry, study_file, tmp_path):
    for library, curve in PEERS:
        admitted(library, f"{curve}.pairing")
    study = study_file(
        f"{{operations: [{entry}, bn254.{entry}, bls12_381.{entry}], variants: paper, batch: 32,"
        " libraries: [mcl, blst], repetitions: 2, view: curves}"
    )
    text, _, folder = reproduce(study, tmp_path)
    for operation, engines in ((entry, 2), (f"bn254.{entry}", 2), (f"bls12_381.{entry}", 3)):
        cells = [cell for series in folder.all_series(operation).values() for cell in series.cells]
        assert (len(cells), len({cell.result.digest for cell in cells})) == (engines, 1)
    assert ("was timed for the power 3 of bls12_381.pairing" in text) == (entry == "pairing")
