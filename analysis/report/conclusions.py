"""Draws the conclusions that open the report, as sentences that are computed from the results.

Each function takes the studies in the report's order, and yields nothing if none of them bears
on its question.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from gapsbench.analysis.report import headline, papers
from gapsbench.analysis.statistics.cells import measured, peaks_of, without_echo
from gapsbench.analysis.statistics.claims import CONTRADICTED, VERDICTS
from gapsbench.analysis.statistics.study_results import StudyResults
from gapsbench.analysis.statistics.verdict import BAND
from gapsbench.analysis.tables import bandwidth, claims, profiles, thresholds
from gapsbench.analysis.tables.columns import rate_text
from gapsbench.analysis.tables.notes import device, untimed_work_note
from gapsbench.common.paths import CONFIGS
from gapsbench.results.schema import View

_NEAR_THE_BOUND = 80  # From this percentage of a limit on, the limit is what bounds a rate.
# What a warp waits for, by Nsight Compute's name of the stall.
_STALLS = {
    "wait": "the result of its own recent instructions",
    "math_pipe_throttle": "an arithmetic pipe that is full",
    "long_scoreboard": "global or local memory",
    "short_scoreboard": "shared memory",
    "no_instruction": "its next instruction to be fetched",
    "barrier": "the other warps of its block",
}
# A warp in one of these states could issue an instruction, so it is not stalled.
_READY = ["selected", "not_selected"]
_TIMINGS = {"end_to_end": "end to end", "kernel": "in kernel time"}
_VIEWS_WITHOUT_PEAKS = ("threshold", "issue")


class Statement(NamedTuple):
    """A few sentences, and the names of the studies whose tables bear them out."""

    text: str
    studies: tuple[str, ...] = ()


def listed(words: Iterable[str]) -> str:
    """Joins words as a sentence does: a, b and c."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _with_view(studies: Sequence[StudyResults], view: View) -> list[StudyResults]:
    return [study for study in studies if study.runs and study.runs[0].view == view]


def _work(row: pd.Series) -> str:
    return str(row.operation if row.workload == "default" else f"{row.operation} ({row.workload})")


def _rate(cell: pd.Series) -> str:
    return rate_text(cell.ops_per_second).replace(" ", "\N{NO-BREAK SPACE}")


