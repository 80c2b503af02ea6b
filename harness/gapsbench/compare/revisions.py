"""A side of a comparison: a variant, in the working tree or at a git revision."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gapsbench.catalog.variant import Variant
from gapsbench.common import paths
from gapsbench.common.errors import InputError, JobError
from gapsbench.compare import side_builds


@dataclass(frozen=True)
class BuiltSide:
    runner: Path | None
    units: dict[str, Path]
    helpers: dict[str, Path]


def _git(*arguments: str, index: Path | None = None) -> str | None:
    """Its output, or None if it fails."""
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    command = ["git", "-C", str(paths.CHECKOUT), *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    return None if result.returncode else result.stdout.strip()


def _commit(revision: str) -> str:
    if not (paths.CHECKOUT and (paths.CHECKOUT / ".git").exists() and shutil.which("git")):
        raise InputError(f"@{revision} needs git, and a clone of gapsbench to run from.")
    commit = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if not revision or not commit:
        hint = " Changes go before the @, as in best+inline=fq@HEAD~1." * ("=" in revision)
        raise InputError(f"git knows no commit '{revision}'.{hint}")
    return commit


def _exported(commit: str) -> Path:
    """The commit's files in the cache. The user's index and working tree are not touched."""
    tree = paths.cache() / "revisions" / commit
    if not tree.exists():
        tree.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=tree.parent) as scratch:
            index, files = Path(scratch, "index"), Path(scratch, "files")
            for step in (["read-tree", commit], ["checkout-index", "--all", f"--prefix={files}/"]):
                if _git(*step, index=index) is None:
                    raise JobError(f"git could not write out the commit {commit}.")
            with suppress(OSError):  # The other side, or another run, was first.
                files.rename(tree)
    if not (tree / "harness" / "gapsbench").exists():
        raise InputError(f"the commit {commit[:10]} is too old: it cannot build a comparison.")
    return tree


@dataclass(frozen=True)
class Side:
    variant: str
    revision: str | None = None
    commit: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Side":
        """A revision has its own switches, so its variant is read when it is built."""
        variant, at, revision = text.strip().partition("@")
        if not at:
            return cls(str(Variant.parse(variant)))
        return cls(variant, revision, _commit(revision))

    def __str__(self) -> str:
        return f"{self.variant}@{self.revision}" if self.commit else self.variant

    @property
    def root(self) -> Path:
        return _exported(self.commit) if self.commit else paths.ROOT

    def build(
        self, operations: list[str], architecture: int | None, helpers: bool, runner: bool = True
    ) -> BuiltSide:
        if self.commit:
            request = {"variant": self.variant, "operations": operations, "helpers": helpers}
            found = self._build_there(request | {"architecture": architecture, "runner": runner})
        else:
            found = side_builds.products(self.variant, operations, architecture, helpers, runner)
        made = {key: {k: Path(v) for k, v in group.items()} for key, group in found.items()}
        return BuiltSide(made["runner"].get("runner"), made["units"], made["helpers"])

    def _build_there(self, request: dict[str, object]) -> dict[str, dict[str, str]]:
        inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        environment = {
            "PYTHONPATH": os.pathsep.join([str(self.root / "harness"), *inherited]),
            "GAPSBENCH_CACHE": str(paths.cache()),
        }
        command = [sys.executable, "-P", side_builds.__file__, json.dumps(request)]
        result = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE)
        if result.returncode:
            raise JobError(f"the harness of {self} failed, as it says above.")
        answer = json.loads(result.stdout)
        if "error" in answer:
            kind = InputError if answer["status"] == InputError.exit_status else JobError
            raise kind(f"{self}: {answer['error']}")
        return dict(answer)
