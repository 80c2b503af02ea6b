"""A client of the server, written from docs/reference/protocol.md alone."""

import socket
import struct
from typing import NamedTuple

HEADER = struct.Struct("<BBBBIII")
OK, BUSY, NOT_SERVED, INVALID, TOO_LARGE, BAD_HEADER = range(6)
CPU, GPU = 0, 1
KEYS, SIGN_KEYGEN, SM9_VERIFY, ENCAP, SIGN, VERIFY, COUNTERS = 0, 1, 3, 5, 16, 17, 255


class Reply(NamedTuple):
    operation: int
    status: int
    backend: int
    tag: int
    count: int
    payload: bytes


def frame(operation, items, tag=0):
    payload = b"".join(items)
    return HEADER.pack(1, operation, 0, 0, tag, len(items), len(payload)) + payload


def text(value):
    return struct.pack("<I", len(value)) + value


class Client:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self._file = self.socket.makefile("rb")
        self.send = self.socket.sendall

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()
        self.socket.close()

    def receive(self):
        """The next reply, or None if the server has ended its stream."""
        if not (head := self._file.read(HEADER.size)):
            return None
        version, *fields, size = HEADER.unpack(head)
        payload = self._file.read(size)
        assert (version, len(payload)) == (1, size)
        return Reply(*fields, payload)

    def ask(self, operation, items):
        self.send(frame(operation, items))
        return self.receive()

    def reset_on_close(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
