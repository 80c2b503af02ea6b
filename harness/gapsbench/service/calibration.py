"""Measures η when `serve` starts, with the kernels and the options that its server will have."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import JobError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols, round_trip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.service import server_process
from gapsbench.service.load_generator import (
    GRACE_SECONDS,
    FrameTooLargeError,
    LateServerError,
    LoadGenerator,
    RequestPool,
)
from gapsbench.service.server import CPU_ONLY_ETA, ServedOperation, ServerOptions
from gapsbench.service.threshold import Threshold
from gapsbench.timing.shared_runner import SharedRunner

_SEED = 1
_POOL_ITEMS = 2**17  # As in a study, so that few requests find their identity in the cache.
_WARM_UP_SECONDS = 0.02
_SECONDS = (0.08, 0.8, 8)  # A load's length. If no frame is answered in it, the next is tried.
_TURNS = 4


def builds(operation: str, target: Target) -> dict[str, Build]:
    """The builds of the helper kernels that make an operation's requests and check its replies."""
    names = [operation, *protocols.helpers_of(operation)]
    return {name: build.unit(name, HELPER_VARIANT, target) for name in names}


def _lone_latencies(generator: LoadGenerator, ports: list[int], size: int) -> list[float]:
    """Each server's median latency for one frame at a time. Zero if no frame holds `size` items."""
    try:
        with suppress(LateServerError):
            if all(medians := generator.lone_latencies(ports, size, _SECONDS, _TURNS)):
                return medians
    except FrameTooLargeError:
        return [0, 0]
    raise JobError(
        f"cannot measure eta for {generator.pools[0].operation}: a frame of {size:,} was not "
        f"answered within {GRACE_SECONDS} s. Give --eta."
    )


def measured_eta(
    program: Path, target: Target, options: ServerOptions, served: ServedOperation
) -> int:
    """Measures η on two servers on loopback, with throwaway master keys, whatever `options` say."""
    inputs = SeededInputs(_SEED, served.operation, Workload())
    helpers = {name: unit.path for name, unit in builds(served.operation, target).items()}
    served = replace(served, base=round_trip.packed_base(inputs))
    cpu_only = replace(served, eta=CPU_ONLY_ETA, gpu_unit=None)
    gpu_only = replace(served, eta=0, cpu_unit=None)
    options = replace(options, host="127.0.0.1", port=0)
    with (
        ReferencePool(inputs, []) as reference,
        SharedRunner(build.runner(target).path, [], helpers, inputs) as runner,
        server_process.running(program, options.config([cpu_only])) as cpu,
        server_process.running(program, options.config([gpu_only])) as gpu,
    ):
        pool = RequestPool(runner.input_cache, reference, _POOL_ITEMS)
        generator = LoadGenerator(program, [pool], 1, _SEED, _WARM_UP_SECONDS)
        return Threshold.search(partial(_lone_latencies, generator, [cpu.port, gpu.port])).eta
