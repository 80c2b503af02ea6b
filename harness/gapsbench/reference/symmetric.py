"""SM3 (GB/T 32905-2016), SM4 (GB/T 32907-2016) and the block function of ChaCha20 (RFC 8439)."""

import hashlib
import struct
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint32]

_MASK = 0xFFFFFFFF

_SM3_START = bytes.fromhex("7380166f4914b2b9172442d7da8a0600a96f30bc163138aae38dee4db0fb0e4e")
_SM4_FK = (0xA3B1BAC6, 0x56AA3350, 0x677D9197, 0xB27022DC)
_SM4_SBOX = bytes.fromhex(
    "d690e9fecce13db716b614c228fb2c052b679a762abe04c3aa44132649860699"
    "9c4250f491ef987a33540b43edcfac62e4b31ca9c908e89580df94fa758f3fa6"
    "4707a7fcf37317ba83593c19e6854fa8686b81b27164da8bf8eb0f4b70569d35"
    "1e240e5e6358d1a225227c3b01217887d40046579fd327524c3602e7a0c4c89e"
    "eabf8ad240c738b5a3f7f2cef96115a1e0ae5da49b341a55ad933230f58cb1e3"
    "1df6e22e8266ca60c02923ab0d534e6fd5db3745defd8e2f03ff6a726d6c5b51"
    "8d1baf92bbddbc7f11d95c411f105ad80ac13188a5cd7bbd2d74d012b8e5b4b0"
    "8969974a0c96777e65b9f109c56ec68418f07dec3adc4d2079ee5f3ed7cb3948"
)


def _rotated(x: int, bits: int) -> int:
    x &= _MASK
    return (x << bits % 32 | x >> 32 - bits % 32) & _MASK


def _all_rotated(words: Words, bits: int) -> Words:
    return words << np.uint32(bits) | words >> np.uint32(32 - bits)


def _xor_rotations(x: int, *rotations: int) -> int:
    result = x & _MASK
    for bits in rotations:
        result ^= _rotated(x, bits)
    return result


def _sm3_compress(state: tuple[int, ...], block: bytes) -> tuple[int, ...]:
    w = list(struct.unpack(">16I", block))
    for j in range(16, 68):
        early = _xor_rotations(w[j - 16] ^ w[j - 9] ^ _rotated(w[j - 3], 15), 15, 23)
        w.append(early ^ _rotated(w[j - 13], 7) ^ w[j - 6])
    a, b, c, d, e, f, g, h = state
    for j in range(64):
        if j < 16:
            t, ff, gg = 0x79CC4519, a ^ b ^ c, e ^ f ^ g
        else:
            t, ff, gg = 0x7A879D8A, a & b | a & c | b & c, e & f | ~e & g
        ss1 = _rotated(_rotated(a, 12) + e + _rotated(t, j), 7)
        tt1 = ff + d + (ss1 ^ _rotated(a, 12)) + (w[j] ^ w[j + 4])
        tt2 = gg + h + ss1 + w[j]
        a, b, c, d = tt1 & _MASK, a, _rotated(b, 9), c
        e, f, g, h = _xor_rotations(tt2, 9, 17), e, _rotated(f, 19), g
    return tuple(x ^ y for x, y in zip(state, (a, b, c, d, e, f, g, h), strict=True))


def plain_sm3(message: bytes) -> bytes:
    padded = message + b"\x80" + bytes((55 - len(message)) % 64) + (8 * len(message)).to_bytes(8)
    state = struct.unpack(">8I", _SM3_START)
    for start in range(0, len(padded), 64):
        state = _sm3_compress(state, padded[start : start + 64])
    return struct.pack(">8I", *state)


def sm3(message: bytes) -> bytes:
    """Uses OpenSSL if it has SM3, since `plain_sm3` takes seconds for a megabyte."""
    try:
        return hashlib.new("sm3", message).digest()
    except ValueError:
        return plain_sm3(message)


def _sm4_rounds(words: list[Words], keys: Iterable[Words], *rotations: int) -> Iterator[Words]:
    """Yields the new word of each round, for all blocks at once."""
    for key in keys:
        mixed = (words[1] ^ words[2] ^ words[3] ^ key).tobytes().translate(_SM4_SBOX)
        substituted = np.frombuffer(mixed, np.uint32)
        new = words[0] ^ substituted
        for bits in rotations:
            new ^= _all_rotated(substituted, bits)
        words = [*words[1:], new]
        yield new


def _columns(blocks: bytes) -> list[Words]:
    return list(np.frombuffer(blocks, ">u4").reshape(-1, 4).T.astype(np.uint32, order="C"))


def sm4_ecb(key: bytes, data: bytes, decrypt: bool = False) -> bytes:
    """Encrypts or decrypts whole blocks. `key` holds one key, or one for each block."""
    constants = np.frombuffer(bytes(7 * i % 256 for i in range(128)), ">u4").astype(np.uint32)
    start = [words ^ np.uint32(fk) for words, fk in zip(_columns(key), _SM4_FK, strict=True)]
    keys = list(_sm4_rounds(start, constants, 13, 23))
    if decrypt:
        keys.reverse()
    last = deque(_sm4_rounds(_columns(data), keys, 2, 10, 18, 24), maxlen=4)
    return np.stack(list(reversed(last)), axis=1).astype(">u4").tobytes()


def advance_counter(counter: bytes, blocks: int) -> bytes:
    return ((int.from_bytes(counter) + blocks) % 2**128).to_bytes(16)


def sm4_ctr(key: bytes, counter: bytes, data: bytes) -> bytes:
    stream = sm4_ecb(
        key, b"".join(advance_counter(counter, i) for i in range((len(data) + 15) // 16))
    )
    return (int.from_bytes(data) ^ int.from_bytes(stream[: len(data)])).to_bytes(len(data))


def chacha20_block(key: bytes, counter: int, nonce: bytes) -> bytes:
    """Returns a block of key stream for each 12 bytes of `nonce`."""
    common = np.frombuffer(b"expand 32-byte k" + key + counter.to_bytes(4, "little"), "<u4")
    nonces = np.frombuffer(nonce, "<u4").reshape(-1, 3)
    start = np.hstack([np.tile(common, (len(nonces), 1)), nonces])
    x = start.T.copy()
    columns = [(0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15)]
    diagonals = [(0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14)]
    for a, b, c, d in [np.transpose(columns), np.transpose(diagonals)] * 10:
        for first, second in ((16, 12), (8, 7)):
            x[a] += x[b]
            x[d] = _all_rotated(x[d] ^ x[a], first)
            x[c] += x[d]
            x[b] = _all_rotated(x[b] ^ x[c], second)
    return bytes((start + x.T).astype("<u4").tobytes())
