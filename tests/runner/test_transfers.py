"""Tests each way of moving a batch to the GPU and back, with records of different sizes."""

import random

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.inputs.record_layout import OK, kernel_layout
from gapsbench.reference.symmetric import sm3
from gapsbench.runner.client import Session
from tests.support import needs_gpu, target


@needs_gpu
@pytest.mark.parametrize("buffers", ["per_batch", "pooled"])
@pytest.mark.parametrize("transfer", ["pageable", "pinned", "streams"])
def test_every_item_comes_back_in_its_place_on_cuda(buffers, transfer):
    rng, layout = random.Random(3), kernel_layout("sm3.hash")
    messages = [rng.randbytes(size) for size in range(200)]
    requests = [layout.input.pack({"message": message}) for message in messages]
    answers = [layout.output.pack({"digest": sm3(message), "status": OK}) for message in messages]

    variant = Variant.parse(f"paper+buffers={buffers}+transfer={transfer}")
    runner, unit = build.runner(target("cuda")), build.unit("sm3.hash", variant, target("cuda"))
    build.run_all([runner, unit])
    with Session(runner.path, [unit.path]) as session:
        kernel = session.open(unit.path, layout, b"")
        for size in (3, 1_200_001, 1000):
            picks = rng.choices(range(len(messages)), k=size)
            assert kernel.compute([requests[i] for i in picks]) == [answers[i] for i in picks]
