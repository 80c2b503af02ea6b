"""Tests `compute`: its check of expected outputs, and how it treats bad values and files."""

import json
import random
import shlex
import sys

import pytest

from gapsbench.catalog.variant import Variant
from gapsbench.checks.compute import agrees, compute
from gapsbench.common.errors import InputError
from gapsbench.inputs import cases
from gapsbench.reference.sm9_curve import P1, P2, N, Q
from tests.known_answers import published_cases
from tests.scheme_cases import ENC_MASTER, answer
from tests.support import DATA, gapsbench, target

GENERATOR = P1.hex()


def _mul(point=GENERATOR, scalar="01", **more):
    return {"operation": "g1.mul", "input": {"point": point, "scalar": scalar}} | more


def test_check_passes_the_edge_cases():
    result = gapsbench("compute", DATA / "edge_cases.json", "--check", "--backend", "cpu")
    assert result.returncode == 0, result.stderr
    expected = [case["output"] for case in json.loads((DATA / "edge_cases.json").read_text())]
    assert json.loads(result.stdout) == expected
    assert "outside G2) is invalid: 'point' is not in G2" in result.stderr


def test_check_names_the_case_that_differs(case_file):
    right = {"point": P1.hex()}
    file = case_file([_mul(output=right), _mul(scalar="02", output=right, why="planted")])
    result = gapsbench("compute", file, "--check", "--backend", "cpu")
    assert result.returncode == 1
    assert "1 of 2 outputs differ:\n  case 2 (g1.mul, planted)" in result.stderr
    assert len(json.loads(result.stdout)) == 2


def test_the_launcher_starts_the_process_that_computes(case_file, tmp_path):
    launcher = shlex.join(["sh", "-c", 'echo "$1" >> "$0" && exec "$@"', str(tmp_path / "log")])
    arguments = case_file([_mul()]), "--backend", "cpu", "--variant", "best"
    result = gapsbench("compute", *arguments, env={"GAPSBENCH_LAUNCHER": launcher})
    assert json.loads(result.stdout) == [{"point": GENERATOR}]
    assert (tmp_path / "log").read_text() == f"{sys.executable}\n"


def test_check_refuses_a_file_without_cases(case_file):
    result = gapsbench("compute", case_file([]), "--check", "--backend", "cpu")
    assert result.returncode == 2
    assert "has no cases" in result.stderr


def test_bad_values_mark_their_case_and_the_rest_go_on(load_cases):
    two = "00" * 383 + "02"
    bad = [
        _mul(point="05" + P1.hex()),
        _mul(point="zz" * 64),
        _mul(point=P1.hex()[:64] + "00" * 32),
        _mul(scalar=f"{N:x}"),
        _mul(scalar=""),
        {"operation": "fq.mul", "input": {"a": f"{Q:x}", "b": "1"}},
        {"operation": "gt.exp", "input": {"base": two, "scalar": "1"}},
        {"operation": "gt.exp", "input": {"base": "00" * 384, "scalar": "1"}},
        {"operation": "g1.mul_fixed", "input": {"point": "01" * 64, "scalar": "1"}},
        {"operation": "pairing", "input": {"g1": P1.hex(), "g2": P2[::-1].hex()}},
        {"operation": "final_exp", "input": {"value": "00" * 384}},
    ]
    loaded = load_cases([_mul(), *bad, _mul()])
    good = [{"point": P1.hex()}]
    assert (
        compute(loaded, Variant("best"), target("cpu")) == good + [cases.INVALID] * len(bad) + good
    )
    assert all(case.fault for case in loaded[1:-1])


def test_a_schemes_bad_values_name_their_cause(load_cases):
    good = {case["operation"]: case for case in published_cases() if "annex" in case["why"]}
    changes = [
        ("sm9.sign", {"key": "00" * 64}, "'key' is the point at infinity"),
        ("sm9.sign", {"nonce": ""}, "'nonce' has 0 bytes, not 32"),
        ("sm9.sign", {"message": "Alice"}, "'message' is not hex: it has the character 'l'"),
        ("sm9.enc_keygen", {"master_key": "00"}, "'master_key' is zero"),
        ("sm9.enc_keygen", {"id": "ab" * 65537}, "the limit is 65,536"),
        ("sm9.encap", {"key_bytes": 0}, "'key_bytes' is not between 1 and 16,777,216"),
        ("sm9.decap", {"key": P2[::-1].hex()}, "'key' holds a number that is not below q"),
        ("sm9.decrypt", {"id": "00"}, "the ciphertext's tag does not match"),
        ("sm9.verify", {"master_public": "00" * 128}, "'master_public' is the point at infinity"),
    ]
    loaded = load_cases([good[op] | {"input": good[op]["input"] | new} for op, new, _ in changes])
    outputs = compute(loaded, Variant("best"), target("cpu"))
    assert outputs == [cases.INVALID] * (len(changes) - 1) + [{"valid": False}]
    for case, (_, _, cause) in zip(loaded, changes, strict=True):
        assert cause in case.fault


