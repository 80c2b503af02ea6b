"""Compiles code for the CPU with AddressSanitizer (ASan) and UndefinedBehaviorSanitizer (UBSan).

Such a build also checks the kernels' contracts (base/contracts.hpp).
Any finding ends the process, so the test that started it fails with the sanitizer's report.
tests/kernels/test_sanitizers.py plants faults to show that.
"""

from functools import cache

from tests.support import target, wrapped_compiler

_FLAGS = (
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-D_GLIBCXX_ASSERTIONS",  # ASan misses an index between a vector's size and its capacity.
    "-Og",  # With the sanitizers, -O1 takes twice as long to compile.
    "-DGAPSBENCH_DRAFT",
    "-DGAPSBENCH_CONTRACTS",
)


@cache
def sanitized_cpu():
    """The CPU back end, with a compiler that adds the sanitizers to all that it builds."""
    return target("cpu").model_copy(update={"cxx": wrapped_compiler("sanitizing-c++", _FLAGS)})
