"""Tests an operation that a user declares in a Python file, and the functions for notebooks."""

import hashlib

import pytest

import gapsbench
from gapsbench.catalog import catalog
from gapsbench.common.errors import InputError
from gapsbench.inputs import user_operations
from tests import support
from tests.support import BACKENDS
from tests.user_code.support import SUFFIXES, judged


@pytest.fixture(autouse=True)
def _own_folder_and_catalog(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    while user_operations.LOADED:
        del catalog.operations()[user_operations.LOADED.popitem()[0]]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_new_operation_is_measured_and_judged_from_a_notebook(backend, tmp_path):
    assert support.gapsbench("new", "operation", "horner.py", cwd=tmp_path).returncode == 0
    assert support.gapsbench("new", "operation", "horner.py", cwd=tmp_path).returncode == 2
    kernel = tmp_path / f"horner{SUFFIXES[backend]}"
    study = {"operations": "horner.py", "variants": kernel.name, "batch": range(1, 200, 100)}
    cells = gapsbench.measure(study | {"repetitions": 2, "energy": True}, backend=backend)
    assert list(cells.columns) == list(gapsbench.load().columns)
    assert (cells.operation.tolist(), cells.batch.tolist()) == (["horner"] * 2, [1, 101])
    assert hashlib.sha256(kernel.read_bytes()).hexdigest() in cells.user_files[0]
    assert cells.joules_per_op.isna().all()  # So small a batch leaves a card idle.
    assert "has no energy at 2 of its sizes" in next(tmp_path.glob("*/*/notebook.md")).read_text()

    wrong = kernel.with_stem("wrong")
    wrong.write_text(
        kernel.read_text().replace("return value;", "return value ^ (in.x % 500 == 2);")
    )
    verdicts = gapsbench.compare(kernel, wrong, op="horner.py", batch=4096, seconds=0.01)
    assert verdicts[["verdict", "cause"]].values.tolist() == [["wrong", "wrong output"]]
    with pytest.raises(ValueError, match="best has no kernel for your horner"):
        gapsbench.compare("best", kernel, op="horner.py")


def test_an_operation_may_take_our_types_and_gets_a_file_to_fill_in(tmp_path):
    (tmp_path / "x_of.py").write_text(
        'inputs = {"point": "g1", "salt": 8}\noutputs = {"x": "fq"}\n'
        'def reference(point, salt):\n    return {"x": point[:32]}\n'
    )
    assert support.gapsbench("new", "x_of.py", "x_of.cpp", cwd=tmp_path).returncode == 0
    filled = "Output out; for (int i = 0; i < 32; ++i) out.x[i] = in.point[i]; return out;"
    kernel = tmp_path / "x_of.cpp"
    kernel.write_text(kernel.read_text().replace("return {};", filled))
    (outcome,), _ = judged(kernel, kernel, "x_of.py", batch="8")
    assert outcome.rates, outcome.fault


_FIELDS = 'inputs = {"a": 4}\noutputs = {"b": 4}\n'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("pairing", _FIELDS, "already an operation pairing"),
        ("my op", _FIELDS, "a name of letters"),
        ("op", "import absent", "op.py, line 1: ModuleNotFoundError"),
        ("op", "def (", "SyntaxError.*line 1"),
        ("op", 'inputs = {"a": "fqq"}', "Did you mean 'fq"),
        ("op", 'inputs = {"a": 0}', "1 to 65,536 bytes"),
        ("op", _FIELDS, r"must define reference\(a\)"),
        ("op", f"{_FIELDS}reference = id; edgecases = []", "Did you mean edge_cases"),
        ("op", f"{_FIELDS}def reference(a): return a", "a dict with 'b' as 4 bytes"),
        ("op", f"{_FIELDS}def reference(a): return 1 / 0", "line 3: ZeroDivisionError"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_cause(name, text, message, tmp_path):
    (tmp_path / f"{name}.py").write_text(text)
    with pytest.raises(InputError, match=message):
        user_operations.SCHEMES[user_operations.name_of(f"{name}.py")](a=bytes(4))