def test_the_longest_identity_and_message(load_cases):
    to = answer("sm9.enc_setup", {"master_key": ENC_MASTER})
    user, message = {"id": "61" * 2**16}, random.Random(1).randbytes(2**24).hex()

    def run(operation, **fields):
        loaded = load_cases([{"operation": operation, "input": user | fields}])
        return compute(loaded, Variant("best"), target("cpu"))[0]

    key = run("sm9.enc_keygen", master_key=ENC_MASTER)
    sealed = run("sm9.encrypt", master_public=to["master_public"], message=message, cipher="sm4")
    assert run("sm9.decrypt", cipher="sm4", **key, **sealed) == {"message": message}


def test_a_miller_value_is_compared_after_the_final_exponentiation(load_cases):
    def value(constant, linear):  # constant + linear w
        return {"value": "00" * 224 + f"{linear:064x}" + "00" * 96 + f"{constant:064x}"}

    inputs = {"g1": P1.hex(), "g2": P2.hex()}
    (case,) = load_cases([{"operation": "miller", "input": inputs, "output": value(1, 2)}])
    assert agrees(case, value(3, 6))
    assert not agrees(case, value(1, 3))


@pytest.mark.parametrize("length", [32.0, "32", " 32 ", "0x20"])
def test_a_length_may_be_a_whole_float_or_in_quotes(load_cases, length):
    case = next(case for case in published_cases() if case["operation"] == "sm9.decap")
    changed = case | {"input": case["input"] | {"key_bytes": length}}
    assert load_cases([changed]) == load_cases([case])


def test_files_as_people_save_them(tmp_path, load_cases):
    spaced = " ".join(P1.hex().upper()[i : i + 8] for i in range(0, 128, 8))
    typed = [{"Operation": "G1.MUL", "Input": {"Scalar": "0X1", "POINT": f"0x{spaced}"}}]
    path = tmp_path / "用例 1.json"
    path.write_bytes(json.dumps(typed, indent=1).replace("\n", "\r\n").encode("utf-16"))
    assert cases.load(path) == load_cases([_mul()])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[\n{,}]", "line 2: not JSON"),
        ('[{"operation": "g1.mull", "input": {}}]', "case 1: unknown operation 'g1.mull'. Did you"),
        ('[{"operation": "fq.sqr", "input": {}}]', "the input 'a' is missing"),
        ('[{"operation": "fq.sqr", "inputs": {}}]', "Did you mean 'input'?"),
        ('[{"operation": "fq.sqr", "input": {"a": 10}}]', "hex digits in quotes"),
        (
            '[{"operation": "fq.sqr", "input": {"a": "1", \n"A": "2"}}]',
            "the key 'a' is given twice",
        ),
        ('[{"operation": "fq.sqr", "input": {"a": "1", "\\u0061": "2"}}]', "given twice"),
        ('[{"why": "a \\" [ {",\n"key_bytes": 0100}]', "line 2: '0100' may be octal or decimal"),
        ("[" * 17 + "]" * 17, "nested too deeply: the limit is 16 levels"),
        pytest.param("[" * 10**6, "nested too deeply", id="a million levels"),
        pytest.param("[" + "1" * 5000 + "]", "cases.json: Exceeds the limit", id="a long number"),
        ('["\udcff"]', "is not valid Unicode"),
        ("[3]", "expected an object"),
        (
            '{"operation": "sm2.verify", "input": {"signature": "", "r": ""}}',
            "give the input 'signature' or 'r', not both",
        ),
        (
            '{"operation": "sm2.verify", "input": {"digest": "", "id": ""}}',
            "give the input 'digest' or 'id', not both",
        ),
        (
            '[{"operation": "sm9.decap", "input": '
            '{"key": "", "id": "", "ciphertext": "", "key_bytes": 2.5}}]',
            "the input 'key_bytes' must be a whole number",
        ),
        (
            '[{"operation": "sm9.decrypt", "input": '
            '{"key": "", "id": "", "ciphertext": "", "cipher": "sm4_ecb"}}]',
            "the input 'cipher' has an unknown value 'sm4_ecb'. Did you mean 'sm4'?",
        ),
    ],
)
def test_a_malformed_file_is_refused(tmp_path, text, message):
    (tmp_path / "cases.json").write_text(text, errors="surrogateescape")
    with pytest.raises(InputError) as error:
        cases.load(tmp_path / "cases.json")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("name", "given", "fault"),
    [
        ("sm4.ecb", {"data": "00" * 17}, "'data' has 17 bytes, which is not whole blocks of 16"),
        ("sm4.ecb_decrypt", {"data": "00"}, "'data' has 1 bytes, which is not whole blocks of 16"),
        ("sm4.ecb", {"key": "00" * 15, "data": ""}, "'key' has 15 bytes, not 16"),
        ("sm4.ctr", {"counter": "01", "data": "00"}, "'counter' has 1 bytes, not 16"),
    ],
)
def test_a_wrong_length_for_sm4_is_refused(name, given, fault, load_cases):
    (case,) = load_cases([{"operation": name, "input": {"key": "00" * 16} | given}])
    assert compute([case], Variant("best"), target("cpu")) == [{"status": "invalid"}]
    assert case.fault == fault
