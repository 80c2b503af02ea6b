"""Points, keys, signatures and ciphertexts as OpenSSL, GmSSL and gmalg write them.

Nothing is built here: the reference answers the cases that were read.
"""

import base64
import hashlib
import json
import random
import shutil
import subprocess

import gmalg
import pytest
from asn1crypto import core, pem

from gapsbench.inputs.bad_values import BadValueError, OutOfRangeError
from gapsbench.inputs.value_types import VALUE_TYPES, word
from gapsbench.reference import prime_curves, sm9_curve
from gapsbench.reference.operations import evaluate
from gapsbench.service.master_keys import MasterKeys
from tests.known_answers import published_cases
from tests.support import DATA

GMSSL = json.loads((DATA / "gmssl_sm9_keys.json").read_bytes())
GOOD = {"valid": word(True)}
OPENSSL_CURVES = {"sm2": "SM2", "p256": "prime256v1"}
# The commands of OpenSSL that write a private key, and those that write a public key.
KEY_WRITERS = {
    "pkey": (["pkey", "pkcs8 -topk8 -nocrypt"], ["pkey"]),
    "ec": (
        ["ec", "ec -no_public", "ec -param_enc explicit"],
        ["ec", "ec -conv_form compressed", "ec -conv_form hybrid", "ec -param_enc explicit"],
    ),
}


def _sequence(*members):
    return core.Sequence(contents=b"".join(member.dump() for member in members))


def _point(bare):
    return core.OctetBitString(b"\4" + bare)


def _example(operation):
    return next(case for case in published_cases() if case["operation"] == operation)


@pytest.fixture
def read(load_cases):
    return lambda operation, **fields: load_cases([{"operation": operation, "input": fields}])[0]


@pytest.fixture
def openssl(tmp_path):
    """Runs a command line in a folder of its own, and returns what it printed."""
    if not shutil.which("openssl"):
        pytest.skip("no openssl on this machine")

    def run(line, given=b""):
        command = ["openssl", *line.split()]
        result = subprocess.run(command, input=given, cwd=tmp_path, capture_output=True)
        if b"unable to enable public key encoding" in result.stderr:
            pytest.skip("this `openssl ec` refuses SM2 keys, as that of OpenSSL 3.0.13 does")
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run


def _spellings(openssl, line):
    armored, data = openssl(line).decode(), openssl(f"{line} -outform DER")
    return [
        armored,
        armored.replace("\n", "\r\n    "),
        armored.replace("\n", ""),
        data.hex(),
        data.hex(":"),
        base64.encodebytes(data).decode(),
    ]


@pytest.mark.parametrize("writer", KEY_WRITERS)
@pytest.mark.parametrize("name", OPENSSL_CURVES)
def test_the_keys_of_openssl(openssl, name, writer):
    with_parameters = openssl(f"ecparam -genkey -name {OPENSSL_CURVES[name]}")
    openssl("pkey -out key.pem", with_parameters)
    printed = openssl("pkey -in key.pem -text -noout").decode()
    secret, public = printed.split("priv:")[1].split("ASN1 OID")[0].split("pub:")
    own = prime_curves.CURVES[name]
    scalar = int("".join(secret.replace(":", "").split()), 16).to_bytes(32)
    point = own.multiple(prime_curves.encode(own.generator), scalar)

    private_lines, public_lines = KEY_WRITERS[writer]
    privates = [secret, with_parameters.decode()]
    for line in private_lines:
        privates += _spellings(openssl, f"{line} -in key.pem")
    assert {VALUE_TYPES[f"{name}_secret"].parse(text) for text in privates} == {scalar}

    publics = [public, *_spellings(openssl, "req -x509 -subj /CN=a -key key.pem")]
    for line in public_lines:
        publics += _spellings(openssl, f"{line} -pubout -in key.pem")
    assert {VALUE_TYPES[f"{name}_received"].parse(text) for text in publics} == {point}


@pytest.mark.parametrize(
    ("make", "convert", "cause"),
    [
        ("EC -pkeyopt ec_paramgen_curve:P-256", "pkey", "is a key of P-256, not of SM2"),
        ("EC -pkeyopt ec_paramgen_curve:P-384", "ec", "is a key of secp384r1, not of SM2"),
        ("EC -pkeyopt ec_paramgen_curve:secp256k1", "ec -param_enc explicit", "an unnamed curve"),
        ("ED25519", "pkey", "is a key of ED25519, not of SM2"),
        ("SM2", "pkey -pubout", "is a public key, not a private key"),
        ("SM2", "pkcs8 -topk8 -passout pass:secret", "is an encrypted key"),
        ("SM2", "ec -aes128 -passout pass:secret", "is an encrypted key"),
    ],
)
def test_a_key_that_cannot_serve_is_named(openssl, make, convert, cause):
    text = openssl(convert, openssl(f"genpkey -algorithm {make}")).decode()
    with pytest.raises(BadValueError, match=cause):
        VALUE_TYPES["sm2_signing_key"].parse(text)


