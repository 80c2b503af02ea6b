import pytest

from gapsbench.harness import catalog
from gapsbench.harness.reference.operations import evaluate
from tests.support import published_cases

VALID = [case for case in published_cases() if "status" not in case["output"]]


@pytest.mark.parametrize("case", VALID, ids=lambda case: f"{case['operation']}: {case['why']}")
def test_the_reference_gives_the_published_answers(case):
    names = catalog.operations()[case["operation"]].input
    fields = [bytes.fromhex(case["input"][name]) for name in names]
    assert [evaluate(case["operation"], fields).hex()] == list(case["output"].values())
