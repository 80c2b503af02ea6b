"""The lines that a job prints into its log, and that `reproduce` reads back to show progress."""

from pathlib import Path

_STARTED, _FINISHED, _ERROR = "started: ", "finished: ", "error: "


def started(step: str) -> None:
    print(_STARTED + step, flush=True)


def finished(outcome: str) -> None:
    print(_FINISHED + " ".join(outcome.splitlines()), flush=True)


def error(cause: str) -> None:
    print(_ERROR + cause, flush=True)


def outcomes(log: Path) -> list[str]:
    return _after(_FINISHED, _text(log))


def cause_of_failure(log: Path) -> str:
    text = _text(log)
    if cause := f"\n{text}".partition(f"\n{_ERROR}")[2]:
        return cause.rstrip()
    steps = _after(_STARTED, text)
    return f"it was killed while {steps[-1]}." if steps else "it did not start."


def _text(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""


def _after(prefix: str, text: str) -> list[str]:
    return [line.removeprefix(prefix) for line in text.splitlines() if line.startswith(prefix)]
