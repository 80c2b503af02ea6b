"""What a job tells its run: lines on stderr, which its log holds too."""

import os
import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from gapsbench.common.progress import Steps

_LINE = re.compile(r"\[(doing|done|failed|ended) (\S+)\] (.*)")


class Voice:
    def __init__(self, logs: Path, job: str) -> None:
        self._job, self._log = job, logs / f"{job}.log"

    def doing(self, text: str) -> None:
        self._tell("doing", text)

    def done(self, text: str) -> None:
        self._tell("done", text)

    def failed(self, text: str) -> None:
        self._tell("failed", text)

    def ended(self) -> None:
        self._tell("ended", "ok")

    def log(self, text: str) -> None:
        """With the disk full, stderr still reaches the run."""
        with suppress(OSError), self._log.open("ab") as file:
            file.write(text.encode(errors="replace"))

    def _tell(self, kind: str, text: str) -> None:
        """In one write, so that the lines of parallel jobs do not mix."""
        lines = "".join(f"[{kind} {self._job}] {line}\n" for line in text.splitlines())
        self.log(lines)
        os.write(sys.stderr.fileno(), lines.encode(errors="replace"))


class Listener:
    def __init__(self, logs: Path, steps: Steps) -> None:
        self._logs, self._steps = logs, steps
        self._doing: dict[str, str] = {}  # By job, until it has ended well.
        self._failed: dict[str, list[str]] = {}
        self._heard = Counter[Path]()

    def hear(self, line: str) -> None:
        if not (news := _LINE.match(line)):
            return
        kind, job, text = news.groups()
        if kind == "doing":
            self._doing[job] = text
            self._steps.doing(text)
        elif kind == "done":
            self._steps.done(text)
        elif kind == "failed":
            self._failed.setdefault(job, []).append(text)
        else:
            self._doing.pop(job, None)

    def read_logs(self) -> None:
        """The stderr of a job on another host does not come here."""
        for log in sorted(self._logs.glob("*.log")):
            *whole, _ = log.read_text(encoding="utf-8", errors="replace").split("\n")
            for line in whole[self._heard[log] :]:
                self.hear(line)
            self._heard[log] = len(whole)

    def failures(self) -> list[str]:
        """Once no job runs any more."""
        killed = {job: [f"it was killed while {text}."] for job, text in self._doing.items()}
        return [
            "\n".join([f"job {job} failed: {first}", *rest, f"Job log: {self._logs / job}.log"])
            for job, (first, *rest) in (killed | self._failed).items()
        ]