def verdicts(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Counts each paper's claims by their verdicts, and names those that are contradicted."""
    for study in filter(papers.has_claims, studies):
        part, rows = papers.part_of(study), claims.table(study).data
        name = study.runs[0].title if part == papers.OWN_STUDIES else part.name
        counts = Counter(rows.verdict)
        text = f"{name}, {len(rows)} {'claim' if len(rows) == 1 else 'claims'}: "
        text += "; ".join(f"{counts[word]} {word}" for word in VERDICTS if counts[word])
        if any(claims.NO_GPU in why for why in rows.why.dropna()):
            text += " (no GPU was measured)"
        if contradicted := list(rows.text[rows.verdict == CONTRADICTED]):
            text += ". Contradicted: " + listed(f"“{claim}”" for claim in contradicted)
        yield Statement(f"{text}.", (study.name,))


def _rate_and_lead(cell: pd.Series, peaks: pd.DataFrame) -> tuple[str, bool]:
    """Gives a cell's rate, and its speed-up over the first other variant.

    Also tells whether that speed-up is withheld, because it would not compare like with like.
    """
    unit = "blocks of " if cell.operation.startswith("sm4.") else ""
    text = f"{_rate(cell)} {unit}{_work(cell)}"
    rivals = peaks[(peaks.comparison == cell.comparison) & (peaks.variant != cell.variant)]
    if rivals.empty:
        return text, False
    if headline.method_of(rival := rivals.iloc[0]) != headline.method_of(cell):
        return text, True
    return f"{text} ({cell.ops_per_second / rival.ops_per_second:.2f}× “{rival.variant}”)", False


def _leader(peaks: pd.DataFrame) -> tuple[str, str]:
    """Returns the variant that is most often the fastest, and the words that say how often."""
    compared = peaks[peaks.duplicated("comparison", keep=False)]
    if compared.empty:
        only = peaks.variant.iloc[0]
        return only, f"the variant “{only}” was timed with no other beside it"
    top = compared.groupby("comparison").ops_per_second.transform("max")
    compared = compared.assign(wins=compared.ops_per_second == top)
    compared["keeps_up"] = compared.ops_per_second * (1 + BAND) >= top
    scores = compared.groupby("variant", sort=False)[["keeps_up", "wins"]].sum()
    leader = str(scores.nlargest(1, ["keeps_up", "wins"]).index[0])
    if compared.keeps_up.all():
        return leader, f"“{leader}” and the other variants are equally fast, within {BAND:.0%}"
    keeps_up, wins = scores.keeps_up[leader], scores.wins[leader]
    words = f"“{leader}” is the fastest variant"
    if wins < keeps_up:
        words += f", or within {BAND:.0%} of it,"
    total = compared.comparison.nunique()
    share = "all" if keeps_up == total else f"{keeps_up} of"
    return leader, f"{words} in {share} {total} comparisons" if total > 1 else words


def fastest_variant(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Names the fastest variant in the headline's studies, with the rates of a few operations."""
    main = [s for s in headline.main_studies(studies) if s.runs[0].view not in _VIEWS_WITHOUT_PEAKS]
    found = [headline.peaks(study).assign(study=study.name) for study in main]
    if not any(map(len, found)):
        return
    peaks = pd.concat([rows for rows in found if len(rows)], ignore_index=True)
    peaks["comparison"] = peaks.groupby(["study", *headline.WORK_KEYS], sort=False).ngroup()
    leader, standing = _leader(peaks)
    shown = headline.main_rows(peaks[peaks.variant == leader].drop_duplicates("operation"))
    where = device(main[0].machine, shown.backend.iloc[0], shown.threads.iloc[0])
    texts, withheld = zip(*(_rate_and_lead(row, peaks) for _, row in shown.iterrows()), strict=True)
    rates = "; and ".join(
        f"{listed(cells.text)} {_TIMINGS[str(timing)]}"
        for timing, cells in shown.assign(text=texts).groupby("timing", sort=False)
    )
    sentences = [f"On {where}, {standing}.", f"In one second it computes {rates}."]
    if any(withheld):
        sentences.append("No speed-up is given where variants differ in tables or in timed work.")
    sentences += [untimed_work_note(leader, work) for work in shown.untimed_work.dropna().unique()]
    yield Statement(" ".join(sentences), tuple(shown.study.unique()))


def _engine_names(cells: pd.DataFrame) -> pd.Series:
    """Names each cell's CPU engine. A library is quoted, since its name may hold a comma."""
    return cells.library.map("“{}”".format, na_action="ignore").astype(object).fillna("our code")


def _winners_on_one_core(study: StudyResults) -> pd.DataFrame:
    """Returns the fastest engine of each operation that several engines ran on one core."""
    cells = measured(study.cells[(study.cells.backend != "cuda") & (study.cells.threads == 1)])
    peaks = peaks_of(cells[~cells.timing.isin(["table", "service"])])
    work = ["operation", "workload", "timing"]
    peaks = peaks[peaks.groupby(work).backend.transform("nunique") > 1]
    winners = peaks.loc[peaks.groupby(work, sort=False).ops_per_second.idxmax()]
    return winners.assign(engine=_engine_names(winners))


def fastest_engines(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Says how often each CPU engine is the fastest, in the study that compares most operations.

    Only one study counts, because CPU times are comparable only if they were taken in turns.
    """
    found = [(_winners_on_one_core(study), study) for study in studies if study.runs]
    winners, study = max(found, key=lambda pair: len(pair[0]), default=(pd.DataFrame(), None))
    if not study or winners.empty:
        return
    on_cpu = measured(study.cells[study.cells.backend != "cuda"])
    compared = listed(_engine_names(on_cpu).unique())
    if len(winners) == 1:
        outcome = f"{winners.engine.iloc[0]} is the fastest in {_work(winners.iloc[0])}"
    else:
        (first, count), *others = winners.engine.value_counts().items()
        wins = [f"{first} is the fastest in {count} of {len(winners)} comparisons"]
        outcome = listed([*wins, *(f"{engine} in {count}" for engine, count in others)])
    yield Statement(f"On one CPU core, {outcome}. The engines are {compared}.", (study.name,))


def fastest_loads(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Gives the server's highest rate, if no study times anything but the server."""
    services = _with_view(studies, "service")
    if len(services) < sum(1 for study in studies if study.runs):
        return
    for study in services:
        if len(cells := measured(without_echo(study.cells))):
            peak = cells.iloc[int(cells.ops_per_second.argmax())]
            text = (
                f"The server answers at most {_rate(peak)} items of "
                f"{_work(peak)} per second, with “{peak.variant}” under the load {peak.load}."
            )
            yield Statement(text, (study.name,))


def _fastest_kernels(study: StudyResults) -> pd.DataFrame:
    """Returns each operation's fastest variant, with its share of the ceiling and its counters."""
    rows = profiles.profiled_rows(study)
    rows = rows.loc[rows.groupby(["operation", "workload"], sort=False).ops_per_second.idxmax()]
    return rows.dropna(subset="share")


def _main_stall(kernels: pd.DataFrame) -> str:
    stalls = profiles.stalls_of(kernels).drop(columns=_READY, errors="ignore").dropna(how="all")
    if stalls.empty:
        return "There are no counters, so the stalls are unknown."
    stall, count = next(iter(stalls.astype(float).idxmax(axis=1).value_counts().items()))
    scope = f" in {count} of them" if count < len(kernels) else ""
    meaning = f": a warp waits for {_STALLS[str(stall)]}" if stall in _STALLS else ""
    return f"The main stall{scope} is “{stall}”{meaning}."


def multiplier_bound(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Says how near the kernels come to the ceiling, by the study that has most operations."""
    counted = [study for study in studies if study.runs and study.inspection]
    found = [(_fastest_kernels(study), study) for study in counted]
    kernels, study = max(found, key=lambda pair: len(pair[0]), default=(pd.DataFrame(), None))
    if not study or kernels.empty:
        return
    kernels = kernels.sort_values("share")
    low, high = kernels.iloc[0], kernels.iloc[-1]
    if len(kernels) == 1:
        text = f"The fastest kernel of {_work(low)} reaches {low.share:.0f}%"
    else:
        text = (
            f"The fastest kernels of {len(kernels)} operations reach a median of "
            f"{kernels.share.median():.0f}%"
        )
    text += " of the ceiling, which is the card's rate of multiplies"
    if len(kernels) > 1:
        text += f": from {low.share:.0f}% in {_work(low)} to {high.share:.0f}% in {_work(high)}"
    yield Statement(f"{text}. {_main_stall(kernels)}", (study.name,))


def pcie_bound(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Sets the fastest end-to-end rate against a bare copy, and against the kernel alone."""
    candidates = _with_view(studies, "bandwidth")
    for study in sorted(candidates, key=lambda study: "kernel" not in set(study.cells.timing)):
        rows, _ = bandwidth.rows_with_ratios(study.cells)
        if (copied := rows.dropna(subset="copy_percent")).empty:
            continue
        top = copied.iloc[int(copied.gbit.argmax())]
        verb = "bounds" if top.copy_percent >= _NEAR_THE_BOUND else "does not bound"
        text = (
            f"PCIe {verb} {_work(top)}: end to end, “{top.variant}” reaches {top.gbit:,.0f} "
            f"Gbit/s, or {top.copy_percent:.0f}% of the {top.copy_gbit:,.0f} Gbit/s of a bare copy."
        )
        keys = ["backend", "operation", "workload", "variant", "batch"]
        alone = rows[(rows[keys] == top[keys]).all(axis=1) & (rows.timing == "kernel")]
        if len(alone := measured(alone)):
            text += f" Its kernel alone reaches {alone.gbit.iloc[0]:,.0f} Gbit/s."
        yield Statement(text, (study.name,))
        return


def eta(studies: Sequence[StudyResults]) -> Iterator[Statement]:
    """Gives the batch size from which the GPU is faster than a CPU."""
    for study in _with_view(studies, "threshold"):
        if sentences := thresholds.summary(study):
            meaning = "η is the batch size from which the GPU is faster than the CPU."
            yield Statement(" ".join([meaning, *sentences]), (study.name,))


def _untested_claims(studies: Sequence[StudyResults]) -> list[str]:
    """Names the absent study of claims of each paper of which there are several other studies."""
    names = [study.name for study in studies]
    folders = Counter(name.rpartition("/")[0] for name in names)
    wanted = [f"{folder}/claims" for folder, count in folders.items() if folder and count > 1]
    return [name for name in wanted if name not in names and (CONFIGS / f"{name}.yaml").exists()]


def limits(studies: Sequence[StudyResults], left_out: Iterable[str]) -> Iterator[Statement]:
    """Says what a reader must know of the run itself, and what it did not measure."""
    runs, sentences = [run for study in studies for run in study.runs], []
    if not runs:
        sentences.append("Nothing was timed: the studies only read machine code.")
    elif not any(run.backend == "cuda" for run in runs):
        sentences.append("No GPU was measured, so every time is from the CPU.")
    if quick := list(dict.fromkeys(run.name for run in runs if run.quick)):
        scope = "This was" if all(run.quick for run in runs) else f"For {listed(quick)}, it was"
        sentences.append(f"{scope} a quick run, whose small batches may miss the peak rates.")
    if names := list(left_out):
        sentences.append(f"This machine could not run {listed(names)}.")
    if any(map(papers.has_claims, studies)):
        sentences.append("A verdict is on our code on this machine, not on the authors' code.")
    if untested := _untested_claims(studies):
        sentences.append(f"The claims in {listed(untested)} were not tested on this machine.")
    cells = [study.cells for study in studies if study.runs]
    if cells:
        rows = pd.concat(own[["library", "skipped", "not_measured"]] for own in cells)
        if absent := sorted({*_engine_names(rows)} - {*_engine_names(measured(rows)), "our code"}):
            sentences.append(f"There are no times of {listed(absent)}.")
        planned = rows[rows.not_measured.isna()]
        if skipped := planned.skipped.count():
            sentences.append(f"Of {len(planned):,} planned measurements, {skipped:,} got no time.")
    if sentences:
        yield Statement(" ".join(sentences))
