"""Stands in for Nsight Compute: starts the runner, and logs the launches that its options select.

Beside this script, `launches.json` lists the launches to report, and `error` may hold a failure.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent


def options():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--version", action="version", version="Version 1.0")
    parser.add_argument("--clock-control", choices=["none"], required=True)
    parser.add_argument("--csv", action="store_true", required=True)
    parser.add_argument("--page", choices=["raw"], required=True)
    parser.add_argument("--print-units", choices=["base"])
    parser.add_argument("--profile-from-start", choices=["on", "off"], default="on")
    parser.add_argument("--kernel-name", default="regex:")
    parser.add_argument("--metrics", required=True)
    parser.add_argument("--log-file", type=Path, required=True)
    parser.add_argument("program", nargs="+")
    return parser.parse_args()


def run(program):
    """Runs the runner, passes our stdin on to it, and returns all that was passed."""
    requests = b""
    with subprocess.Popen(program, stdin=subprocess.PIPE, bufsize=0) as runner:
        while some := sys.stdin.buffer.read1():
            requests += some
            runner.stdin.write(some)
    return requests


def write_log(chosen, was_asked):
    launches = json.loads((HERE / "launches.json").read_text())
    if chosen.profile_from_start == "off":
        launches = [launch for launch in launches if launch["timed"] and was_asked]
    if was_asked:
        launches.append({"name": "end_of_profile", "metrics": {}})
    metrics = chosen.metrics.split(",")
    with chosen.log_file.open("w") as log:
        table = csv.writer(log, quoting=csv.QUOTE_ALL, lineterminator="\n")
        table.writerows([["Kernel Name", *metrics], [""] * (1 + len(metrics))])
        for launch in launches:
            if re.search(chosen.kernel_name.removeprefix("regex:"), launch["name"]):
                table.writerow([launch["name"], *(launch["metrics"].get(m, 1) for m in metrics)])


if __name__ == "__main__":
    chosen = options()
    with (HERE / "calls").open("a") as calls:
        print(*(Path(word).name for word in chosen.program), file=calls)
    (Path.home() / "Documents").mkdir(exist_ok=True)  # As ncu does.
    requests = run(chosen.program)
    if error := (HERE / "error").read_text():
        chosen.log_file.write_text(error)
        sys.exit(1)
    write_log(chosen, was_asked=re.search(rb"profile \d+\nrun ", requests))
