"""Starts real servers, by the command or with a load generator, and a relay that corrupts."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

from gapsbench.build import build
from gapsbench.catalog.variant import HELPER_VARIANT
from gapsbench.checks.input_cache import Helpers, InputCache
from gapsbench.checks.reference_pool import ReferencePool
from gapsbench.inputs import protocols, round_trip
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.workload import Workload
from gapsbench.results.schema import Load
from gapsbench.runner.client import Session
from gapsbench.service import server, server_process, wire
from gapsbench.service.load_generator import LoadGenerator, RequestPool
from tests.support import finish, start, target

ONE_CONNECTION = Load(policy="cpu", connections=1, packing=2, rate=0, burst=1, zipf=0, seconds=1)


@contextmanager
def served(name, *seeds):
    """Yields a load generator for seed 1, and a server with the master key of each seed."""
    cpu, inputs = target("cpu"), SeededInputs(1, name, Workload())
    units = {n: build.unit(n, HELPER_VARIANT, cpu) for n in [name, *protocols.helpers_of(name)]}
    runner, program = build.runner(cpu), server.program(cpu)
    build.run_all([runner, program, *units.values()])
    paths = {n: unit.path for n, unit in units.items()}
    with ExitStack() as stack:
        reference = stack.enter_context(ReferencePool(inputs, []))
        session = stack.enter_context(Session(runner.path, [*paths.values()]))
        pool, servers = RequestPool(InputCache(inputs, Helpers(session, paths)), reference, 4), []
        for seed in seeds:
            base = round_trip.packed_base(SeededInputs(seed, name, Workload()))
            operation = server.ServedOperation(name, base, server.CPU_ONLY_ETA, paths[name], None)
            config = server.ServerOptions(1, 1).config([operation])
            servers.append(stack.enter_context(server_process.running(program.path, config)))
        yield LoadGenerator(program.path, [pool], 1, 1, warm_up_seconds=0.01), servers


@contextmanager
def serve_command(*arguments):
    """Runs `gapsbench serve` on the CPU. Yields its `port`, `pid` and, at the end, `stderr`."""
    process = start("serve", "--backend", "cpu", "--port", "0", *arguments)
    try:
        line = process.stdout.readline()
        assert line.startswith("listening on 127.0.0.1 port "), finish(process).stderr
        running = SimpleNamespace(port=int(line.split()[-1]), pid=process.pid)
        yield running
    finally:
        process.terminate()
    result = finish(process)
    running.stderr = result.stderr
    assert result.returncode == 0, result.stderr


def _frame(stream):
    header = stream.read(wire.HEADER.size)
    return bytearray(header and header + stream.read(wire.HEADER.unpack(header)[-1]))


@contextmanager
def spoiling(port, frame, byte):
    """Yields the port of a relay for one connection, which flips a bit in one byte of one reply."""

    def relay():
        with (
            listener.accept()[0] as client,
            socket.create_connection(("127.0.0.1", port)) as upstream,
            client.makefile("rb") as requests,
            upstream.makefile("rb") as replies,
            suppress(ConnectionError),
        ):
            number = 0
            while request := _frame(requests):
                upstream.sendall(request)
                reply = _frame(replies)
                if number == frame:
                    reply[byte] ^= 1
                client.sendall(reply)
                number += 1

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        listener.settimeout(60)
        relaying = thread.submit(relay)
        yield listener.getsockname()[1]
        relaying.result()
