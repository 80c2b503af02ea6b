"""Tests what the adapters say of how their libraries were built."""

import os
import platform
import re
import shutil
import subprocess

import pytest

from gapsbench.build import libraries
from gapsbench.checks.adapters import AdapterReport
from gapsbench.host import toolchain
from gapsbench.runner.client import Session
from tests.baselines.support import admitted

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="these builds can be told apart only on x86-64"
)

OPERATION = {"gmssl": "sm4.ecb", "mcl": "pairing", "openssl": "sm4.ecb"}
AVX2_TABLE = "int SM4_T[256];"
SSE_DIGEST = "void sm3_digest() {}"


def sm4_with(instruction):
    return f'void sm4_encrypt_blocks() {{ asm("{instruction}"); }}'


def skip_unless_wheel(library):
    if libraries.locate(library).source == "an installed copy":
        pytest.skip(f"an installed copy of {library} takes the place of the wheel")


@pytest.mark.parametrize(
    ("library", "operation", "mark"),
    [("gmssl", "pairing", "portable"), ("gmssl", "sm4.ecb", "portable"), ("mcl", "pairing", "JIT")],
)
def test_a_wheel_is_marked(library, operation, mark):
    _, _, report = admitted(library, operation)
    skip_unless_wheel(library)
    assert re.fullmatch(rf"[\d.]+, {mark}", report.version)
    assert "/" not in "".join(report.notes)


@pytest.mark.parametrize(
    ("library", "definitions", "mark", "detail"),
    [
        ("gmssl", AVX2_TABLE, "portable except SM4", "SM3 is portable C, and its SM4 uses AVX2"),
        ("gmssl", sm4_with("aesenclast %xmm0, %xmm9"), "portable except SM4", "uses AES-NI"),
        ("gmssl", sm4_with("vaesenclast %xmm8, %xmm1, %xmm2"), "portable except SM4", "AES-NI"),
        ("gmssl", SSE_DIGEST, "portable except SM3", "SM3 uses SSE intrinsics, and its SM4 is"),
        ("gmssl", SSE_DIGEST + AVX2_TABLE, "portable except SM3 and SM4", "SM9 is portable C"),
        (
            "gmssl",
            'const char* gmssl_version_str() { return "GmSSL 4.0.0"; }',
            "build unknown",
            "cannot be told",
        ),
        (
            "gmssl",
            'const char* gmssl_version_str() { return "GmSSL 3.1.2 Dev"; }',
            "portable",
            "without assembly",
        ),
        ("mcl", "bool _ZN3mcl2fp11isEnableJITEv() { return false; }", "no JIT", "is off"),
        (
            "openssl",
            'const char* OpenSSL_version(int) { return "CPUINFO: OPENSSL_ia32cap=0x1:0x0"; }',
            "assembly enabled",
            "does not say which algorithms",
        ),
        (
            "openssl",
            'const char* OpenSSL_version(int) { return "CPUINFO: N/A"; }',
            "portable",
            "without assembly",
        ),
    ],
)
def test_another_build_is_recognized(library, definitions, mark, detail, tmp_path):
    """The other build is a small library that defines the signs, and links to the real one."""
    runner, unit, _ = admitted(library, OPERATION[library])
    if library == "gmssl":
        skip_unless_wheel(library)
    real, mock = libraries.locate(library).file, tmp_path / "mock.so"
    command = [toolchain.require("c++").path, "-shared", "-fPIC", "-o", mock, "-Wl,--no-as-needed"]
    command += [f"-Wl,-rpath,{real.parent}", real, "-x", "c++", "-"]
    subprocess.run(command, input=f'extern "C" {{ {definitions} }}', text=True, check=True)
    shutil.copy(unit, tmp_path)
    (tmp_path / "library_path").write_bytes(os.fsencode(mock))
    with Session(runner, [tmp_path / unit.name]) as session:
        report = AdapterReport.of(session.about(tmp_path / unit.name))
    assert report.version.partition(", ")[2] == mark
    assert detail in report.notes[0]


def test_relic_names_its_arithmetic_and_its_methods():
    _, _, report = admitted("relic")
    configuration = (libraries.locate("relic").headers / "relic_conf.h").read_text()
    (arithmetic,) = re.findall(r"#define ARITH +(\w+)", configuration)
    marks = {"EASY": "portable", "GMP_SEC": "constant-time GMP"}
    assert report.version.endswith(f", {marks.get(arithmetic, arithmetic)}")
    for methods in re.findall(r'#define (?:FP|FPX|EP|PP)_METHD "(.*)"', configuration):
        assert methods in report.notes[0]
