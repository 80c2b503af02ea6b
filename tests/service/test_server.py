"""Tests the server over loopback, under sanitizers or on a GPU.

Without a GPU, the CPU's kernels stand in for the GPU's.
"""

import random
import signal
import socket
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache

import pytest

from gapsbench.build import build
from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import JobError
from gapsbench.host.toolchain import Target
from gapsbench.reference.operations import evaluate
from gapsbench.reference.prime_curves import CURVES, encode
from gapsbench.service import server, server_process
from gapsbench.service.master_keys import MasterKeys
from tests.service.client import (
    BAD_HEADER,
    BUSY,
    COUNTERS,
    CPU,
    GPU,
    HEADER,
    INVALID,
    KEYS,
    NOT_SERVED,
    OK,
    SIGN,
    SIGN_KEYGEN,
    TOO_LARGE,
    VERIFY,
    Client,
    frame,
    text,
)
from tests.support import needs_gpu, target

ETA = 5
BUILDS = ["thread", "address,undefined", pytest.param("cuda", marks=needs_gpu)]
MASTER_KEY = (7).to_bytes(32)
MASTERS = MasterKeys({"signing": {"master_key": MASTER_KEY}})
P256 = CURVES["p256"]
KEY = (12345).to_bytes(32)
PUBLIC = P256.multiple(encode(P256.generator), KEY)
GOOD = bytes(4)


@pytest.fixture(params=BUILDS)
def start(request):
    backend = "cuda" if request.param == "cuda" else "cpu"
    # With sanitizers, a build without optimization saves more time than it loses.
    flags = "" if backend == "cuda" else f"-fsanitize={request.param};-O0"
    program = server.program(target(backend), flags)
    names = ["sm9.sign_keygen", "ecdsa_p256.sign", "ecdsa_p256.verify"]
    # ASan cannot follow the fibers of packs, and its warning would count as the server's failure.
    cpu = Target.cpu(with_ifma=False) if "address" in request.param else target("cpu")
    targets = cpu, target("cuda") if backend == "cuda" else cpu
    units = {name: [build.unit(name, Variant("best"), t) for t in targets] for name in names}
    build.run_all([program, *(unit for pair in units.values() for unit in pair)])
    message = subprocess.run([program.path], capture_output=True, text=True).stderr
    if flags and "say serve, echo or load" not in message:
        pytest.skip(f"this sanitizer does not start here: {message[:200]}")

    @contextmanager
    def started(eta=ETA, **changes):
        """Runs a server, which must end cleanly: a sanitizer's report is a failure."""
        paths = {name: [unit.path for unit in units[name]] for name in names}
        served = [server.ServedOperation(n, MASTERS.base(n), eta, *paths[n]) for n in names]
        options = replace(
            server.ServerOptions(2, 2, gpu_threads=3, streams=2, nonces=64), **changes
        )
        with server_process.running(program.path, options.config(served, b"keys")) as running:
            yield running
            running.process.terminate()
            assert running.process.wait(120) == 0

    return started


@cache
def _item_and_reply(operation, number):
    """Returns a request's item, and the reference's reply to it."""
    digest = random.Random(number).randbytes(32)
    if operation == SIGN_KEYGEN:
        given = {"master_key": MASTER_KEY, "hid": b"\1\0\0\0", "id": digest[:number]}
        return text(given["id"]), GOOD + evaluate("sm9.sign_keygen", given)["key"]
    signed = evaluate("ecdsa_p256.sign", {"key": KEY, "digest": digest, "nonce": digest})
    valid = number % 3 != 0
    item = PUBLIC + (digest if valid else digest[::-1]) + signed["r"] + signed["s"]
    return item, GOOD + bytes([valid, 0, 0, 0])


def _nonce(digest, reply):
    r, s = int.from_bytes(reply[4:36]), int.from_bytes(reply[36:])
    return (int.from_bytes(digest) + r * int.from_bytes(KEY)) * pow(s, -1, P256.n) % P256.n


def _converse(port, seed, frames=12):
    """Sends frames in random pieces, then checks the replies, and returns the signatures."""
    rng, asked, signatures = random.Random(seed), {}, []
    for tag in range(frames):
        operation, count = rng.choice([SIGN_KEYGEN, SIGN, VERIFY]), rng.choice([1, 2, 9, 40])
        if operation == SIGN:
            asked[tag] = operation, [(KEY + rng.randbytes(32), None) for _ in range(count)]
        else:
            asked[tag] = (
                operation,
                [_item_and_reply(operation, rng.randrange(8)) for _ in range(count)],
            )
    stream = b"".join(frame(op, [q for q, _ in items], tag) for tag, (op, items) in asked.items())
    cuts = sorted(rng.sample(range(len(stream)), 20))
    with Client(port) as client:
        for first, end in zip([0, *cuts], [*cuts, None], strict=True):
            client.send(stream[first:end])
        client.socket.shutdown(socket.SHUT_WR)
        while reply := client.receive():
            operation, items = asked.pop(reply.tag)
            assert (reply.operation, reply.status, reply.count) == (operation, OK, len(items))
            if operation == SIGN:
                signatures += [
                    (q[32:], reply.payload[68 * i :][:68]) for i, (q, _) in enumerate(items)
                ]
            else:
                assert reply.payload == b"".join(answer for _, answer in items)
    assert not asked
    return signatures


