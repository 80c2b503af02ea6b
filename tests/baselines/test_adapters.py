"""Tests the adapters with the real libraries. RELIC has no wheel: set RELIC_ROOT to test it."""

import re
import shutil

import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.checks import known_answers, pairing_powers
from gapsbench.inputs.record_layout import OK, kernel_layout
from gapsbench.reference.operations import evaluate
from gapsbench.runner.client import Session
from tests.baselines.support import admitted, reproduce
from tests.known_answers import published_cases
from tests.support import gapsbench, target

SCHEMES = [name for name in catalog.operations() if name.startswith("sm9.") and "setup" not in name]
LIBRARIES = ["gmssl", "relic", "mcl"]
GROUPS = ["pairing", "g1.mul", "g1.mul_fixed", "g2.mul", "g2.mul_fixed", "gt.exp"]


@pytest.mark.parametrize("library", LIBRARIES)
def test_an_adapter_gives_the_known_answers_of_every_operation(library):
    _, unit, report = admitted(library)
    assert set(report.methods) >= {*SCHEMES, *GROUPS}
    assert (report.methods["pairing"], report.methods["sm9.exch_key"]) == ("native", "composed")
    assert report.methods["sm9.encap"] == ("native" if library == "gmssl" else "composed")
    assert "warning" not in unit.with_name("build.log").read_text()


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("operation", "field"),
    [
        *[("sm9.verify", field) for field in ("s", "h", "id")],
        ("sm9.decap", "ciphertext"),
        ("sm9.decrypt", "ciphertext"),
        ("sm9.exch_key", "peer_point"),
    ],
)
def test_an_adapter_refuses_what_was_altered(library, operation, field, load_cases):
    runner, unit, _ = admitted(library)
    (case,) = load_cases([next(c for c in published_cases() if c["operation"] == operation)])
    layout, good = kernel_layout(operation), case.values[field]
    altered = [good[:-1] + bytes([good[-1] ^ 1]), bytes(len(good)), b"\xff" * len(good)]
    inputs = [layout.input.pack(case.values | {field: value}) for value in [good, *altered]]
    with Session(runner, [unit]) as session:
        outputs = session.open(unit, layout, layout.pack_base(case.values)).compute(inputs)
    answers = [layout.output.unpack(record) for record in outputs]
    accepted = [v["status"] == OK and any(v.get("valid", b"yes")) for v in answers]
    assert accepted == [True, False, False, False]


def test_a_wrong_known_answer_is_named_and_stops_only_its_operation(monkeypatch):
    runner, unit, report = admitted("mcl")
    monkeypatch.setattr(pairing_powers, "correction", lambda *_: None)
    with Session(runner, [unit]) as session:
        report.wrong_answers = known_answers.wrong_answers(session, unit, ["pairing", "g1.mul"])
    assert "fails a known answer of pairing" in report.obstacle("pairing", threads=1)
    assert report.obstacle("g1.mul", threads=1) is None


def test_the_reference_for_nogamis_curve_gives_the_vector_that_mcl_publishes():
    types = kernel_layout("bn254_nogami.pairing").input.types.items()
    value = evaluate(
        "bn254_nogami.pairing", {name: kind.group.generator() for name, kind in types}
    )["value"]
    constant = 8118772341496577043438385328606447626730215814727396173233264007541007797690
    top = 10688745994254573144943003027511098295097561129365638275727908595677791826005
    assert (int.from_bytes(value[-32:]), int.from_bytes(value[:32])) == (constant, top)


def test_libraries_give_our_outputs_on_one_thread_and_on_several(study_file, tmp_path):
    for library in ("gmssl", "mcl"):
        admitted(library)
    study = study_file(
        "{operations: [pairing, sm9.encap, bn254_nogami.g1.mul, fq.sqr], variants: paper, batch: 5,"
        " seed: 5, libraries: [gmssl, mcl], threads: [1, 3], repetitions: 2}"
    )
    text, rows, folder = reproduce(study, tmp_path)
    for operation in ("pairing", "sm9.encap"):
        cells = [cell for series in folder.all_series(operation).values() for cell in series.cells]
        assert (len(cells), len({cell.result.digest for cell in cells})) == (6, 1)
    labels = {(row["backend"], row["variant"]) for row in rows if row["operation"] == "sm9.encap"}
    assert labels == {("cpu", "paper"), ("gmssl", "native"), ("mcl", "composed")}
    assert {row["backend"] for row in rows if row["operation"] == "bn254_nogami.g1.mul"} == {"mcl"}
    names = {row["library"] for row in rows if row["backend"] == "mcl"}
    assert [bool(re.match(r"MCL 3\.\d+, \w", name)) for name in names] == [True]
    assert "was not measured for fq.sqr: its adapter does not have this operation" in text
    again = gapsbench("reproduce", study, "--backend", "cpu", "--out", tmp_path)
    assert "nothing to build or measure" in again.stderr


def test_a_missing_library_has_its_row_where_batch_sizes_are_automatic(study_file, tmp_path):
    study = study_file("{operations: fq.sqr, variants: paper, cpu_batch: auto, libraries: relic}")
    text, _, folder = reproduce(study, tmp_path, {"RELIC_ROOT": str(tmp_path)})
    assert "| not measured |" in text
    assert "holds no librelic" in (folder.path / "skipped.csv").read_text()


@pytest.mark.exhaustive
def test_a_missing_or_unsuitable_library_is_not_measured_and_the_rest_is(study_file, tmp_path):
    wrong = tmp_path / 'my "库" folder'
    for folder in ("lib", "include/relic"):
        (wrong / folder).mkdir(parents=True)
    unit = build.unit("fq.mul", Variant("paper"), target("cpu"))
    unit.run()
    shutil.copy(unit.path, wrong / "lib" / "libmcl.so")
    other = tmp_path / "relic for BLS"
    shutil.copytree(wrong, other)
    shutil.copy(unit.path, other / "lib" / "librelic.so")
    (other / "include/relic/relic.h").write_text("#define FP_PRIME 381\n")
    roots = {"GMSSL_ROOT": str(tmp_path), "MCL_ROOT": str(wrong), "RELIC_ROOT": str(other)}
    study = study_file("{operations: fq.mul, batch: 1, libraries: [gmssl, relic, mcl]}")
    text, rows, folder = reproduce(study, tmp_path / "out", roots)
    assert {row["backend"] for row in rows} == {"cpu"}
    assert text.count("| not measured |") == 3
    assert "which holds no libgmssl" in text
    assert "MCL was not measured: it has no function mclBn" in text
    assert "needs a RELIC whose FP_PRIME is 256" in text
    assert (folder.path / "skipped.csv").read_text().count("not measured: ") == 3
