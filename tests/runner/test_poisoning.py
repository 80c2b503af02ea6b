"""Tests that outputs which an earlier run left in a GPU's freed memory do not pass the checks."""

from tests.checkout import Checkout
from tests.support import needs_gpu


@needs_gpu
def test_a_kernel_that_writes_only_once_gets_no_time_with_buffers_per_batch(tmp_path):
    checkout = Checkout(tmp_path, "cuda")
    start = "  auto* const on = static_cast<cudaStream_t>(stream);"
    only_once = "static bool launched = false; if (std::exchange(launched, true)) return;"
    checkout.edit("kernels/gapsbench/launch/cuda_kernels.cuh", start, only_once + start)
    result = checkout.reproduce(variants="paper+buffers=per_batch", timing="end_to_end", batch=1)
    assert result.returncode == 1
    assert "on cuda: wrong output for item 0 " in result.stderr
