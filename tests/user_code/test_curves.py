"""Tests a user's own curve: BLS12-377, from a file outside the checkout that has its parameters."""

import json
import subprocess
import sys

import pytest

from gapsbench.catalog import presets
from gapsbench.catalog.curves import Curve, curves
from gapsbench.common import paths
from gapsbench.common.errors import InputError
from gapsbench.inputs import user_operations
from gapsbench.reference.curve_checks import checked
from gapsbench.reference.pairing_curve import PairingCurve
from tests.support import BACKENDS, full_compiler, gapsbench

BLS12_377 = (paths.EXAMPLES / "bls12_377.yaml").read_text()
NOGAMI = "{family: bn, t: -0x4080000000000001, b: 2, u_squared: -1, xi_minus_u: 1, twist: d}"
INVALID = {"status": "invalid"}


@pytest.fixture(scope="module")
def curve():
    parameters = Curve(
        family="bls12", t=0x8508C00000000001, b=1, u_squared=-5, xi_minus_u=0, twist="d"
    )
    return PairingCurve(checked(parameters))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the curve in mine.yaml. Only another process may load that."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(BLS12_377)
    return tmp_path


def _succeeds(*arguments):
    result = gapsbench(*arguments)
    assert result.returncode == 0, result.stderr
    return result


def _points_of_small_order(curve):
    """Points of y^2 = x^3 + 1 of the orders 2, 3 and 6, and their sums with the generator."""
    q, size = curve.q, curve.number_bytes
    cube_root = next(r for g in range(2, 20) if (r := pow(g, (q - 1) // 3, q)) != 1)
    pairs = [(q - 1, 0), (q - cube_root, 0), (0, 1), (2, 3)]
    points = [x.to_bytes(size) + y.to_bytes(size) for x, y in pairs]
    points += [curve.add_points(point, curve.p1) for point in points]
    assert all(map(curve.is_on_curve, points))
    return points


@pytest.mark.parametrize("backend", BACKENDS)
def test_its_pairing_is_bilinear_and_refuses_points_outside_g1(curve, backend, folder):
    (folder / "mine.yaml").unlink()
    assert "--op ./mine.yaml:pairing" in _succeeds("new", "curve", "mine.yaml").stderr
    a, b, times = 2**200 + 12345, curve.n - 2**77, curve.multiply_point
    p, q = curve.p1, curve.p2
    pairs = [(p, q), (times(p, a), q), (p, times(q, b)), (times(p, a), times(q, b))]
    outside = _points_of_small_order(curve)
    entries = [
        {"operation": "./mine.yaml:pairing", "input": {"g1": g1.hex(), "g2": g2.hex()}}
        for g1, g2 in [*pairs, *((point, q) for point in outside)]
    ]
    (folder / "cases.json").write_text(json.dumps(entries))
    outputs = json.loads(_succeeds("compute", "cases.json", "--backend", backend).stdout)

    e, *powers = (bytes.fromhex(output["value"]) for output in outputs[: len(pairs)])
    assert int.from_bytes(e) > 1 and int.from_bytes(curve.power(e, curve.n)) == 1
    assert powers == [curve.power(e, exponent) for exponent in (a, b, a * b)]
    assert outputs[len(pairs) :] == [INVALID] * len(outside)


def test_its_header_serves_a_program_in_cpp(curve, folder):
    _succeeds("new", "./mine.yaml", "mine.hpp")
    source = f"""
        #include "mine.hpp"
        using namespace gapsbench;
        static_assert(BaseModulus<user::mine::Curve>::value == from_hex<12>("{curve.q:x}"));
    """
    command = [full_compiler().path, "-std=c++20", "-fsyntax-only", f"-I{paths.KERNELS}", "-I."]
    result = subprocess.run([*command, "-xc++", "-"], input=source, text=True, capture_output=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_a_preset_names_it_by_its_file(folder):
    script = """if True:
        from gapsbench.catalog import catalog, presets
        from gapsbench.inputs import user_curves
        user_curves.load("mine.yaml")
        rule = catalog.Rule.for_family("mine.g1", "cuda", {"warps": 12})
        presets.save("tuned", catalog.Preset(rules=[rule]))
        print(*(presets.settings("tuned", f, "cuda")["warps"] for f in ("mine.g1", "bn254.g1")))
    """
    environment = {"PYTHONPATH": ":".join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.split() == ["12", "8"]
    assert presets.load("tuned").rules[0].curves == ["./mine.yaml"]


@pytest.mark.parametrize(
    ("file", "text", "operation", "message"),
    [
        ("mine.yaml", BLS12_377, "./mine.yaml", "as in ./mine.yaml:pairing"),
        ("mine.yaml", BLS12_377, "mine.g1.mul", "by its file, as ./mine.yaml:g1.mul"),
        ("mine.yaml", BLS12_377, "./mine.yaml:sm9.sign", "unknown operation on a curve"),
        ("mine.yaml", BLS12_377, "./other.yaml:pairing", "other.yaml: No such file"),
        ("bn254.yaml", BLS12_377, "./bn254.yaml:pairing", "the name bn254 is already in use"),
        ("sm2.yaml", BLS12_377, "./sm2.yaml:pairing", "the name sm2 is already in use"),
        ("377.yaml", BLS12_377, "./377.yaml:pairing", "begins with a letter"),
        ("a.yaml", "", "./a.yaml:pairing", "a.yaml: this must be a mapping"),
        ("a.yaml", NOGAMI.replace("b: 2, ", ""), "./a.yaml:pairing", "the key `b:` is missing"),
        ("a.yaml", NOGAMI.replace("b: 2", "b: 2.5"), "./a.yaml:pairing", "line 1: b: '2.5' is not"),
        ("a.yaml", NOGAMI.replace("t: -", "t: "), "./a.yaml:pairing", "a.yaml: .* is not prime"),
    ],
    ids=lambda value: value[:25],
)
def test_a_wrong_file_or_name_is_refused(file, text, operation, message, folder):
    (folder / file).write_text(text)
    before = list(curves())
    with pytest.raises(InputError, match=message):
        user_operations.name_of(operation)
    assert list(curves()) == before


@pytest.mark.exhaustive
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("text", [BLS12_377, NOGAMI], ids=["bls12_377", "nogami"])
def test_a_study_measures_it(text, backend, folder):
    (folder / "mine.yaml").write_text(text)
    names = ["fq12.mul", "g1.mul", "g2.mul", "gt.exp", "pairing", "pairing_fixed"]
    operations = [f"./mine.yaml:{name}" for name in names]
    study = {"operations": operations, "variants": ["paper", "best", "hardened"], "batch": 16}
    (folder / "study.yaml").write_text(json.dumps(study))
    _succeeds("reproduce", "study.yaml", "--quick", "--backend", backend)
    (summary,) = folder.glob("results/**/summary.csv")
    assert all(f"mine.{name}," in summary.read_text() for name in names)
