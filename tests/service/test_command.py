"""Tests the command `gapsbench serve`, with every operation."""

import io
import json
import socket
from contextlib import suppress

import numpy as np
import pytest

from gapsbench.inputs import protocols
from gapsbench.inputs.record_layout import column, defaults_of, row
from gapsbench.inputs.seeded_inputs import SeededInputs
from gapsbench.inputs.value_types import word
from gapsbench.inputs.workload import Workload
from gapsbench.reference.operations import evaluate
from gapsbench.service import wire
from tests.known_answers import published_cases
from tests.service.client import ENCAP, KEYS, OK, TOO_LARGE, Client, text
from tests.service.servers import serve_command
from tests.support import ROOT, gapsbench

MASTERS = {"signing": "0x11", "encryption": "22", "exchange": "33"}


def _unpack(fields, payload):
    """Returns the fields of the payload's first item, whose status is cut off, and the rest."""
    rest = io.BytesIO(payload)
    values = {field: rest.read(numbers.size) for field, numbers in fields.numbers.items()}
    values |= {field: rest.read(4) for field in fields.words}
    lengths = {field: int.from_bytes(rest.read(4), "little") for field in fields.strings}
    return values | {field: rest.read(length) for field, length in lengths.items()}, rest.read()


def _ask(client, name, columns):
    """Computes a step of a protocol on the server, or by the reference if it is not served."""
    columns = {field: column(value) for field, value in defaults_of(name).items()} | columns
    if name in wire.SERVED:
        items = wire.request_of(name).pack(columns)
        reply = client.ask(wire.code_of(name), [item.tobytes() for item in items])
        assert reply.status == OK
        answers, rest = [], reply.payload
        while rest:
            status = word(int.from_bytes(rest[:4], "little") + 1)
            values, rest = _unpack(wire.reply_of(name), rest[4:])
            answers.append(values | {"status": status})
    else:
        answers = [evaluate(name, row(columns, i)) for i in range(len(columns["scalar"]))]
    return {field: np.vstack([column(a[field]) for a in answers]) for field in answers[0]}


def _run_protocol(client, name, workload):
    protocol, seen = (
        protocols.start(SeededInputs(1, name, Workload.parse(workload)), range(3)),
        set(),
    )
    request = next(protocol)
    with suppress(StopIteration):
        while True:
            seen.add(request.operation)
            request = protocol.send(_ask(client, request.operation, request.columns))
    return seen


@pytest.mark.parametrize(
    "options",
    [["--variant", "paper"], pytest.param([], marks=pytest.mark.exhaustive)],
    ids=["paper", "hardened and best"],
)
def test_every_protocol_succeeds_through_the_server(options, tmp_path):
    keys = tmp_path / "my keys.json"
    keys.write_text(json.dumps(MASTERS), encoding="utf-16")
    with (
        serve_command("--keys", keys, *options) as server,
        Client(server.port) as client,
    ):
        names = ["sm9.sign", "sm9.encap", "sm9.encrypt", "sm9.exch_key", "sm2.sign"]
        seen = [
            _run_protocol(client, n, "default")
            for n in [*names, "ecdsa_sm2.sign", "ecdsa_p256.sign"]
        ]
        _run_protocol(client, "sm9.encrypt", "cipher=sm4+message_bytes=1000")
        assert set().union(*seen) >= set(wire.SERVED)

        setups = zip(("sign", "enc", "enc"), (0x11, 0x22, 0x33), strict=True)
        made = (
            evaluate(f"sm9.{scheme}_setup", {"master_key": k.to_bytes(32)}) for scheme, k in setups
        )
        assert client.ask(KEYS, []).payload == b"".join(one["master_public"] for one in made)
        assert client.ask(ENCAP, [word(2**24) + text(b"Bob")] * 2).status == TOO_LARGE
        _assert_degenerate_items_are_answered(client)
        _assert_bad_keys_spoil_no_other_item(client)


def _assert_degenerate_items_are_answered(client):
    """Requires a reply to points at infinity or off their curve, and to empty byte strings."""
    for name in wire.SERVED:
        fields = wire.request_of(name)
        for number in (0, 5):
            values = {
                field: (number or k.count == 1).to_bytes(32) * k.count
                for field, k in fields.numbers.items()
            }
            values |= dict.fromkeys(fields.words, word(1)) | dict.fromkeys(fields.strings, b"")
            values |= {"cipher": word(number // 5)}
            assert len(_ask(client, name, {f: column(v) for f, v in values.items()})["status"]) == 1


def _assert_bad_keys_spoil_no_other_item(client):
    """Decapsulates the standard's example beside keys that are infinity or off the twist."""
    case = next(case for case in published_cases() if case["operation"] == "sm9.decap")
    key, ciphertext, name = (bytes.fromhex(case["input"][f]) for f in ("key", "ciphertext", "id"))
    expected = bytes.fromhex(case["output"]["key"])
    rest = ciphertext + word(len(expected)) + text(name)
    items = [own + rest for own in (bytes(128), key, b"\1" * 128, key)]
    replies = client.ask(wire.code_of("sm9.decap"), items).payload
    assert replies.count(word(0) + text(expected)) == 2


def test_the_manual_has_every_code():
    page = (ROOT / "docs/reference/protocol.md").read_text(encoding="utf-8")
    assert [
        name for name in wire.SERVED if f"| {wire.code_of(name)} | `{name}` |" not in page
    ] == []


@pytest.mark.parametrize(
    ("arguments", "keys", "cause"),
    [
        (["--op", "pairing"], None, "unknown operation of the service 'pairing'"),
        (["--policy", "gpu"], None, "the only policy is cpu"),
        (["--streams", "4", "--gpu-threads", "2"], None, "at least as many --gpu-threads"),
        ([], MASTERS | {"signing": "00"}, "'signing' is zero"),
        (
            ["--op", "sm9.verify", "sm9.encap"],
            {"signing": "11"},
            "cannot serve sm9.encap: --keys lacks the master public key for encryption",
        ),
    ],
)
def test_bad_options_are_refused(arguments, keys, cause, case_file):
    key_options = ["--keys", case_file(keys)] if keys else []
    result = gapsbench("serve", "--backend", "cpu", "--port", "0", *arguments, *key_options)
    assert result.returncode == 2
    assert cause in result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = gapsbench("serve", "--backend", "cpu", "--op", "sm2.verify", "--port", port)
    assert result.returncode == 1
    assert f"cannot listen on 127.0.0.1, port {port}: Address already in use" in result.stderr
