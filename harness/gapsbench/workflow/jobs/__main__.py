"""Runs one job of the workflow: `python -m gapsbench.workflow.jobs RULE [NAME]`."""

import gc
import sys
import traceback
from importlib import import_module

from gapsbench.common.errors import GapsbenchError, explain
from gapsbench.workflow import job_log


def main(rule: str, *name: str) -> int:
    gc.disable()  # A run has hundreds of jobs, and collecting takes a quarter of their start-up.
    from gapsbench.workflow.plan import Plan

    try:
        job, plan = import_module(f"gapsbench.workflow.jobs.{rule}"), Plan.of_this_run()
        gc.freeze()
        gc.enable()
        job.run(plan, *name)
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
