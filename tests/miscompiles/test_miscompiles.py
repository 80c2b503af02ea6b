"""Tests the reproducers of nvcc 13.0's miscompiles, and guards our kernels against its hang.

The comments in base/calls.hpp and tower/fp12.hpp describe the workarounds. Each
fault shows in the PTX or the SASS, so these tests need no GPU.
"""

import re
import shutil
import subprocess
from itertools import dropwhile
from pathlib import Path

import pytest

from gapsbench.catalog.curves import curves
from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.host import toolchain
from gapsbench.machine_code import disassembly, listing, symbols
from tests.support import built_unit, full_compiler, needs_nvcc, needs_sass_tools, target


def _compile(source, output, *options):
    command = [toolchain.require("nvcc").path, "-ccbin", full_compiler().path, "-arch=sm_90"]
    subprocess.run([*command, *options, Path(__file__).with_name(source), "-o", output], check=True)
    return output


def _ptx(source, folder, *options):
    return _compile(source, folder / "kernel.ptx", "--ptx", *options).read_text()


def _sass(source, folder, *options):
    cubin = _compile(source, folder / "kernel.cubin", "--cubin", *options)
    return subprocess.check_output([toolchain.require("nvdisasm").path, "-c", cubin], text=True)


def _assert_reproduced(fault):
    """Another release than 13.0 may lack the fault. The skip then says so."""
    version = toolchain.require("nvcc").version
    if not fault and "release 13.0" not in version:
        pytest.skip(f"this nvcc compiles the reproducer correctly: {version}")
    assert fault


def _stack_slots_overwritten_unread(ptx):
    """The stack addresses that are stored to twice before the first load from the stack."""
    before_any_load = ptx.partition("ld.local")[0]
    addresses = re.findall(r"st\.local\S*\s+\[(.+?)\]", before_any_load)
    assert addresses
    return {address for address in addresses if addresses.count(address) > 1}


def _factors_never_written(ptx):
    """The registers that a function multiplies, although none of its instructions writes them."""
    found = set()
    for function in re.split(r"\.func|\.entry", ptx):
        written = " ".join(re.findall(r"^\s*[a-z][\w.]*\s+(\{.*?\}|%r\d+,)", function, re.M))
        factors = " ".join(re.findall(r"madc?\.\S+\s+%r\d+,(.*);", function))
        found |= set(re.findall(r"%r\d+", factors)) - set(re.findall(r"%r\d+", written))
    return found


def _functions_that_may_hang(sass):
    """The functions that wait for a whole warp or block after some lanes may have returned."""
    sections, found = listing.sections(sass), []
    assert sections
    for kernel, section in sections.items():
        for routine in listing.routines(kernel, section).values():
            later = dropwhile(lambda i: not (i.base == "RET" and i.guard), routine.instructions)
            if any(i.opcode == "WARPSYNC.ALL" or i.base == "BAR" for i in later):
                found.append(symbols.short_name(routine.symbol))
    return found


@needs_nvcc
def test_a_parameter_that_is_passed_by_value_is_overwritten(tmp_path):
    source = "overwritten_parameter.cu"
    assert not _stack_slots_overwritten_unread(_ptx(source, tmp_path, "-DBY_REFERENCE"))
    _assert_reproduced(_stack_slots_overwritten_unread(_ptx(source, tmp_path)))


@needs_nvcc
def test_a_member_beside_those_of_a_large_parameter_is_dropped(tmp_path):
    source = "dropped_member.cu"
    assert "12345" in _ptx(source, tmp_path, "-DBY_REFERENCE")
    assert "12345" in _ptx(source, tmp_path, "-DLIMBS=16")
    _assert_reproduced("12345" not in _ptx(source, tmp_path))


@needs_nvcc
def test_a_point_of_12_limbs_that_is_added_to_infinity_gets_its_z(tmp_path):
    options = ["-std=c++20", "--expt-relaxed-constexpr", f"-I{paths.KERNELS}"]
    ptx = _ptx("addition_in_g2.cu", tmp_path, *options)
    lowest_limb_of_one = 2**384 % curves()["bls12_381"].q % 2**32
    assert str(lowest_limb_of_one) in ptx


@needs_nvcc
def test_a_sum_of_points_in_rolled_loops_multiplies_only_what_was_written(tmp_path):
    options = ["-std=c++20", "--expt-relaxed-constexpr", "-I"]
    assert not _factors_never_written(_ptx("rolled_addition.cu", tmp_path, *options, paths.KERNELS))

    unprotected = shutil.copytree(paths.KERNELS, tmp_path / "kernels")
    rows = unprotected / "gapsbench" / "field" / "limb_rows.hpp"
    rows.write_text(re.sub(r".*keep_apart.*", "", rows.read_text()))
    ptx = _ptx("rolled_addition.cu", tmp_path, *options, unprotected)
    _assert_reproduced(_factors_never_written(ptx))


@needs_sass_tools
def test_a_last_branch_waits_for_lanes_that_have_returned(tmp_path):
    source = "wait_after_return.cu"
    assert not _functions_that_may_hang(_sass(source, tmp_path, "-DBRANCH_FREE"))
    _assert_reproduced("accumulate" in _functions_that_may_hang(_sass(source, tmp_path)))


@needs_sass_tools
def test_a_barrier_after_a_return_trips_the_guard(tmp_path):
    assert _functions_that_may_hang(_sass("barrier_after_return.cu", tmp_path)) == ["skip_zeros"]


@needs_sass_tools
@pytest.mark.parametrize(
    "family",
    [
        "pairing_fixed",
        *(
            pytest.param(name, marks=pytest.mark.exhaustive)
            for name in ("pairing", "receive", "pairing_check", "bls12_381.pairing_check")
        ),
    ],
)
def test_no_lane_of_our_kernels_waits_for_one_that_has_returned(family):
    unit = built_unit(family, Variant("best"), target("cuda"))
    assert _functions_that_may_hang(disassembly.unit_listing(unit)) == []
