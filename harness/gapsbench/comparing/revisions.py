"""The class for a side of a comparison: a library, or a variant now or at a git revision."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gapsbench.catalog import catalog
from gapsbench.catalog.variant import Variant, split_revision
from gapsbench.catalog.whole_kernel import WholeKernel
from gapsbench.common import paths
from gapsbench.common.errors import InputError, JobError
from gapsbench.comparing import side_builds
from gapsbench.comparing.side_builds import BuiltSide, Reply, Request
from gapsbench.inputs import user_curves


def _git(*arguments: str, index: Path | None = None) -> str | None:
    """Runs git in the checkout. Returns its output, or None if it fails."""
    environment = os.environ | ({"GIT_INDEX_FILE": str(index)} if index else {})
    command = ["git", "-C", str(paths.CHECKOUT), *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    return None if result.returncode else result.stdout.strip()


def _commit(revision: str) -> str:
    """The hash of the commit that `revision` names, if that commit can build a side."""
    if not (paths.CHECKOUT and (paths.CHECKOUT / ".git").exists() and shutil.which("git")):
        raise InputError(f"@{revision} needs git, and a clone of gapsbench to run from.")
    commit = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    if not revision or not commit:
        hint = " Changes go before the @, as in best+inline=fq@HEAD~1." if "=" in revision else ""
        raise InputError(f"git knows no commit '{revision}'.{hint}")
    if _git("grep", "--quiet", "-F", side_builds.COMMAND, commit, "--", "harness") is None:
        raise InputError(
            f"the commit {commit[:10]} is too old to compare with: it lacks the command to build a "
            f"side. `git log -S{side_builds.COMMAND}` ends with the oldest commit that has it."
        )
    return commit


def _exported(commit: str) -> Path:
    """A folder in the cache with the commit's files. The index and the working tree stay intact."""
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
    return tree


@dataclass(frozen=True)
class Side:
    """A or B. Without a revision, the side is the working tree as it is."""

    variant: str
    revision: str | None = None
    commit: str | None = None

    @classmethod
    def parse(cls, text: str) -> "Side":
        """Reads VARIANT or VARIANT@REVISION. Only the revision can check a variant of its own."""
        variant, revision = split_revision(text.strip())
        if revision is None:
            is_library = variant.lower() in catalog.libraries()
            return cls(variant.lower() if is_library else str(Variant.parse(variant)))
        return cls(variant, revision, _commit(revision))

    def __str__(self) -> str:
        return f"{self.variant}@{self.revision}" if self.commit else self.variant

    @property
    def is_library(self) -> bool:
        return not self.commit and self.variant in catalog.libraries()

    @property
    def parsed(self) -> Variant | None:
        """The side's variant. None for a library, and for a revision, whose switches may differ."""
        return None if self.commit or self.is_library else Variant.parse(self.variant)

    @property
    def whole_kernel(self) -> WholeKernel | None:
        return variant.whole_kernel if (variant := self.parsed) else None

    @property
    def root(self) -> Path:
        return _exported(self.commit) if self.commit else paths.ROOT

    def build(self, operations: list[str], architecture: int | None, **options: bool) -> BuiltSide:
        """Builds the side, or has its revision build it. The arguments are those of a Request."""
        names = [user_curves.written_name(name) for name in operations]
        request = Request(
            variant=self.variant, operations=names, architecture=architecture, **options
        )
        if not self.commit:
            return side_builds.build_here(request)
        inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(self.root / "harness"), *inherited]),
            "GAPSBENCH_CACHE": str(paths.cache()),
        }
        command = [sys.executable, "-P", "-m", "gapsbench", side_builds.COMMAND]
        text = request.model_dump_json().encode()
        result = subprocess.run(command, input=text, env=environment, stdout=subprocess.PIPE)
        if result.returncode:
            raise JobError(f"the harness of {self} failed, as it says above.")
        reply = Reply.model_validate_json(result.stdout)
        if reply.built is None:
            error_type = InputError if reply.exit_status == InputError.exit_status else JobError
            raise error_type(f"{self}: {reply.error}")
        return reply.built
