"""Has the kernels answer loaded cases in a runner process, with no validation in front of them.

The runner can load a unit that was built with ASan, and can be started by compute-sanitizer.
"""

from collections import defaultdict

from gapsbench.build import build
from gapsbench.inputs.record_layout import OK, is_refusal, kernel_layout
from gapsbench.runner import untimed_requests
from gapsbench.runner.client import Session

REFUSED = {"status": "invalid"}


def _shown(values, layout):
    if is_refusal(values.get("status", OK)):
        return REFUSED
    assert values.get("status", OK) == OK, "the kernel gave no answer"
    return {field: kind.show(values[field]) for field, kind in layout.output.types.items()}


def kernel_outputs(cases, variant, target, fixed_key=False):
    """One output for each case, as a case file writes it."""
    by_operation = defaultdict(list)
    for case in cases:
        assert not case.fault, f"{case.label}: {case.fault}"
        by_operation[case.operation].append(case)
    runner = build.runner(target)
    units = {name: build.unit(name, variant, target) for name in by_operation}
    build.run_all([runner, *units.values()])

    outputs = {}
    with Session(runner.path, [unit.path for unit in units.values()]) as session:
        for name, batch in by_operation.items():
            layout, requests = kernel_layout(name, fixed_key), [case.values for case in batch]
            answers = untimed_requests.answers(session, units[name].path, layout, requests)
            for case, values in zip(batch, answers, strict=True):
                outputs[case.number] = _shown(values, layout)
    return [outputs[case.number] for case in cases]
