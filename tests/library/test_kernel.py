"""Tests `gapsbench.kernel`: the forms of its fields, its statuses, its errors and its secrets."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import gmalg
import numpy as np
import pytest

import gapsbench
from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import agrees, build_kernels, compute
from gapsbench.reference.prime_curves import SM2
from gapsbench.reference.sm9_curve import P1, P2, SM9, N
from tests.known_answers import published_cases
from tests.library.support import as_array, example, flipped
from tests.support import BACKENDS, DATA, ROOT, python_environment, target

SIGNED, _ = example("sm9.verify")
ONE = (1).to_bytes(32)


@pytest.fixture(scope="module", params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture(scope="module")
def verify(backend):
    with gapsbench.kernel("sm9.verify", backend=backend) as kernel:
        yield kernel


def _best(name, backend, **options):
    """The other tests have built `best` for every family."""
    return gapsbench.kernel(name, "best", backend, **options)


class _OnlyDlpack:
    def __init__(self, array):
        self._array = array

    def __dlpack__(self, **options):
        return self._array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


_FORMS = {
    "list": list,
    "tuple of others": lambda rows: (bytearray(rows[0]), *as_array(rows[1:])),
    "array": as_array,
    "with gaps": lambda rows: as_array([row + b"gap" for row in rows])[:, :-3],
    "backwards": lambda rows: as_array(rows[::-1])[::-1],
    "transposed": lambda rows: np.asfortranarray(as_array(rows)),
    "dlpack": lambda rows: _OnlyDlpack(as_array(rows)),
}


@pytest.mark.parametrize("form", _FORMS)
def test_each_item_gets_its_own_verdict_and_status(verify, form):
    changes = [{}, {"id": b"Alica"}, {"h": N.to_bytes(32)}, {"s": flipped(SIGNED["s"])}, {}]
    items = [SIGNED | change for change in changes]
    columns = {field: _FORMS[form]([item[field] for item in items]) for field in SIGNED}
    out = verify(**columns)
    assert out["valid"].dtype == bool
    assert out["valid"].tolist() == [True, False, False, False, True]
    assert out["status"].tolist() == ["ok", "ok", "out_of_range", "not_in_group", "ok"]
    assert [out.explain(2), out.explain(-2)] == ["'h' is not below N", "'s' is not in G1"]


def test_a_shared_field_may_differ_by_item(verify):
    good = SIGNED["master_public"]
    out = verify(**SIGNED | {"master_public": [flipped(good), good] * 2, "hid": [1, 1, 256, 1]})
    assert out["valid"].tolist() == [False, True, False, True]
    assert [out.explain(i) for i in (0, 2)] == ["'master_public' is not in G2"] * 2
    assert verify(**SIGNED, hid=256).explain(0) == "'hid' is not one byte"


def test_a_long_list_is_joined_in_order(backend):
    messages = [b"%d" % i for i in range(40_000)]
    messages[-1] = np.bytes_(messages[-1])  # A subclass of bytes.
    digests = _best("sm3.hash", backend)(message=messages)["digest"]
    for i in (0, 19_999, 20_000, 39_999):
        (theirs := gmalg.SM3()).update(bytes(messages[i]))
        assert bytes(digests[i]) == theirs.value()


def test_an_empty_batch_has_empty_outputs(verify):
    out = verify(**SIGNED | {"id": [], "h": np.empty((0, 32), np.uint8)})
    assert (out["valid"].shape, out["status"].shape) == ((0,), (0,))


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"h": bytes(31)}, ValueError, "'h' has 31 bytes, not 32"),
        ({"h": [bytes(32), bytes(33)]}, ValueError, "'h' has 33 bytes, not 32"),
        ({"h": b"", "master_public": bytes(128)}, ValueError, "'h' has 0 bytes"),
        ({"master_public": P1}, ValueError, "'master_public' has 64 bytes, not 128"),
        ({"id": [b"", bytes(65537)]}, ValueError, "'id' has 65537 bytes, and the limit is 65536"),
        ({"id": [b"a"] * 2, "message": [b"a"] * 3}, ValueError, "'message' has 3 items, and 'id'"),
        ({"s": np.zeros((2, 2, 32), np.uint8)}, ValueError, "'s' has 3 dimensions"),
        ({"s": np.zeros((2, 16), np.uint32)}, TypeError, "'s' must be .* array of uint32"),
        ({"id": "Alice"}, TypeError, "'id' must be .*encode"),
        ({"id": [b"Alice", 7]}, TypeError, "'id' must be .* its list holds"),
        ({"hid": 1.0}, TypeError, "'hid' must be an int"),
        ({"s": None}, TypeError, "the field 's' is missing"),
        ({"mesage": b""}, TypeError, "unknown field 'mesage'. Did you mean 'message'"),
    ],
)
def test_a_wrong_shape_or_type_names_its_field(verify, change, error, message):
    with pytest.raises(error, match=message):
        verify(**SIGNED | change)


def test_the_published_cases_of_every_operation(backend, load_cases):
    """Each distinct base would cost a table, so an operation with shared values gets one case."""
    entries = {}
    for number, case in enumerate(published_cases()):
        has_table = catalog.operations()[case["operation"]].table
        entries.setdefault(case["operation"] if has_table else number, case)
    cases = load_cases(list(entries.values()))
    build_kernels(cases, Variant("best"), target(backend))
    outputs = zip(cases, compute(cases, Variant("best"), target(backend)), strict=True)
    assert [case.label for case, output in outputs if not agrees(case, output)] == []


def test_the_edge_cases_that_are_invalid_name_a_field(backend, load_cases):
    """Each case comes twice, since a lone value is checked on the host."""
    entries = json.loads((DATA / "edge_cases.json").read_bytes())
    cases = load_cases([case for case in entries if case["output"] == {"status": "invalid"}] * 2)
    assert compute(cases, Variant("best"), target(backend)) == [{"status": "invalid"}] * len(cases)
    unnamed = {case.fault for case in cases if not re.match(r"'\w+' ", case.fault)}
    assert unnamed == {"the item is refused: the derived key is all zero"}


def test_an_element_of_another_order_is_not_in_gt(backend):
    """The third value lies in the cyclotomic subgroup, as GT does, so only its order tells."""
    any_element = bytes(range(1, 33)) * 11 + ONE
    cyclotomic = SM9.easy_part(any_element)
    bases = [bytes(384), any_element, cyclotomic, SM9.hard_part(cyclotomic)]
    out = _best("gt.exp", backend)(base=bases, scalar=ONE)
    assert out["status"].tolist() == ["not_in_group"] * 3 + ["ok"]


def test_byte_strings_of_differing_lengths_come_back_as_a_list(backend):
    sender, _ = example("sm9.encrypt")
    receiver, _ = example("sm9.decrypt")
    messages, ciphers = [b"", b"x" * 17, b"abc", b"altered"], ["sm4", "sm4", "stream", "stream"]
    sealed = _best("sm9.encrypt", backend)(
        master_public=sender["master_public"], id=b"Bob", message=messages, cipher=ciphers
    )["ciphertext"]
    assert [len(one) - 96 for one in sealed] == [16, 32, 3, 7]
    decrypt = _best("sm9.decrypt", backend, workload="fixed_key")
    received = [*sealed[:3], flipped(sealed[3])]
    out = decrypt(key=receiver["key"], id=b"Bob", ciphertext=received, cipher=ciphers)
    assert out["message"] == [*messages[:3], b""]
    assert out.explain(3) == "'ciphertext' is refused: the ciphertext's tag does not match"
    with pytest.raises(ValueError, match="unknown value of 'cipher' 'aes'"):
        decrypt(key=receiver["key"], id=b"Bob", ciphertext=received, cipher="aes")


def test_a_signer_refuses_bad_keys_and_signs_the_rest(backend):
    given, expected = example("sm2.sign")
    sign, key, public = _best("sm2.sign", backend), given.pop("key"), given.pop("public")
    out = sign(**given, key=[key, ONE, (SM2.n - 1).to_bytes(32), key], public=public)
    assert out["status"].tolist() == ["ok", "wrong_public_key", "out_of_range", "ok"]
    assert [bytes(r) for r in out["r"]] == [expected["r"], bytes(32), bytes(32), expected["r"]]
    for keys in (key, [key, key]):
        assert bytes(sign(**given, key=keys)["s"][-1]) == expected["s"]
    out = _best("ecdsa_p256.sign", backend)(key=[bytes(32), ONE], digest=bytes(32))
    assert out["status"].tolist() == ["zero", "ok"]


def test_no_two_calls_share_a_nonce(backend):
    sign = _best("ecdsa_p256.sign", backend)
    with ThreadPoolExecutor(4) as pool:
        batches = pool.map(lambda _: sign(key=ONE, digest=[ONE] * 50)["r"], range(8))
    assert len({bytes(r) for batch in batches for r in batch}) == 400


def test_the_base_of_a_table_defaults_to_the_generator(backend):
    assert bytes(_best("g2.mul_fixed", backend)(scalar=ONE)["point"][0]) == P2


def test_sm4_gives_its_data_back_in_the_form_that_it_got(backend):
    given, expected = example("sm4.ctr")
    ctr, ecb = _best("sm4.ctr", backend), _best("sm4.ecb", backend)
    for _ in range(2):
        assert ctr(**given | {"data": given["data"][:50]})["data"] == expected["data"][:50]
    later = (int.from_bytes(given["counter"]) + 2).to_bytes(16)
    parts = {"data": [given["data"][:20], given["data"][32:]], "counter": [given["counter"], later]}
    assert ctr(**given | parts)["data"] == [expected["data"][:20], expected["data"][32:]]

    keys, blocks = [bytes([i]) * 16 for i in (1, 2, 1)], [bytes([i]) * 16 for i in range(3)]
    theirs = [gmalg.SM4(key).encrypt(block) for key, block in zip(keys, blocks, strict=True)]
    for kernel in (ecb, _best("sm4.ecb", backend, workload="key_per_block")):
        assert (kernel(key=keys, data=as_array(blocks))["data"] == as_array(theirs)).all()
    assert ecb(key=keys[0], data=[blocks[0], b"", blocks[2]])["data"] == [theirs[0], b"", theirs[2]]
    with pytest.raises(ValueError, match="'data' has 8 bytes, which is not whole blocks"):
        ecb(key=keys[0], data=[bytes(8), bytes(8)])


@pytest.mark.parametrize("counters", [(5, 5), (5, 6), (2**128 - 1, 0)])
def test_two_messages_never_share_a_key_stream(counters):
    counter = [number.to_bytes(16) for number in counters]
    with pytest.raises(ValueError, match="'counter' gives the messages 0 and 1 the same"):
        _best("sm4.ctr", "cpu")(key=bytes(16), counter=counter, data=[bytes(17)] * 2)


def test_the_default_variant_is_hardened_where_a_secret_comes_in(verify):
    assert verify.variant == "best"
    with gapsbench.kernel("sm4.ecb", backend="cpu") as encrypt:
        assert encrypt.variant == "hardened"
    with pytest.raises(ValueError, match="is closed"):
        encrypt(key=bytes(16), data=b"")


# Reads a key straight into an array, uses it and erases it. It then waits, to be searched.
_USES_A_KEY = """
import ast, os, sys, numpy, gapsbench
name, variant, size, others = sys.argv[1:]
key = numpy.zeros((2, int(size)), numpy.uint8)
os.readv(0, [key])
kernel = gapsbench.kernel(name, variant, "cpu")
out = kernel(key=key[0] if "sm4" in name else key, **ast.literal_eval(others))
assert all(out["status"] == "ok")
key.fill(0)
if "sm4" in name:
    kernel.close()  # A shared value is kept until then.
