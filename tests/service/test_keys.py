"""Tests `serve --keys`: the file's forms, its validation, and what each key allows."""

import json

import gmalg
import pytest

from gapsbench.catalog.variant import Variant
from gapsbench.common.errors import InputError
from gapsbench.reference.sm9_curve import P1, P2, N, Q
from gapsbench.service.master_keys import MasterKeys
from tests.known_answers import published_cases
from tests.scheme_cases import SIGN_MASTER
from tests.service.client import (
    ENCAP,
    KEYS,
    NOT_SERVED,
    SIGN_KEYGEN,
    SM9_VERIFY,
    Client,
    text,
)
from tests.service.servers import serve_command
from tests.support import DATA

GMSSL = json.loads((DATA / "gmssl_sm9_keys.json").read_bytes())
GMSSL_PUBLIC = bytes.fromhex(GMSSL["master_public"])[-64:]
ANNEX_A = next(case["input"] for case in published_cases() if case["operation"] == "sm9.verify")
OUTSIDE_G2 = next(c["input"]["point"] for c in published_cases() if "outside G2" in c["why"])
SECRET = "c0ffee" * 8


def _public(written):
    return {"master_public": written}


def test_a_verifier_needs_only_the_public_key(case_file):
    keys = case_file({"signing": _public(ANNEX_A["master_public"])})
    h, s, name, message = (bytes.fromhex(ANNEX_A[field]) for field in ("h", "s", "id", "message"))
    items = [h + s + text(name)[:4] + text(m)[:4] + name + m for m in (message, b"another")]
    with (
        serve_command("--keys", keys, "--variant", "paper") as server,
        Client(server.port) as client,
    ):
        assert client.ask(SM9_VERIFY, items).payload == bytes(4) + b"\1\0\0\0" + bytes(8)
        assert client.ask(KEYS, []).payload == bytes.fromhex(ANNEX_A["master_public"]) + bytes(128)
        assert client.ask(SIGN_KEYGEN, [text(name)]).status == NOT_SERVED
        assert client.ask(ENCAP, [b"\1\0\0\0" + text(name)]).status == NOT_SERVED
    assert [line for line in server.stderr.splitlines() if line.startswith("Leaving")] == [
        f"Leaving out {operations}: --keys lacks the {key}."
        for operations, key in [
            ("sm9.sign_keygen", "secret master key for signing"),
            ("sm9.enc_keygen", "secret master key for encryption"),
            ("sm9.encap, sm9.encrypt", "master public key for encryption"),
            ("sm9.exch_keygen", "secret master key for exchange"),
            ("sm9.exch_message, sm9.exch_key", "master public key for exchange"),
        ]
    ]


@pytest.mark.parametrize(
    "written",
    [
        GMSSL["master_public"],
        GMSSL["master_public_pem"],
        f"04{GMSSL_PUBLIC.hex()}",
        f"0{2 + GMSSL_PUBLIC[-1] % 2}{GMSSL_PUBLIC[:32].hex()}",
    ],
    ids=["DER", "PEM", "uncompressed", "compressed"],
)
def test_a_public_key_in_other_spellings(written, case_file):
    masters = MasterKeys.load(case_file({"exchange": _public(written)}))
    assert masters.all_public() == bytes(192) + GMSSL_PUBLIC


def test_a_public_key_must_belong_to_the_secret_beside_it(case_file):
    def completed(secret, public):
        keys = {"signing": {"master_key": secret, "master_public": public.hex()}}
        return MasterKeys.load(case_file(keys)).with_public_keys(lambda _: Variant("paper"))

    public = gmalg.SM9KGC().generate_mpk_sign(bytes.fromhex(SECRET))[1:]
    assert completed(SECRET, public).all_public() == public + bytes(128)
    with pytest.raises(InputError, match="of 'signing' is not the public key of its master_key"):
        completed(SIGN_MASTER, public)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"signing": "00"}, "'signing' is zero"),
        ({"signing": {"master_key": f"{N:x}"}}, "the master_key of 'signing' is not below N"),
        ({"encryption": SECRET, "exchange": SECRET}, "the secret master keys must differ"),
        ({"signing": P2.hex()}, 'For a public key, write {"master_public"'),
        ({"signing": _public(P1.hex())}, "the master_public of 'signing' has 64 bytes, not 128"),
        ({"signing": _public(OUTSIDE_G2)}, "is on the curve, but not in G2"),
        ({"signing": _public(P2[::-1].hex())}, "holds a number that is not below q"),
        ({"signing": _public("01" * 128)}, "is not on the curve of G2"),
        ({"exchange": _public("01" * 64)}, "is not on the curve of G1"),
        ({"exchange": _public("00" * 64)}, "is the point at infinity"),
        ({"exchange": _public(f"{Q - 1:x}{Q + 2:x}")}, "is not below q"),
        ({"exchange": {}}, "must be an object with master_key, master_public or both"),
        ([], "expected an object with any of signing, encryption, exchange"),
    ],
)
def test_a_bad_key_is_refused(keys, cause, case_file):
    with pytest.raises(InputError, match=cause):
        MasterKeys.load(case_file(keys))


@pytest.mark.parametrize(
    "content",
    [
        '{"signing": 0077777777}',
        '{"signing": 77777777}',
        '{"signing": "Z7777777"}',
        '{"77777777": "signing"}',
        '{"signing": {"77777777": "master_key"}}',
        '{"signing": {"master_public": "77777777"}}',
    ],
)
def test_an_error_quotes_nothing_of_a_secret(content, tmp_path):
    (path := tmp_path / "keys.json").write_text(content)
    with pytest.raises(InputError) as error:
        MasterKeys.load(path)
    assert not {"7", "z"} & set(str(error.value).removeprefix(str(path)).lower())
