"""Writes the caption of each figure in the report, since a figure has no title drawn in."""

import re

from gapsbench.analysis.statistics.study_results import StudyResults

# By the figure's name, or by its view and name where two views use one name.
_CAPTIONS = {
    "throughput": "The throughput of each operation and variant.",
    "latency": "The time of a whole batch, against its size.",
    "threshold.latency": (
        "The time of a batch on the GPU and on each CPU engine. From η on, the GPU is the faster."
    ),
    "shares": "The shares of allocation, transfer and kernel in the end-to-end time.",
    "waterfall": "The speed-up that each step adds to the steps before it.",
    "leave_one_out": "The speed without one step, relative to that with all steps.",
    "grid": "The speed-up of each combination of switches over the base variant.",
    "work": "The multiplies that a lane needs, beside the instructions that its warp executes.",
    "stalls": "The warps that wait per issued instruction, by the reason for which they wait.",
    "latency.speedup": "The speed-up of each optimization, published and measured.",
    "bandwidth.rate": "The data rate, against the size of the data.",
    "bandwidth.speedup": "The GPU's speed-up over one CPU core, against the size of the data.",
    "service.rate": "The server's throughput and latency, against the rate that is offered.",
    "connections": "The server's throughput and latency, against the number of connections.",
    "packing": "The server's throughput and latency, against the number of items in a frame.",
}
# The papers' figures that only draw the numbers of a table, and so have no study of their own.
_PAPER_FIGURES = {"xie/table2": 2, "xie/table3": 3}


def caption(study: StudyResults, figure: str) -> str:
    """Describes a figure. One whose name ends in a number continues the figure of that name."""
    name = re.sub(r"_\d+$", "", figure)
    of_a_switch = f"The speed-up of each value of the switch {name} over the base variant."
    text = _CAPTIONS.get(f"{study.runs[0].view}.{name}") or _CAPTIONS.get(name, of_a_switch)
    if study.name in _PAPER_FIGURES:
        text += f" It corresponds to the paper's Figure {_PAPER_FIGURES[study.name]}."
    return text if name == figure else f"Continued. {text}"