@pytest.mark.parametrize(
    ("option", "identity"),
    [("-sigopt distid:1234567812345678", {}), ("-sigopt distid:张三", {"id": {"text": "张三"}})],
)
def test_an_sm2_signature_of_openssl(openssl, read, option, identity):
    openssl("genpkey -algorithm SM2 -out key.pem")
    data = openssl(f"dgst -sm3 -sign key.pem {option}", b"order 42")
    r, s = (f"{number:064x}" for number in core.load(data).native.values())
    fields = identity | {"public": openssl("pkey -in key.pem -pubout").decode()}
    cases = [
        read("sm2.verify", message={"text": "order 42"}, signature=signature, **fields)
        for signature in (data.hex(), base64.b64encode(data).decode(), r + s, f"({r}, 0x{s})")
    ]
    assert all(case.values == cases[0].values for case in cases)
    assert evaluate("sm2.verify", cases[0].values) == GOOD


@pytest.mark.parametrize("hash_name", ["sha1", "sha384", "sha512"])
def test_an_ecdsa_signature_of_openssl(openssl, read, hash_name):
    openssl("ecparam -genkey -name prime256v1 -out key.pem")
    case = read(
        "ecdsa_p256.verify",
        public=openssl("pkey -in key.pem -pubout").decode(),
        digest=hashlib.new(hash_name, b"order 42").hexdigest(),
        signature=openssl(f"dgst -{hash_name} -sign key.pem", b"order 42").hex(),
    )
    assert evaluate("ecdsa_p256.verify", case.values) == GOOD


@pytest.mark.parametrize("mode", list(gmalg.PC_MODE))
def test_the_points_of_gmalg(mode):
    for secret in range(1, 9):  # Enough for both parities of y.
        center = gmalg.SM9KGC(pc_mode=mode)
        for type_name, generator, make in (
            ("g1", sm9_curve.P1, center.generate_mpk_encrypt),
            ("g2", sm9_curve.P2, center.generate_mpk_sign),
        ):
            point = sm9_curve.SM9.multiply_point(generator, secret)
            assert VALUE_TYPES[type_name].parse(make(bytes([secret])).hex()) == point


def test_other_forms_of_a_point():
    x, y = sm9_curve.P1[:32].hex(), sm9_curve.P1[32:].hex()
    assert VALUE_TYPES["g1"].parse(f"(0x{x}, 0x{y})") == sm9_curve.P1
    assert VALUE_TYPES["g1"].parse(_point(sm9_curve.P1).dump().hex()) == sm9_curve.P1
    assert VALUE_TYPES["g2"].parse("00") == bytes(128)
    with pytest.raises(BadValueError, match="not the parity of its y"):
        VALUE_TYPES["g1"].parse(f"07{x}{y}")
    with pytest.raises(OutOfRangeError, match="no point of the curve has its x"):
        VALUE_TYPES["p256_point"].parse(f"02{1:064x}")


@pytest.mark.parametrize("first_byte", [2, 4, 0x30])
def test_a_bare_x_may_begin_like_a_prefix(first_byte):
    bare, rest = sm9_curve.P1, bytes(range(40))
    while bare[0] != first_byte:
        bare = sm9_curve.SM9.add_points(bare, sm9_curve.P1)
    compressed = bytes([2 + bare[-1] % 2]) + bare[:32]
    for form in (bare, b"\4" + bare, compressed):
        assert VALUE_TYPES["g1"].parse(form.hex()) == bare
        assert VALUE_TYPES["ciphertext"].parse((form + rest).hex()) == bare + rest


def test_the_sm9_keys_of_gmssl(read):
    setup = read("sm9.enc_setup", master_key=GMSSL["master_key"])
    public = evaluate("sm9.enc_setup", setup.values)["master_public"]
    for holder in ("master_public", "master_public_pem", "master_key", "user_key"):
        assert VALUE_TYPES["g1_key"].parse(GMSSL[holder]) == public
    keygen = read("sm9.enc_keygen", master_key=GMSSL["master_key"], id={"text": "Bob"})
    user_key = evaluate("sm9.enc_keygen", keygen.values)["key"]
    algorithm = _sequence(core.ObjectIdentifier("1.2.156.10197.1.302.3"), core.Null())
    wrapped = core.OctetString(bytes.fromhex(GMSSL["user_key"]))
    pkcs8 = pem.armor("PRIVATE KEY", _sequence(core.Integer(0), algorithm, wrapped).dump())
    for text in (GMSSL["user_key"], pkcs8.decode()):
        assert VALUE_TYPES["g2_user_key"].parse(text) == user_key


