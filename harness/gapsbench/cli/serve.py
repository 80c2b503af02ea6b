"""The command `serve`, which starts a TCP server for measuring latency under load."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from gapsbench.build import build
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.cli import options
from gapsbench.common.errors import InputError, choose
from gapsbench.common.progress import console
from gapsbench.host import machine, toolchain
from gapsbench.host.toolchain import Target
from gapsbench.results.schema import POLICIES
from gapsbench.service import server, wire
from gapsbench.service.master_keys import MasterKeys
from gapsbench.service.server import CPU_ONLY_ETA, PAPER_ETA, ServedOperation, ServerOptions

_DEFAULT = ServerOptions.for_cores(1)


def _count(text: str, most: int, least: int = 1) -> Any:  # noqa: ANN401 (what Typer returns)
    return typer.Option(help=text, min=least, max=most)


def _operations(asked: list[str] | None, masters: MasterKeys) -> list[str]:
    """The operations to serve: those that were asked for, or else all that the keys allow."""
    names = options.each(asked or wire.SERVED, wire.served_operation)
    lacking = {name: lack for name in names if (lack := masters.lack_for(name))}
    for lack, left_out in _grouped(lacking).items():
        if asked:
            raise InputError(f"cannot serve {left_out}: --keys lacks {lack}.")
        console.print(f"Leaving out {left_out}: --keys lacks {lack}.")
    return [name for name in names if name not in lacking]


def _variant_of(asked: str | None, has_users_keys: bool, operation: str) -> Variant:
    """The variant that was asked for. The default guards secrets only if the user gives keys."""
    if asked is not None:
        return Variant.parse(asked).require_our_kernels("the server")
    return Variant(catalog.operations()[operation].default_preset if has_users_keys else "best")


def _grouped(by_operation: Mapping[str, str]) -> dict[str, str]:
    """For each distinct value, the operations that have it, as a list in words."""
    return {
        value: ", ".join(name for name, own in by_operation.items() if own == value)
        for value in by_operation.values()
    }


def _etas(policy: str, eta: str | None, threads: int, names: list[str]) -> Mapping[str, int | None]:
    """Each operation's threshold eta, or None if the server is to go by its measured latencies."""
    if eta is not None and policy != "measured":
        raise InputError(f"--eta does not go with --policy {policy}.")
    if eta is None:
        return dict.fromkeys(names, server.ETAS[policy])
    if eta.isascii() and eta.isdecimal():
        return dict.fromkeys(names, min(int(eta[:20]), CPU_ONLY_ETA))
    found = server.read_etas(Path(eta), threads)
    for name in names:
        if name not in found:
            console.print(f"{eta} has no eta for {name}: taking {PAPER_ETA}.")
        elif found[name].threads != threads:
            console.print(
                f"{eta} has no eta for {name} with threads = {threads}: taking that for "
                f"{found[name].threads}. Without --eta, it is measured."
            )
    return {name: found[name].eta if name in found else PAPER_ETA for name in names}


def _exec_server(program: Path, config: bytes) -> None:
    """Replaces this process by the server, so that signals reach the server itself."""
    with open(os.memfd_create("config"), "w+b") as file:
        file.write(config)
        file.seek(0)
        os.dup2(file.fileno(), 0)
    os.execve(program, [str(program), "serve"], os.environ | machine.one_gpu_environment())


def serve(
    op: options.Operations = None,
    variant: Annotated[
        str | None,
        typer.Option(help="Such as paper. Default: best, and with --keys hardened for secrets."),
    ] = None,
    backend: options.Backend = "auto",
    host: Annotated[
        str, typer.Option(help="The address to listen on. The server has no authentication.")
    ] = _DEFAULT.host,
    port: Annotated[int, _count("The port to listen on. 0 takes a free one.", 65535, 0)] = 9009,
    policy: Annotated[str, typer.Option(help=", ".join(POLICIES))] = "measured",
    eta: Annotated[
        str | None, typer.Option(metavar="N|FILE", help="Default: it follows the latencies.")
    ] = None,
    keys: Annotated[
        Path | None, typer.Option(help="SM9's master keys, secret or public. Default: new ones.")
    ] = None,
    network_threads: Annotated[
        int | None, _count("Threads for the sockets (c1 of Guess). Default: cores / 4.", 256)
    ] = None,
    gpu_threads: Annotated[
        int | None, _count("Threads that feed the GPU (c2 of Guess). Default: streams + 1.", 256)
    ] = None,
    streams: Annotated[
        int, _count("Batches on the GPU at once (g of Guess).", 32)
    ] = _DEFAULT.streams,
    cpu_threads: Annotated[
        int | None, _count("Threads that share a CPU's batch. Default: cores / 2.", 1024)
    ] = None,
    nonces: Annotated[
        int, _count("Nonces that a signer prepares at a time.", 2**22, 0)
    ] = _DEFAULT.nonces,
    queue: Annotated[int, _count("Items that may wait for an operation.", 2**24)] = _DEFAULT.queue,
    batch: Annotated[int, _count("Items computed together.", 2**20)] = _DEFAULT.batch,
    connections: Annotated[
        int, _count("Connections that may be open at once.", 2**20)
    ] = _DEFAULT.connections,
    memory: Annotated[int, _count("MiB for all large frames.", 2**20)] = _DEFAULT.memory >> 20,
    patience: Annotated[int, _count("Seconds that a client may stall.", 86400)] = 10,
) -> None:
    """Answer requests over TCP, for measuring. See docs/explanation/service.md."""
    masters = MasterKeys.load(keys) if keys else MasterKeys.fresh()
    names, variant_of = _operations(op, masters), partial(_variant_of, variant, keys is not None)
    variants = {name: variant_of(name) for name in names}
    policy, here = choose("policy", policy, POLICIES), machine.describe()
    usual = ServerOptions.for_cores(here.cores)
    if gpu_threads and gpu_threads < streams:
        raise InputError(f"{streams} --streams need at least as many --gpu-threads.")
    server_options = ServerOptions(
        network_threads=network_threads or usual.network_threads,
        cpu_threads=cpu_threads or usual.cpu_threads,
        host=host,
        port=port,
        gpu_threads=gpu_threads or streams + 1,
        streams=streams,
        nonces=nonces,
        queue=queue,
        batch=batch,
        connections=connections,
        memory=memory << 20,
        patience=patience,
    )
    target, fallback = toolchain.choose_target(backend, here)
    if target.backend == "cpu" and (policy in ("gpu", "paper") or eta is not None):
        raise InputError(
            f"{fallback or 'The back end is cpu'}: the only policy is cpu, with no --eta."
        )
    if fallback:
        console.print(f"{fallback}: serving on the CPU.")
    if policy == "cpu" or target.backend == "cpu":
        policy, target = "cpu", Target.cpu()
    etas = _etas(policy, eta, server_options.cpu_threads, names)

    for shown, operations in _grouped({n: str(v) for n, v in variants.items()}).items():
        console.print(f"{shown} serves {operations}.")
    if keys:
        masters = masters.with_public_keys(variant_of)
    program = server.program(target)
    on_cpu = {n: build.unit(n, variants[n], Target.cpu()) for n in names if policy != "gpu"}
    on_gpu = {n: build.unit(n, variants[n], target) for n in names if policy != "cpu"}
    build.run_shown([program, *on_cpu.values(), *on_gpu.values()])
    served = [
        ServedOperation(
            name,
            masters.base(name),
            etas[name],
            *(units[name].path if units else None for units in (on_cpu, on_gpu)),
        )
        for name in names
    ]
    _exec_server(program.path, server_options.config(served, masters.all_public()))
