"""Measures η when `serve` starts, with the kernels and the options that its server will have."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from gapsbench.build import build
from gapsbench.build.build import Build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.common.errors import JobError
from gapsbench.host.toolchain import Target
from gapsbench.inputs import protocols, round_trip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Load
from gapsbench.runner.client import Session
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
    for seconds in _SECONDS:
        load = Load(
            policy="", connections=1, packing=size, rate=0, burst=1, zipf=0, seconds=seconds
        )
        try:
            medians = [result.median for result in generator.run(ports, load, _TURNS)]
        except FrameTooLargeError:
            return [0, 0]
        except LateServerError:
            break
        if all(medians):
            return medians
    raise JobError(
        f"cannot measure eta for {generator.pool.operation}: a frame of {size:,} was not answered "
        f"within {GRACE_SECONDS} s. Give --eta."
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
        Session(build.runner(target).path, [*helpers.values()]) as session,
        server_process.running(program, options.config([cpu_only])) as cpu,
        server_process.running(program, options.config([gpu_only])) as gpu,
    ):
        pool = RequestPool(InputCache(inputs, Helpers(session, helpers)), reference, _POOL_ITEMS)
        generator = LoadGenerator(program, pool, 1, _SEED, _WARM_UP_SECONDS)
        return Threshold.search(partial(_lone_latencies, generator, [cpu.port, gpu.port])).eta
