"""Tests arrays on the device: DLPack's capsules on any machine, and whole calls on a GPU."""

import ctypes
import gc
from types import SimpleNamespace

import numpy as np
import pytest

import gapsbench
from gapsbench.library import device_arrays
from gapsbench.library.device_arrays import DeviceArray
from tests.library.support import as_array, example, flipped
from tests.support import needs_gpu

on_cuda = pytest.mark.parametrize("backend", [pytest.param("cuda", marks=needs_gpu)])


def test_a_capsule_describes_the_device_memory_and_keeps_it_alive():
    freed = []

    def allocate(_name, _size, _card, pointer):
        ctypes.cast(pointer, ctypes.POINTER(ctypes.c_void_p))[0] = 4096

    library = SimpleNamespace(call=allocate, free=lambda data: freed.append(data.value))
    found = device_arrays.view(DeviceArray(library, (5, 32), np.uint8, card=3))
    assert found[1:] == (4096, (5, 32), (32, 1), 3)
    gc.collect()
    assert freed == []
    del found
    assert freed == [4096]
    assert device_arrays.view(DeviceArray(library, (5,), bool, card=0)) is None


@on_cuda
def test_outputs_stay_on_the_device_if_an_input_is_there(backend):
    signed, _ = example("sm9.verify")
    s = as_array([signed["s"], flipped(signed["s"])] * 500)
    on_device = {
        "s": gapsbench.to_device(s),
        "h": gapsbench.to_device(np.frombuffer(signed["h"], np.uint8)),
        "master_public": gapsbench.to_device(as_array([signed["master_public"]])),
        "id": [b"Alice", b"Alice", b"Bob", b"Alice"] * 250,
    }
    out = gapsbench.kernel("sm9.verify", backend=backend)(**signed | on_device)
    assert out["valid"].__dlpack_device__() == (2, 0)
    assert out["valid"].to_host().tolist() == [True, False, False, False] * 250
    assert out["status"].tolist() == ["ok", "not_in_group"] * 500
    with pytest.raises(ValueError, match="'master_public' is on card 0, and the kernel runs on"):
        gapsbench.kernel("sm9.verify", backend="cpu")(**signed | on_device)


@on_cuda
def test_one_kernels_outputs_are_the_next_ones_inputs(backend):
    count = 2**19 + 1000  # This is more than one piece.
    rng = np.random.default_rng(1)
    keys, digests = (gapsbench.to_device(rng.integers(0, 255, (count, 32), np.uint8)) for _ in "kd")
    public = gapsbench.kernel("p256.mul_fixed", "best", backend)(scalar=keys)["point"]
    signed = gapsbench.kernel("ecdsa_p256.sign", backend=backend)(key=keys, digest=digests)
    verify = gapsbench.kernel("ecdsa_p256.verify", backend=backend)
    out = verify(public=public, digest=digests, r=signed["r"], s=signed["s"])
    assert out["valid"].to_host().all()
    assert len(np.unique(signed["r"].to_host().view(np.uint64)[:, 0])) == count


@on_cuda
def test_byte_strings_on_the_device_are_rows_with_lengths(backend):
    given, expected = example("sm9.decap")
    fields = {"key": gapsbench.to_device(as_array([given["key"]] * 2)), "key_bytes": [32, 5]}
    out = gapsbench.kernel("sm9.decap", "best", backend)(**given | fields)
    assert out.lengths.tolist() == [32, 5]
    keys = [expected["key"], expected["key"][:5] + bytes(27)]
    assert [bytes(row) for row in out["key"].to_host()] == keys

    given, expected = example("sm4.ctr")
    data = gapsbench.to_device(np.frombuffer(given["data"][:50], np.uint8))
    out = gapsbench.kernel("sm4.ctr", backend=backend)(**given | {"data": data})
    assert bytes(out["data"].to_host()) == expected["data"][:50]
