"""The job that describes the cluster's node on which it runs."""

from gapsbench.common.files import write_atomically
from gapsbench.workflow import job_log
from gapsbench.workflow.cluster import Node
from gapsbench.workflow.plan import Plan


def run(plan: Plan) -> None:
    job_log.started("examining the node")
    node = Node.of_this_job()
    write_atomically(plan.node_description, node.model_dump_json())
    job_log.finished(f"found {node.machine.name}, with {node.machine.cores} cores")
