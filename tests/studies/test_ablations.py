"""The variants that ladders, grids and claims ask for, and those that are refused."""

import pytest

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError
from gapsbench.studies import study_files

CLAIM = "claims: [{text: t, operations: g1.mul, batch: 32, %s}]"


def _variants(study, operation):
    return [str(row.variant) for row in study.rows() if row.operation == operation]


def test_a_ladder_adds_up(study_file):
    text = "operations: fq.mul\nbase: original\nladder: [arith=ptx, +unroll=fq+inline=add]"
    study = study_files.load(study_file(text))
    assert [(arm.variant, arm.over) for arm in study.arms()] == [
        ("original", None),
        ("original+arith=ptx", "original"),
        ("original+arith=ptx+unroll=fq+inline=add", "original+arith=ptx"),
    ]
    assert study.view == "ladder"


def test_an_operation_is_not_varied_by_a_switch_that_it_does_not_read():
    study = study_files.resolve(["gaps/ablation"])["gaps/ablation"]
    common = {"paper", "paper+arith=portable", "paper+unroll=off", "paper+unroll=fq"}
    common |= {"paper+inline=off", "paper+inline=add", "paper+inline=fq2"}
    assert set(_variants(study, "g1.mul_fixed")) == common
    assert set(_variants(study, "pairing")) == {*common, "paper+miller=dense"}
    assert {"paper+miller=dense", "paper+scalar_mul=wnaf"} < set(_variants(study, "sm9.verify"))


def test_a_grid_leaves_out_what_has_no_effect_and_says_why(study_file):
    text = "operations: g1.mul\ngrid: {scalar_mul: [binary, glv_sac], glv_window: all}"
    study = study_files.load(study_file(text))
    assert len(_variants(study, "g1.mul")) == 4
    (remark,) = study.caveats("cuda")
    assert "glv_window has an effect only with scalar_mul=glv_sac" in remark


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ladder: [miller=dense]", "none of the operations reads miller"),
        ("ladder: [arith=ptx]", "paper has it already"),
        ("ladder: [scalar_mul=wnaf, glv_window=3]", "only with scalar_mul=glv_sac"),
        ("ladder: [arith=ptxx]", "Did you mean 'ptx'?"),
        ("ladder: {arith: ptx}", "give a list of steps"),
        ("ladder: [{arith: ptx}]", "give a list of steps"),
        ("leave_one_out: [inline=off, inline=add]", "sets inline twice"),
        ("leave_one_out: [scalar_mul=wnaf, glv_window=3]", "only with scalar_mul=glv_sac"),
        ("each: [inlin]", "Did you mean 'inline'?"),
        ("each: {inline: []}", "at least one value"),
        ("each: miller", "none of the operations reads miller"),
        ("grid: [arith, miller]", "none of the operations reads miller"),
        ("grid: [arith, unroll, inline, block, warps, grid]", "864 variants, and the limit is 256"),
        ("each: arith\ngrid: inline", "not both"),
        ("each: arith\nvariants: best", "leave out `variants:`"),
        ("base: best", "`base:` needs one of"),
        ("view: ladder", "needs `ladder:`"),
        ("view: profile\ntiming: end_to_end", "needs the GPU's kernel time"),
        ("sass: [hopper]", "not an architecture such as sm_90"),
        ("quick_operations: g2.mul", "is not in the study"),
        (CLAIM % "over: best, at_least: 1", "leave out `operations:`"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(study_file, text, message):
    with pytest.raises(InputError) as error:
        study_files.load(study_file(f"operations: g1.mul\n{text}"))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("over: best", "needs `at_least:` or `at_most:`"),
        ("over: best, at_least: 2, at_most: 1", "is above"),
        ("at_least: 1", "what its throughput is divided by"),
        ("kernel_share: true, at_least: 0.7", "needs `timing: end_to_end`"),
        ("kernel_share: true, timing: end_to_end, at_least: 70", "write 70% as 0.7"),
        ("over: paper+miller=dense, at_least: 1", "are the same to g1.mul"),
        ("over: best, about: 2, at_most: 3", "or else `about:`"),
        ("over: best, about: 2, workload: warm_cache", "does not change g1.mul"),
        ("over: best, at_lest: 1", "Did you mean 'at_least'?"),
    ],
)
def test_a_claim_that_cannot_be_tested_is_refused(study_file, keys, message):
    with pytest.raises(InputError, match="claims, entry 1") as error:
        study_files.load(study_file(CLAIM % keys))
    assert message in str(error.value)


def test_claims_measure_just_the_cells_that_they_name(study_file):
    study = study_files.load(study_file(CLAIM % "over: best, over_batch: 4, at_least: 1"))
    cells = {str(row.variant): study.fixed_batches(row) for row in study.rows()}
    assert cells == {"paper": [32], "best": [4]}


def test_a_claim_gets_its_size_and_enough_repetitions_in_any_run(study_file):
    text = "claims: {text: t, operations: g1.mul, batch: 2^21, over: best, at_least: 1}"
    study = study_files.load(study_file(text))
    assert [study.for_backend("cuda", False).fixed_batches(row) for row in study.rows()] == [
        [2**21]
    ] * 2
    assert study.for_backend("cuda", quick=True).repetitions == 10
    with pytest.raises(InputError, match="at least 7 `repetitions:`"):
        study_files.load(study_file(f"{text}\nrepetitions: 6"))


def test_a_back_end_that_does_not_read_a_switch_says_so(study_file):
    study = study_files.load(study_file("operations: fq.mul\neach: [arith, block]"))
    assert study.caveats("cpu") == ["The cpu back end does not read block."]
    assert study.caveats("cuda") == []


def test_the_ladder_ends_at_best():
    (study,) = study_files.resolve(["beyond/ladder"]).values()
    for name in study.operations:
        family, top = catalog.operations()[name].family, study.variants_of(name)[-1]
        ours, best = (v.settings(family, "cuda") for v in (top, Variant("best")))
        differing = {key for key in best if ours[key] != best[key]}
        # SM9's prime has no spare bits, so montgomery_order changes nothing on its curve.
        assert differing - {"montgomery_order"} == {"buffers", "transfer"}
