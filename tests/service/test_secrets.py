"""Tests that `serve --keys` guards secrets by default: its variants, and the wiping of buffers."""

import os
import re
from pathlib import Path

import gmalg
import pytest

from tests.service.client import KEYS, OK, SIGN_KEYGEN, Client, text
from tests.service.servers import serve_command

SM2_SIGN = 12
MASTER_KEY = bytes.fromhex("c0ffee" * 8)


def _memory_holds(pid, *values):
    """For each value, whether it is anywhere in the writable memory of a child process."""
    found = set()
    regions = re.findall(r"^(\w+)-(\w+) rw", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE)
    try:
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            for start, end in ((int(a, 16), int(b, 16)) for a, b in regions):
                data = os.pread(memory.fileno(), end - start, start)
                found |= {value for value in values if value in data}
    except PermissionError:
        pytest.skip("this system lets no process read the memory of its child")
    return [value in found for value in values]


@pytest.mark.parametrize("has_keys", [True, False])
def test_secrets_are_hardened_and_wiped_only_with_keys(has_keys, case_file):
    """Without --keys both secrets stay in memory, which shows that the search works."""
    options = ["--keys", case_file({"signing": MASTER_KEY.hex()})] if has_keys else []
    options += ["--op", "sm9.sign_keygen", "sm2.sign", "sm2.verify"]
    key = bytes(range(101, 133))
    request = key + bytes(64) + bytes(8)
    with serve_command(*options) as server, Client(server.port) as client:
        # The server reads so large a frame in parts, and its buffer for them has to grow.
        assert client.ask(SM2_SIGN, [request] * 1000).status == OK
        user_key = client.ask(SIGN_KEYGEN, [text(b"Alice")] * 20).payload[-64:]
        # A worker wipes its batch after posting the replies, and before it takes the next batch.
        assert client.ask(SIGN_KEYGEN, [text(b"Bob")]).status == OK
        public = client.ask(KEYS, []).payload[:128]
        assert _memory_holds(server.pid, key, user_key) == [not has_keys] * 2

    said = [line for line in server.stderr.splitlines() if " serves " in line]
    if has_keys:
        assert said == ["hardened serves sm9.sign_keygen, sm2.sign.", "best serves sm2.verify."]
        center = gmalg.SM9KGC(hid_s=b"\1", msk_s=MASTER_KEY, mpk_s=b"\4" + public)
        assert public == center.generate_mpk_sign(MASTER_KEY)[1:]
        assert user_key == center.generate_sk_sign(b"Alice")[1:]
    else:
        assert said == ["best serves sm9.sign_keygen, sm2.sign, sm2.verify."]
