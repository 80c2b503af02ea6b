"""Snakemake, in a process group that ends when stdin does: no job outlives a killed run."""

import os
import signal
import threading
import time

_GRACE_SECONDS = 15  # To remove scratch folders, and to cancel a cluster's jobs.


def _end_with_stdin(line: int) -> None:
    os.read(line, 1)
    os.killpg(0, signal.SIGINT)
    time.sleep(_GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's `&` has it ignored.
    line = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_stdin, args=[line], daemon=True).start()
    from snakemake import cli  # Slow to import, so the watch starts first.

    cli.main()


if __name__ == "__main__":
    main()
