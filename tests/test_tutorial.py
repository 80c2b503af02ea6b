"""Follows the text of docs/guides/own-code.md in an empty folder, with the installed wheel."""

import json
import re
import shlex

from tests.support import ROOT, needs_sass_tools
from tests.wheel import call, outside_environment

_BLOCK = re.compile(r"^```(\w+)\n((?:.*\n)*?)```$", re.MULTILINE)


@needs_sass_tools
def test_the_tutorial_works_as_written(installed, tmp_path):
    blocks = _BLOCK.findall((ROOT / "docs/guides/own-code.md").read_text(encoding="utf-8"))
    lines = [line for kind, text in blocks if kind == "sh" for line in text.splitlines()]
    new, sass, compare, new_kernel, compare_kernel, reproduce = map(shlex.split, lines)
    quick, header = ["--json", "--seconds", "0.01"], tmp_path / "mine.hpp"

    def run(program, *arguments, status=0):
        command = [installed[0] / "bin" / program, *arguments]
        return call(*command, cwd=tmp_path, env=outside_environment(), status=status)

    run(*new)
    assert dict(blocks)["cpp"] in header.read_text()
    old, mine = json.loads(run(*sass, "--json").stdout)
    assert [row["field_operations"]["multiplies"] for row in (old, mine)] == [408, 400]
    assert mine["per_operation"]["multiplies"] < old["per_operation"]["multiplies"]

    product, multiple = json.loads(run(*compare, *quick, "--no-sass").stdout)
    assert product["speedup"] and multiple["speedup"]

    right = header.read_text()
    header.write_text(right.replace("-a1", "a1"))
    assert "B: it fails a known answer of fq2.mul (a = " in run(*compare[:-1], status=1).stderr
    header.write_text(right)

    run(*new_kernel)
    assert json.loads(run(*compare_kernel, *quick).stdout)[0]["speedup"]

    (tmp_path / "mine.yaml").write_text(dict(blocks)["yaml"])
    assert "| paper+fq2_mul=./mine.hpp |" in run(*reproduce).stdout
