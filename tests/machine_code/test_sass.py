"""Tests `sass`, and the same counts in a study. cuobjdump's own listing is the second opinion."""

import json
import re
import subprocess
from collections import Counter

import pytest

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.host import toolchain
from gapsbench.host.toolchain import Target
from gapsbench.machine_code import listing
from gapsbench.machine_code.disassembly import disassemble
from gapsbench.results.findings import ISSUED_IN_A_LINK
from tests.support import gapsbench, needs_sass_tools

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def _sass(*arguments):
    result = gapsbench("sass", *arguments, "--json", env=NO_GPU)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("text", "pipe", "is_multiply"),
    [
        ("IMAD.WIDE.U32.X R4, P0, R2, R9, R4, P0", "fma", True),
        ("@!P1 IMAD.HI.U32 R4, R2.reuse, 0x2f2ee42b, RZ", "fma", True),
        ("IMAD R4, R2, c[0x0][0x0], R3", "fma", True),
        ("IMAD.MOV.U32 R4, RZ, RZ, R9", "fma", False),
        ("IMAD.X R4, RZ, RZ, R9, P0", "fma", False),
        ("IMAD.X R4, R2, 0x1, R9, P0", "fma", False),
        ("IADD3.X R4, P0, R2, R9, RZ, P0, !PT", "alu", False),
        ("UIMAD UR4, UR5, UR6, URZ", "uniform", False),
        ("LDG.E.128 R4, desc[UR4][R2.64]", "lsu", False),
    ],
)
def test_an_instruction_has_its_pipe_and_may_be_a_multiply(text, pipe, is_multiply):
    (instruction,) = listing.routines("k", f"  /*01a0*/  {text} ;")["k"].instructions
    assert (instruction.address, instruction.pipe) == (0x1A0, pipe)
    assert instruction.is_multiply == is_multiply


@needs_sass_tools
@pytest.mark.parametrize(
    "named",
    [
        {"8.6": "sm_86", "native": "sm_90"},
        pytest.param({"sm_80": "sm_80", "89": "sm_89"}, marks=pytest.mark.exhaustive),
    ],
)
def test_a_multiplication_has_its_136_multiplies_on_each_architecture(named):
    rows = _sass("best", "--op", "fq.mul", "--arch", *named)
    assert [row["architecture"] for row in rows] == list(named.values())
    for row in rows:
        link = row["per_operation"]
        assert row["field_operations"]["multiplies"] == 136
        assert 128 <= link["multiplies"] <= 144 < link["instructions"] < 272
        assert (link["loops"], link["calls"], link["loop_overhead"]) == (0, {}, 3)
        assert sum(row["opcodes"].values()) == sum(row["pipes"].values()) == row["instructions"]
        with open(row["listing"]) as file:
            assert file.read().count(" IMAD") >= row["multiplies"]


@needs_sass_tools
@pytest.mark.exhaustive
def test_an_issue_rate_is_that_of_the_instructions_that_it_names():
    names = [name for name in catalog.operations() if name.startswith("issue.")]
    for row in _sass("best", "--op", *names):
        opcodes = row["operation"][6:].removesuffix("_dependent").upper().split("_")
        link = row["per_operation"]
        assert ISSUED_IN_A_LINK <= link["instructions"] <= 1.04 * ISSUED_IN_A_LINK
        assert all(
            link["opcodes"][opcode] >= ISSUED_IN_A_LINK // len(opcodes) for opcode in opcodes
        )


@needs_sass_tools
def test_a_reduction_by_additions_leaves_only_the_products_multiplies():
    for row in _sass("best", "--op", "sm2.fq_mul", "p256.fq_mul"):
        link = row["per_operation"]
        assert link["multiplies"] == row["field_operations"]["multiplies"] == 64
        assert "P2R" not in link["opcodes"]  # No carry is spilled.


@needs_sass_tools
@pytest.mark.exhaustive
def test_a_method_for_any_prime_takes_all_its_multiplies():
    sos, cgbn = _sass("gecc+reduction=generic", "gecc+number=lanes1", "--op", "sm2.fq_mul")
    assert min(row["per_operation"]["multiplies"] for row in (sos, cgbn)) >= 136
    assert sos["per_operation"]["opcodes"] != cgbn["per_operation"]["opcodes"]


