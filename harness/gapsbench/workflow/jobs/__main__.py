"""Runs one job of the workflow: `python -m gapsbench.workflow.jobs RULE [NAME]`."""

import sys
import traceback
from importlib import import_module

from gapsbench.common.errors import GapsbenchError, explain
from gapsbench.workflow import job_log
from gapsbench.workflow.plan import Plan


def main(rule: str, *name: str) -> int:
    try:
        import_module(f"gapsbench.workflow.jobs.{rule}").run(Plan.of_this_run(), *name)
    except KeyboardInterrupt:
        return 130
    except (GapsbenchError, OSError) as error:
        job_log.error(explain(error))
        return 1
    except Exception as error:
        traceback.print_exc()
        job_log.error(f"unexpected {error!r}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
