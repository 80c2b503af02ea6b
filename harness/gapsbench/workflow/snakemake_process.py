"""Snakemake as `reproduce` starts it: it reports its events on stdout, and ends when stdin does."""

import json
import logging
import os
import signal
import sys
import threading
import time

from snakemake import cli
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

_GRACE_SECONDS = 15  # The time to remove scratch folders, and to cancel a cluster's jobs.
_EVENT_FIELDS = ("event", "stats", "jobid", "job_id", "rule_name", "wildcards", "log")


class LogHandler(LogHandlerBase):
    """A logger plugin that writes each record as a line of JSON. Snakemake finds it by its name."""

    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True

    def __post_init__(self) -> None:
        self._events = os.fdopen(os.dup(sys.stdout.fileno()), "w")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def emit(self, record: logging.LogRecord) -> None:
        fields = {name: getattr(record, name) for name in _EVENT_FIELDS if hasattr(record, name)}
        fields |= {"level": record.levelname, "message": record.getMessage()}
        print(json.dumps(fields, default=str), file=self._events, flush=True)


def _end_with_parent(pipe: int) -> None:
    """Ends this process group once the parent's end of the pipe closes, however the parent died."""
    os.read(pipe, 1)
    os.killpg(0, signal.SIGINT)
    time.sleep(_GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's `&` has it ignored.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_parent, args=[pipe], daemon=True).start()
    LoggerPluginRegistry().register_plugin("snakemake_logger_plugin_events", sys.modules[__name__])
    cli.main([*sys.argv[1:], "--logger", "events"])


if __name__ == "__main__":
    main()