@needs_sass_tools
def test_the_totals_are_those_of_cuobjdump():
    unit = build.unit("g1.mul", Variant("best"), Target.cuda(90))
    unit.run()
    code, cuobjdump = disassemble(unit.path, "g1.mul").code, toolchain.require("cuobjdump").path
    usage = subprocess.check_output([cuobjdump, "-res-usage", unit.path], text=True)
    ((symbol, registers, stack),) = re.findall(r"(\S*run_items\S*):\s+REG:(\d+) STACK:(\d+)", usage)
    nvdisasm = {"NVDISASM_PATH": toolchain.require("nvdisasm").path.rpartition("/")[0]}
    text = subprocess.check_output(
        [cuobjdump, "-sass", "-fun", symbol, unit.path], text=True, env=nvdisasm
    )
    opcodes = re.findall(r"/\*[0-9a-f]{4,}\*/ +(?:@\S+ +)?([A-Z][\w.]*)", text)
    while opcodes.pop() == "NOP":  # The padding, and the branch to itself before it.
        pass
    assert code.opcodes <= Counter(opcodes)
    # The totals leave out the ballast: its FFMAs, and its load, store and return.
    ballast = Counter(opcodes) - code.opcodes
    assert ballast.pop("FFMA") == unit.settings["ballast"] and ballast.total() < 10
    totals = code.totals()
    assert (totals["registers"], totals["stack_bytes"]) == (int(registers), int(stack))
    assert {"kernel", "Fq::multiply"} <= {function.name for function in code.functions}


@needs_sass_tools
def test_a_second_variant_gives_a_difference_or_says_that_there_is_none():
    variants = ["paper", "paper+arith=portable", "paper+buffers=pooled"]
    paper, portable, pooled = _sass(*variants)
    change = portable["difference"]
    assert not change["same_code"]
    assert change["instructions"] == portable["instructions"] - paper["instructions"] != 0
    assert sum(change["opcodes"].values()) == change["instructions"]
    assert pooled["difference"]["same_code"]
    text = gapsbench("sass", *variants, env=NO_GPU).stdout
    assert "paper+buffers=pooled changed no machine code from paper in fq.mul (sm_90)" in text
    assert "portable changed no" not in text


@needs_sass_tools
@pytest.mark.exhaustive
def test_without_a_gpu_a_ladder_shows_that_the_compiler_obeyed_each_switch(study_file, tmp_path):
    text = "operations: fq.mul\nbase: original\nladder: [arith=ptx, unroll=loops, inline=fq]"
    timed = study_file("operations: fq.mul\nvariants: paper\nbatch: 1")
    assert gapsbench("reproduce", timed, "--out", tmp_path, env=NO_GPU).returncode == 0
    study = study_file(f"{text}\nsass: native\nview: sass")  # This replaces the timed study.
    result = gapsbench("reproduce", study, "--out", tmp_path, env=NO_GPU)
    assert result.returncode == 0, result.stderr
    links = result.stdout.partition("## One link of the chain")[2].partition("##")[0]
    assert len(re.findall(r"\| yes +\|", links)) == 4
    assert len(list(tmp_path.glob("results/*/listings/*/fq.mul.sm_90.sass"))) == 4
    assert "Fq::multiply" in next(tmp_path.glob("paper_figs/*/mine_functions.csv")).read_text()
    again = gapsbench("reproduce", study, "--out", tmp_path, env=NO_GPU)
    assert "Everything is up to date" in again.stderr


def test_without_nvcc_the_operations_in_fq_are_still_counted():
    result = gapsbench("sass", "paper", "--json", env=NO_GPU | {"CUDACXX": "/absent/nvcc"})
    assert result.returncode == 2
    assert "Install the CUDA Toolkit" in result.stderr
    assert json.loads(result.stdout)[0]["field_operations"]["multiplications"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["papr"], "Did you mean 'paper'?"),
        (["--op", "fq.mull"], "Did you mean 'fq.mul'?"),
        (["--arch", "hopper"], "not an architecture"),
        (["best@HEAD"], "only `compare` takes"),
        (["--listing", "--json"], "not both"),
        pytest.param(["--arch", "sm_11"], "does not compile for sm_11", marks=needs_sass_tools),
    ],
)
def test_bad_input_is_refused(arguments, message):
    result = gapsbench("sass", *arguments, env=NO_GPU)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
