"""Follows docs/tutorial.md, by reading the steps from its text."""

import json
import re
import shlex

from tests.support import ROOT, needs_sass_tools

_BLOCK = re.compile(r"^(?:Create|In) `(.+)`:$|^```(\w+)\n((?:.*\n)*?)```$", re.MULTILINE)


def _follow_edits(root):
    """Makes the tutorial's edits. Returns its new files, its added lines' count, its commands."""
    created, lines, commands, file = [], 0, [], None
    for name, kind, text in _BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text()):
        if name:
            file = root / name
        elif kind == "cpp":
            assert not file.exists()
            file.write_text(text)
            created.append(file)
        elif kind == "diff":
            rows = text.splitlines(keepends=True)
            old, new = ("".join(row[1:] for row in rows if row[0] != mark) for mark in "+-")
            assert file.read_text().count(old) == 1, old
            file.write_text(file.read_text().replace(old, new))
            lines += sum(row[0] == "+" for row in rows)
        elif kind == "sh":
            commands += [shlex.split(line.removeprefix("./run ")) for line in text.splitlines()]
    return created, lines, commands


@needs_sass_tools
def test_the_tutorial_works_as_written(checkout):
    (header,), lines, (sass, compare, _) = _follow_edits(checkout.root)
    assert lines <= 10

    result = checkout.run(*sass, "--json")
    assert result.returncode == 0, result.stderr
    old, new = json.loads(result.stdout)
    assert [row["field_operations"]["multiplies"] for row in (old, new)] == [408, 400]
    assert new["per_operation"]["multiplies"] < old["per_operation"]["multiplies"]

    result = checkout.run(*compare, "--json", "--seconds", "0.01")
    assert result.returncode == 0, result.stderr
    tower, _ = json.loads(result.stdout)
    assert tower["sass"]["b"]["instructions"] == new["instructions"]
    assert tower["same_code"] is False

    header.write_text(header.read_text().replace("-a1", "a1"))
    result = checkout.run(*compare[:-1], "--no-sass")
    assert result.returncode == 1
    assert "B: it fails a known answer of fq2.mul (a = " in result.stderr