print(flush=True)
os.read(0, 1)
"""


def _writable_memory(process):
    folder = f"/proc/{process.pid}"
    with open(f"{folder}/maps") as maps, open(f"{folder}/mem", "rb", 0) as memory:
        for start, end in re.findall(r"^(\w+)-(\w+) rw", maps.read(), re.MULTILINE):
            yield os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16))


@pytest.mark.parametrize(
    ("variant", "name", "size", "others"),
    [
        ("best", "ecdsa_p256.sign", 32, {"digest": ONE}),
        ("hardened", "ecdsa_p256.sign", 32, {"digest": ONE}),
        ("hardened", "sm4.ecb", 16, {"data": bytes(16)}),
    ],
)
def test_only_hardened_leaves_no_key_in_memory(variant, name, size, others):
    key = bytes(range(101, 101 + 3 * size, 3))
    command = [sys.executable, "-c", _USES_A_KEY, name, variant, str(size), repr(others)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=python_environment(), **pipes) as process:
        process.stdin.write(2 * key)
        assert process.stdout.readline() == b"\n"
        as_words = np.frombuffer(key, "<u4").byteswap().tobytes()
        found = any(
            form[:16] in region
            for region in _writable_memory(process)
            for form in (key, key[::-1], as_words)
        )
    assert found == (variant == "best")


def test_signatures_pass_between_the_library_and_gmalg(verify, backend):
    given, _ = example("sm9.sign")
    user = gmalg.SM9(
        hid_s=b"\1", mpk_s=b"\4" + given["master_public"], sk_s=b"\4" + given["key"], uid=b"Alice"
    )
    h, s = user.sign(b"theirs")
    out = verify(**SIGNED | {"message": [b"theirs", b"other"], "h": h.rjust(32, b"\0"), "s": s[1:]})
    assert out["valid"].tolist() == [True, False]
    ours = _best("sm9.sign", backend)(**given | {"message": b"ours", "nonce": None})
    assert user.verify(b"ours", bytes(ours["h"][0]), b"\4" + bytes(ours["s"][0]))


def test_the_manuals_example_runs_and_leaves_the_environment_alone(capsys):
    text = (ROOT / "docs/guides/library.md").read_text(encoding="utf-8")
    before = dict(os.environ)
    exec(re.findall(r"```python\n(.*?)```", text, re.DOTALL)[0], {})
    assert "[ True False]" in capsys.readouterr().out
    assert dict(os.environ) == before
