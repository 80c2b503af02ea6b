"""Tests that `compute` calls no good signature bad, however its values are written."""

import json

import pytest

from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import compute
from gapsbench.inputs import cases
from gapsbench.reference.prime_curves import SM2, encode
from gapsbench.reference.signatures import sm2_digest
from tests.scheme_cases import answer
from tests.signature_cases import point_from, signature_cases
from tests.support import DATA, gapsbench, target

SPELLED = json.loads((DATA / "spellings.json").read_bytes())
SM2_CASE, ECDSA_CASE, SM9_CASE = SPELLED[0], SPELLED[7], SPELLED[9]
KEY, PUBLIC = SPELLED[4]["input"]["scalar"], SPELLED[4]["output"]["point"]
GOOD, BAD = {"valid": True}, {"valid": False}


def _run(loaded):
    return compute(loaded, Variant("best"), target("cpu"))


def _changed(case, **fields):
    return case | {"input": case["input"] | fields}


@pytest.mark.parametrize("file", ["spellings.json", "rfc6979_digests.json"])
def test_values_as_other_tools_write_them(file):
    assert _run(cases.load(DATA / file)) == [
        case["output"] for case in json.loads((DATA / file).read_bytes())
    ]


@pytest.mark.parametrize("case", [SM2_CASE, ECDSA_CASE, SM9_CASE], ids=lambda c: c["operation"])
def test_a_field_that_cannot_be_read_is_invalid_rather_than_false(load_cases, case):
    loaded = load_cases([_changed(case, **{field: "what?"}) for field in case["input"]])
    assert _run(loaded) == [cases.INVALID] * len(loaded)
    assert [c.fault.split()[0] for c in loaded] == [f"'{field}'" for field in case["input"]]


def test_the_cause_is_on_stderr(case_file):
    decimal = str(int(SM2_CASE["input"]["r"], 16))
    entries = [
        _changed(SM2_CASE, r=decimal),
        _changed(SM2_CASE, id="1234567812345678"),
        _changed(SM2_CASE, id="00" * 8192),
        _changed(SM9_CASE, master_public="ff" * 128, id="Alice"),
        _changed(SM9_CASE, master_public="ff" * 128),
    ]
    result = gapsbench("compute", case_file(entries), "--backend", "cpu")
    assert json.loads(result.stdout) == [cases.INVALID] * 4 + [BAD]
    for cause in (
        "is invalid: 'r' has 39 bytes, not 32",
        "is invalid: 'id' may be SM2's default id as text",
        "is invalid: 'id' has 8,192 bytes",
        "is invalid: 'id' is not hex",
        "does not verify: 'master_public' holds a number that is not below q",
    ):
        assert cause in result.stderr


def test_a_der_signature_is_strict_and_may_be_out_of_range(load_cases):
    r, s = SM2_CASE["input"]["r"], SM2_CASE["input"]["s"]
    outputs = {
        f"3046 022100{r} 022100{s}": GOOD,
        f"3046 022101{r} 022100{s}": BAD,
        f"3026 020100 022100{s}": BAD,
        f"3045 0220{r} 022100{s}": cases.INVALID,  # r is negative.
        f"3047 02220000{r} 022100{s}": cases.INVALID,
        f"3046 022100{r} 022100{s} 00": cases.INVALID,
        f"303e 021d{'11' * 29} 021d{'22' * 29}": cases.INVALID,  # As long as a plain r and s.
    }
    others = {"public": PUBLIC, "message": {"text": "order 42"}}
    entries = [SM2_CASE | {"input": others | {"signature": text}} for text in outputs]
    assert _run(load_cases(entries)) == list(outputs.values())


def test_text_that_looks_like_hex_is_invalid_if_it_was_signed_as_text(load_cases):
    texts = {"id": {"text": "1001"}, "message": {"text": "cafe"}}
    signature = answer("sm2.sign", texts | {"key": KEY, "public": PUBLIC, "nonce": "1234"})
    signed = {"operation": "sm2.verify", "input": texts | signature | {"public": PUBLIC}}
    changes = [
        ({}, GOOD),
        ({"id": "1001"}, cases.INVALID),
        ({"message": "cafe"}, cases.INVALID),
        ({"id": "1001", "message": "cafe"}, cases.INVALID),
        ({"id": "0x1001"}, BAD),
        ({"id": "1002"}, BAD),
    ]
    loaded = load_cases([_changed(signed, **fields) for fields, _ in changes])
    assert _run(loaded) == [output for _, output in changes]
    assert "good with 'id' as text" in loaded[1].fault


def test_sm2_signs_without_the_public_key(load_cases):
    fields = {"key": KEY, "message": "ab", "nonce": "1234"}
    outputs = _run(load_cases([{"operation": "sm2.sign", "input": fields}]))
    assert outputs == [answer("sm2.sign", fields | {"public": PUBLIC})]


def test_a_ready_sm2_digest_verifies_as_its_message_does(load_cases):
    entries = []
    for case in signature_cases("sm2.verify"):
        fields = dict(case["input"])
        hashed = map(bytes.fromhex, (fields["public"], fields.pop("id"), fields.pop("message")))
        entries.append(case | {"input": fields | {"digest": f"{sm2_digest(*hashed):x}"}})
    outputs = _run(load_cases(entries))
    assert outputs == [entry["output"] for entry in entries]
    assert GOOD in outputs and BAD in outputs


def test_a_ready_sm2_digest_that_equals_r(load_cases):
    """The signature is then good if [s]G + [r + s]P has the x of 0."""
    total, r, s = point_from(SM2, 0), 5, 7
    assert total[0] == 0
    difference = SM2.add(total, SM2.multiply(SM2.generator, SM2.n - s))
    public = encode(SM2.multiply(difference, pow(r + s, -1, SM2.n))).hex()
    case = {"operation": "sm2.verify", "input": {"digest": "5", "r": "5", "s": "7"}}
    assert _run(load_cases([_changed(case, public=key) for key in (public, PUBLIC)])) == [GOOD, BAD]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"key": "02"}, "'public' is not the public key of 'key'"),
        ({"key": f"{SM2.n - 1:x}"}, "'key' is not below N - 1"),
        ({"public": "01" * 64}, "'public' is not in the curve of SM2"),
        ({"id": "00" * 8192}, "'id' has 8,192 bytes, and the limit is 8,191"),
    ],
)
def test_what_is_wrong_with_a_signer_is_named(changes, fault, load_cases):
    good = {"key": "01", "public": encode(SM2.generator).hex(), "message": "616263"}
    loaded = load_cases([{"operation": "sm2.sign", "input": i} for i in (good | changes, good)])
    bad, signature = _run(loaded)
    assert (bad, loaded[0].fault, set(signature)) == ({"status": "invalid"}, fault, {"r", "s"})
