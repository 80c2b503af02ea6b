"""Builds the adapter of a baseline library, and admits each operation that answers rightly."""

import hashlib
import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from gapsbench.build import libraries, sources
from gapsbench.build.build import Build
from gapsbench.catalog import catalog
from gapsbench.checks import known_answers, pairing_powers
from gapsbench.common import paths
from gapsbench.common.errors import JobError
from gapsbench.common.files import write_atomically
from gapsbench.host.toolchain import Target
from gapsbench.runner.client import Session


class AdapterReport(BaseModel):
    """Why an adapter failed, or else what it says of itself (baselines/common/registry.hpp)."""

    failure: str | None = None
    version: str = ""  # With the mark of the library's build, as in "3.2.0, portable".
    notes: list[str] = []
    one_thread: str | None = None  # Why the library cannot use several threads.
    pairing_power: str | None = None  # The power of the exact pairing that the library gives.
    methods: dict[str, str] = {}  # `native` or `composed`, by operation.
    wrong_answers: dict[str, str] = {}  # The known answer that an operation has failed, if any.

    @classmethod
    def of(cls, lines: list[tuple[str, str]]) -> "AdapterReport":
        return cls(
            version=dict(lines)["version"],
            notes=[text for key, text in lines if key == "note"],
            one_thread=dict(lines).get("one_thread"),
            pairing_power=dict(lines).get("pairing_power"),
            methods={text: key for key, text in lines if key in ("native", "composed")},
        )

    def power_in(self, operation: str) -> str | None:
        """The power of the exact value that the library gives for this operation, if any."""
        return self.pairing_power if pairing_powers.undoing_operation(operation) else None

    def obstacle(self, kernel: str, threads: int) -> str | None:
        """Why the adapter cannot time this kernel on so many threads, or None if it can."""
        if self.failure or kernel not in self.methods:
            return self.failure or "its adapter does not have this operation or workload"
        if kernel in self.wrong_answers:
            return self.wrong_answers[kernel]
        return self.one_thread if threads > 1 else None


class Adapter(BaseModel):
    """A unit that wraps a library. `source` tells the user which copy of the library that is."""

    source: str
    build: Build

    def report(self) -> AdapterReport | None:
        """The report that `examine` has stored, if any."""
        with suppress(OSError, ValidationError):
            return AdapterReport.model_validate_json(self.report_path.read_bytes())
        return None

    def is_admitted(self) -> bool:
        """False after a failure, so that each run tries again: the cause may have been mended."""
        report = self.report()
        return bool(report and not report.failure and self.build.path.exists())

    def examine(self, runner: Path) -> AdapterReport:
        """Builds the adapter, checks its known answers, and stores the report."""
        try:
            self.build.run()
            # The adapter reads its library's path from here: see baselines/common/symbols.hpp.
            path = os.fsencode(self.build.definitions["LIBRARY_FILE"])
            write_atomically(self.build.path.with_name("library_path"), path)
            with Session(runner, [self.build.path]) as session:
                report = AdapterReport.of(session.about(self.build.path))
                report.wrong_answers = known_answers.wrong_answers(
                    session, self.build.path, list(report.methods)
                )
        except JobError as error:
            cause = " ".join(str(error).removeprefix("the runner failed: ").split())
            report = AdapterReport(failure=cause.rstrip("."))
        write_atomically(self.report_path, report.model_dump_json())
        return report

    @property
    def report_path(self) -> Path:
        return self.build.path.with_name(f"report-{sources.file_hash(paths.STANDARD_CASES)}.json")


@cache
def _adapter(name: str, source: str) -> Adapter:
    copy = libraries.locate(name)
    try:
        content = copy.file.read_bytes()
    except OSError as error:
        raise libraries.UnavailableError(f"{copy.file}: {error.strerror}") from error
    definitions = {
        "ADAPTER": source,
        "LIBRARY_FILE": str(copy.file),
        "LIBRARY_DIGEST": hashlib.sha256(content).hexdigest(),
        "LIBRARY_HEADERS": str(copy.headers or ""),
    }
    build = Build(
        label=f"the adapter {source}",
        stem=source.replace("/", "-"),
        project=paths.BASELINES,
        product="unit.so",
        target=Target.cpu(),
        definitions=definitions,
    )
    assertions = ", with assertions on" if b"__assert_fail\0" in content else ""
    return Adapter(source=copy.source + assertions, build=build)


def adapter(name: str, operation: str) -> Adapter:
    """The library's adapter for an operation. Raises UnavailableError without the library."""
    return _adapter(name, catalog.libraries()[name].adapter_of(catalog.operations()[operation]))
