"""Tests the adapters for SM4 and SM3."""

import pytest

from tests.baselines.support import admitted, reproduce

OPERATIONS = ["sm4.ecb", "sm4.ecb_decrypt", "sm4.ctr", "sm3.hash"]


@pytest.mark.parametrize(
    "library", ["openssl", pytest.param("gmssl", marks=pytest.mark.exhaustive)]
)
def test_a_library_gives_our_bytes_on_one_thread_and_on_two(library, study_file, tmp_path):
    assert list(admitted(library, "sm4.ecb")[2].methods) == OPERATIONS
    study = study_file(
        f"operations: [sm4.ctr, sm3.hash]\nvariants: best\nview: bandwidth\nlibraries: {library}\n"
        "threads: [1, 2]\nbatch: 1000\nrepetitions: 2\n"
    )
    shown, rows, _ = reproduce(study, tmp_path)
    assert len([row for row in rows if row["backend"] == library]) == 4
    assert "The baseline on our CPU back end is the variant best." in shown
