"""Measures η when `serve` starts, on two servers with the kernels and options that it will have."""

from contextlib import ExitStack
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
_SECONDS = (0.08, 0.8, 8)  # The next is tried if a frame outlasts the windows.
_TURNS = 4


def builds(operation: str, target: Target) -> dict[str, Build]:
    """The helper kernels that make an operation's requests and check its replies."""
    names = [operation, *protocols.helpers_of(operation)]
    return {name: build.unit(name, HELPER_VARIANT, target) for name in names}


def _lone_latencies(generator: LoadGenerator, ports: list[int], size: int) -> list[float]:
    """Each server's median for one frame at a time. Zero if so many items do not fit a frame."""
    for seconds in _SECONDS:
        load = Load(
            policy="", connections=1, packing=size, rate=0, burst=1, zipf=0, seconds=seconds
        )
        try:
            medians = [outcome.median for outcome in generator.run(ports, load, _TURNS)]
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
    program: Path, target: Target, options: ServerOptions, offered: ServedOperation
) -> int:
    """Its servers have throwaway master keys, and listen on loopback whatever `options` says."""
    inputs = SeededInputs(_SEED, offered.operation, Workload())
    helpers = {name: unit.path for name, unit in builds(offered.operation, target).items()}
    offered = replace(offered, base=round_trip.packed_base(inputs))
    options = replace(options, host="127.0.0.1", port=0)
    with ExitStack() as stack:
        reference = stack.enter_context(ReferencePool(inputs, []))
        session = stack.enter_context(Session(build.runner(target).path, [*helpers.values()]))
        pool = RequestPool(InputCache(inputs, Helpers(session, helpers)), reference, _POOL_ITEMS)
        sides = (
            replace(offered, eta=CPU_ONLY_ETA, gpu_unit=None),
            replace(offered, eta=0, cpu_unit=None),
        )
        servers = [
            stack.enter_context(server_process.running(program, options.config([s]))) for s in sides
        ]
        generator = LoadGenerator(program, pool, 1, _SEED, _WARM_UP_SECONDS)
        ports = [running.port for running in servers]
        return Threshold.search(partial(_lone_latencies, generator, ports)).eta