def _misbehave(port, seed):
    rng, whole = random.Random(seed), frame(VERIFY, [_item_and_reply(VERIFY, 1)[0]] * 30)
    for sent in (rng.randbytes(3000), whole[:7], whole[:100], whole * 3, whole + b"\xff" * 99):
        with Client(port) as client, suppress(ConnectionError):
            if rng.getrandbits(1):
                client.reset_on_close()
            client.send(sent)
    return []


def test_without_a_fixed_eta_both_sides_are_tried_but_the_cpu_only_within_its_batch(start):
    item, _ = _item_and_reply(VERIFY, 1)
    with start(eta=None) as running, Client(running.port) as client:
        assert [client.ask(VERIFY, [item]).backend for _ in range(4)] == [GPU, GPU, CPU, CPU]
        assert [client.ask(VERIFY, [item] * 65).backend for _ in range(4)] == [GPU] * 4


@pytest.mark.parametrize("eta", [ETA, None])
def test_each_request_gets_one_right_reply_beside_faulty_clients(eta, start):
    with start(eta) as running, ThreadPoolExecutor(12) as pool:
        jobs = [
            pool.submit(_misbehave if i % 3 == 0 else _converse, running.port, i) for i in range(24)
        ]
        signatures = [one for job in jobs for one in job.result()]
        with Client(running.port) as client:
            verified = client.ask(VERIFY, [PUBLIC + digest + one[4:] for digest, one in signatures])
    assert verified.payload == (GOOD + b"\1\0\0\0") * len(signatures)
    assert len({_nonce(*one) for one in signatures}) == len(signatures) > 500
    digest, one = signatures[0]
    given = {"public": PUBLIC, "digest": digest, "r": one[4:36], "s": one[36:]}
    assert evaluate("ecdsa_p256.verify", given) == {"valid": b"\1\0\0\0"}


def test_a_bad_frame_is_refused_with_its_reason(start):
    item, answer = _item_and_reply(VERIFY, 1)
    harmless = [
        (frame(99, [item]), NOT_SERVED),
        (frame(VERIFY, []), INVALID),
        (frame(VERIFY, [item[:-1]]), INVALID),
        (frame(VERIFY, [item + b"\0"]), INVALID),
        (frame(SIGN, [bytes(64)]), INVALID),
        (frame(SIGN, [P256.n.to_bytes(32) * 2]), INVALID),
        (frame(SIGN, [KEY * 2 + text(KEY)]), INVALID),  # The client adds a nonce.
        (frame(SIGN_KEYGEN, [b"\xff" * 4]), INVALID),
        (frame(SIGN_KEYGEN, [text(bytes(2**16 + 1))]), INVALID),
        (frame(KEYS, [item]), INVALID),
        (frame(SIGN, [b""] * 2**16), INVALID),
        (frame(VERIFY, [item] * 8000), TOO_LARGE),  # The frame does not fit the server's memory.
    ]
    fatal = [
        (HEADER.pack(1, VERIFY, 0, 0, 0, 1, 2**24 + 1), TOO_LARGE),
        (HEADER.pack(1, VERIFY, 0, 0, 0, 2**16 + 1, 0), TOO_LARGE),
        (b"GET / HTTP/1.1\r\n\r\n", BAD_HEADER),
    ]
    with start(memory=2**20) as running:
        with Client(running.port) as client:
            for sent, status in harmless:
                client.send(sent)
                assert client.receive()[1::4] == (status, b"")
                assert client.ask(VERIFY, [item]).payload == answer
            assert client.ask(KEYS, []).payload == b"keys"
        for sent, status in fatal:
            with Client(running.port) as client:
                client.send(frame(VERIFY, [item]) + sent + frame(VERIFY, [item]))
                assert sorted(reply.status for reply in iter(client.receive, None)) == [OK, status]


def test_up_to_eta_items_go_to_the_cpu_and_both_back_ends_are_counted(start):
    item, _ = _item_and_reply(VERIFY, 1)
    with start() as running, Client(running.port) as client:
        backends = [client.ask(VERIFY, [item] * count).backend for count in (1, ETA, ETA + 1, 300)]
        counters = list(struct.iter_unpack("<4Q", client.ask(COUNTERS, []).payload))
    assert backends == [CPU, CPU, GPU, GPU]
    assert counters == [(SIGN_KEYGEN, 0, 0, 0), (SIGN, 0, 0, 0), (VERIFY, 2 * ETA + 302, 0, 0)]