@pytest.mark.parametrize(
    ("type_name", "holder", "cause"),
    [
        ("g1_user_key", "user_key", "holds a point that has 129 bytes"),
        ("g1_user_key", "master_public", "holds no user's private key"),
        ("g2_key", "master_public", "holds a point that has 65 bytes"),
        ("secret", "user_key", "is a user's key, not a master key"),
        ("secret", "encrypted_master_key", "is an encrypted key"),
        ("sm2_received", "master_public", "is a key of SM9, not of SM2"),
    ],
)
def test_one_sm9_key_does_not_pass_for_another(type_name, holder, cause):
    with pytest.raises(BadValueError, match=cause):
        VALUE_TYPES[type_name].parse(GMSSL[holder])


def test_the_key_file_of_the_service(case_file):
    master = bytes.fromhex(GMSSL["master_key"])
    armored = pem.armor("SM9 ENC MASTER KEY", master).decode()
    keys = {"Signing": "00" + "ab" * 32, "encryption": armored, "exchange": "01:02"}
    loaded = MasterKeys.load(case_file(keys)).by_purpose
    assert {purpose: held["master_key"] for purpose, held in loaded.items()} == {
        "signing": b"\xab" * 32,
        "encryption": core.load(master)[0].native.to_bytes(32),
        "exchange": (0x0102).to_bytes(32),
    }


def test_an_sm9_signature_as_one_value(load_cases):
    verify, sign = _example("sm9.verify"), _example("sm9.sign")
    h, s = (bytes.fromhex(sign["output"][part]) for part in "hs")
    others = {name: value for name, value in verify["input"].items() if name not in ("h", "s")}
    structure = _sequence(core.OctetString(h), _point(s)).dump()
    for signature in (structure, h + s, h + b"\4" + s, h + bytes([2 + s[-1] % 2]) + s[:32]):
        whole = {"signature": signature.hex()}
        joined = [verify | {"input": others | whole}, sign | {"output": whole}]
        assert load_cases(joined) == load_cases([verify, sign])


def test_an_sm9_ciphertext_in_der_states_its_cipher(read):
    c3, c2 = bytes(range(32)), bytes(range(16))

    def decrypt(en_type, **more):
        members = _point(sm9_curve.P1), core.OctetString(c3), core.OctetString(c2)
        ciphertext = _sequence(core.Integer(en_type), *members).dump().hex()
        return read("sm9.decrypt", key=sm9_curve.P2.hex(), id="", ciphertext=ciphertext, **more)

    assert decrypt(1).values["ciphertext"] == sm9_curve.P1 + c3 + c2
    for en_type, name in enumerate(["stream", "sm4"]):
        assert decrypt(en_type).values["cipher"] == VALUE_TYPES["cipher"].parse(name)
    assert "states the cipher 'sm4'" in decrypt(1, cipher="stream").fault
    assert "has the EnType 2" in decrypt(2).fault


def test_expected_outputs_are_read_like_inputs(load_cases):
    def expecting(point):
        return {"operation": "g1.mul_fixed", "input": {"scalar": "1"}, "output": {"point": point}}

    good, cut = load_cases(
        [expecting("02" + sm9_curve.P1[:32].hex()), expecting(sm9_curve.P1[1:].hex())]
    )
    assert good.expected == {"point": sm9_curve.P1.hex()}
    assert "'point' has 63 bytes" in cut.expected_fault


def test_damaged_der_is_read_or_refused_without_a_crash(load_cases):
    chance, entries = random.Random(1), []
    spelled = json.loads((DATA / "spellings.json").read_bytes())
    public = pem.unarmor(spelled[2]["input"]["public"].encode())[2].hex()
    for _ in range(300):
        for entry, field, digits in (
            (spelled[2], "public", public),
            (spelled[-1], "ciphertext", spelled[-1]["input"]["ciphertext"]),
            (spelled[-1], "key", GMSSL["user_key"]),
        ):
            data = bytearray.fromhex(digits)
            data[chance.randrange(28)] = chance.choice([0, 1, 3, 5, 6, 0x30, 0x80, 0xA0, 0xFF])
            entries.append(entry | {"input": entry["input"] | {field: data.hex()}})
    assert sum(case.unreadable for case in load_cases(entries)) > 300
