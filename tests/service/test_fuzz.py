"""Runs fuzz.cpp, the fuzzer of the server's parser, under sanitizers."""

import subprocess
from pathlib import Path

from gapsbench.common import paths
from gapsbench.host import toolchain


def test_mutated_streams_stay_within_their_bytes(tmp_path):
    source, program = Path(__file__).with_name("fuzz.cpp"), tmp_path / "fuzz"
    flags = ["-std=c++20", "-D_GLIBCXX_ASSERTIONS", f"-I{paths.NATIVE}", f"-I{paths.KERNELS}"]
    flags += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run([toolchain.require("c++").path, *flags, source, "-o", program], check=True)
    result = subprocess.run([program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    accepted, refused = map(int, result.stdout.split())
    assert min(accepted, refused) > 2000
