"""Checks OpenSSL's SM2 and ECDSA against our kernels, and ours against OpenSSL's."""

import pytest

from gapsbench.inputs.record_layout import kernel_layout
from gapsbench.runner.client import Session
from tests.baselines.support import admitted, reproduce
from tests.kernel_outputs import kernel_outputs
from tests.known_answers import family_cases
from tests.scheme_cases import flipped
from tests.signature_cases import signature_cases
from tests.support import BACKENDS, quick_variant, target

SCHEMES = ["sm2", "ecdsa_sm2", "ecdsa_p256"]


def _by_openssl(cases):
    name = cases[0].operation
    runner, unit, report = admitted("openssl", name)
    if name not in report.methods:
        pytest.skip("this OpenSSL was built without SM2")
    layout = kernel_layout(name)
    with Session(runner, [unit]) as session:
        kernel = session.open(unit, layout, layout.pack_base(cases[0].values))
        records = kernel.compute([layout.input.pack(case.values) for case in cases])
    types = layout.output.types.items()
    return [{f: kind.show(layout.output.unpack(r)[f]) for f, kind in types} for r in records]


def _suits_openssl(entry):
    """OpenSSL takes an identity of at most 8,190 bytes."""
    return len(entry["input"].get("id", "")) < 2 * 8191


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("variant", ["best", "gecc", "guess"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_each_verifies_the_others_signatures(scheme, variant, backend, load_cases):
    def run(engine, action, inputs):
        fields = kernel_layout(f"{scheme}.{action}").input.types.keys() - {"nonce"}
        own = ({f: value for f, value in given.items() if f in fields} for given in inputs)
        return engine(load_cases([{"operation": f"{scheme}.{action}", "input": i} for i in own]))

    def ours(cases):
        return kernel_outputs(cases, quick_variant(variant, backend), target(backend))

    requests = [e["input"] for e in signature_cases(f"{scheme}.sign") if _suits_openssl(e)]
    multiply = f"{scheme.removeprefix('ecdsa_')}.mul_fixed"
    keys = load_cases([{"operation": multiply, "input": {"scalar": r["key"]}} for r in requests])
    requests = [
        r | {"public": p["point"]} for r, p in zip(requests, _by_openssl(keys), strict=True)
    ]
    for signer, verifier in ((ours, _by_openssl), (_by_openssl, ours)):
        signed = list(map(dict.__or__, requests, run(signer, "sign", requests)))
        altered = [fields | {"s": flipped(fields["s"])} for fields in signed]
        validity = [output["valid"] for output in run(verifier, "verify", signed + altered)]
        assert validity == [True] * len(signed) + [False] * len(altered)


@pytest.mark.parametrize("name", [*(f"{s}.verify" for s in SCHEMES), "sm2.mul", "p256.mul"])
def test_openssl_agrees_with_the_reference_on_the_rare_cases(name, load_cases):
    cases = family_cases("ec_mul" if name.endswith("mul") else "ec_verify")
    entries = [case for case in cases if case["operation"] == name and _suits_openssl(case)]
    assert _by_openssl(load_cases(entries)) == [entry["output"] for entry in entries]


@pytest.mark.exhaustive
def test_signers_with_different_nonces_are_measured_side_by_side(study_file, tmp_path):
    admitted("openssl", "ecdsa_p256.sign")
    study = study_file(
        "operations: [ecdsa_p256.sign, ecdsa_p256.verify]\nvariants: [best, guess]\nbatch: [1, 9]\n"
        "workloads: [default, prepared_nonces]\nlibraries: openssl\nrepetitions: 2\n"
    )
    shown, rows, _ = reproduce(study, tmp_path)
    signing = {(r["variant"], r["workload"]) for r in rows if r["operation"].endswith("sign")}
    ours = {(v, w) for v in ("best", "guess") for w in ("default", "prepared_nonces")}
    assert signing == {*ours, ("native", "default")}
    assert "was not measured for ecdsa_p256.sign (prepared_nonces)" in shown