def test_a_full_queue_answers_busy(start):
    item, answer = _item_and_reply(VERIFY, 1)
    with start(queue=8) as running, Client(running.port) as client:
        client.send(b"".join(frame(VERIFY, [item] * 6, tag) for tag in range(300)))
        replies = [client.receive() for _ in range(300)]
    assert sorted(reply.tag for reply in replies) == list(range(300))
    assert {(reply.status, reply.payload) for reply in replies} == {(OK, answer * 6), (BUSY, b"")}


def test_a_stalled_client_is_pushed_back_and_then_dropped(start):
    with start(patience=1, connections=3) as running, ExitStack() as stack:
        half, deaf, idle = (stack.enter_context(Client(running.port)) for _ in range(3))
        half.send(frame(VERIFY, [bytes(160)])[:50])
        with pytest.raises(ConnectionError):  # Were all read, its replies would take 320 MB.
            for _ in range(4096):
                deaf.send(frame(KEYS, []) * 4096)
        assert half.receive() is None
        assert idle.ask(KEYS, []).status == OK


def test_a_frame_past_a_connections_memory_waits_for_its_turn(start):
    with start() as running, Client(running.port) as client:
        client.send(b"".join(frame(SIGN, [KEY * 2] * n, n) for n in (7000, 1, 2)))
        assert sorted((r.tag, r.status) for r in (client.receive() for _ in range(3))) == [
            (1, OK),
            (2, OK),
            (7000, OK),
        ]


def test_announced_bytes_take_no_memory_and_a_trickle_is_dropped(start):
    with start(memory=2**21, patience=1) as running, Client(running.port) as slow:
        slow.send(HEADER.pack(1, SIGN, 0, 0, 0, 1, 2**21))
        with Client(running.port) as other:
            assert other.ask(SIGN, [KEY * 2] * 2100).status == OK
        with pytest.raises(ConnectionError):
            for _ in range(1200):
                slow.send(b"1")
                time.sleep(0.05)


def test_a_second_signal_ends_the_server_at_once():
    program, unit = (
        server.program(target("cpu")),
        build.unit("sm2.verify", Variant("best"), target("cpu")),
    )
    build.run_all([program, unit])
    served = server.ServedOperation("sm2.verify", b"", server.CPU_ONLY_ETA, unit.path, None)
    config = server.ServerOptions(1, 1, patience=3600).config([served])
    with (
        pytest.raises(JobError, match="status is -15"),
        server_process.running(program.path, config) as running,
        Client(running.port) as idle,
    ):
        assert idle.ask(KEYS, []).status == OK
        running.process.terminate()
        assert idle.receive() is None
        running.process.terminate()
        running.process.wait(120)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"queue=", b"other=", "the setting 'queue' is missing"),
        (b"streams=1:4", b"streams=2:4x", "the setting 'streams' is not a number"),
        (b"streams=1:", b"streams=:", "the setting 'streams' is malformed"),
        (b"streams=1:", b"streams=9999:", "the setting 'streams' is cut short"),
    ],
)
def test_a_bad_setting_is_named(old, new, cause):
    (program := server.program(target("cpu"))).run()
    config = server.ServerOptions(1, 1).config([]).replace(old, new)
    with pytest.raises(JobError, match=cause), server_process.running(program.path, config):
        pytest.fail("the server has started")


def test_a_connection_past_the_limit_is_closed(start):
    with start(connections=1) as running, Client(running.port) as first:
        with Client(running.port) as second:
            assert second.receive() is None
        assert first.ask(KEYS, []).status == OK


@pytest.mark.parametrize(
    ("start", "number"),
    [
        ("thread", signal.SIGTERM),
        ("address,undefined", signal.SIGINT),
        pytest.param("cuda", signal.SIGTERM, marks=needs_gpu),
    ],
    indirect=["start"],
)
def test_accepted_requests_are_answered_before_the_server_stops(number, start):
    item, answer = _item_and_reply(VERIFY, 1)
    with start(batch=100) as running:
        with Client(running.port) as client:
            frames = [frame(VERIFY, [item] * 100, tag) for tag in range(1, 5)]
            client.send(b"".join([*frames, frame(KEYS, [])]))
            replies = [client.receive()]
            while replies[-1].operation != KEYS:  # All before it have then been accepted.
                replies.append(client.receive())
            running.process.send_signal(number)
            replies += iter(client.receive, None)
        assert running.process.wait(120) == 0
    assert sorted((r.tag, r.payload) for r in replies)[1:] == [
        (t, answer * 100) for t in range(1, 5)
    ]
