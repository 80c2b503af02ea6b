"""Makes logarithmic axes whose ticks stand at round numbers, with labels that never touch."""

import itertools
import math
from collections.abc import Callable, Iterator

from matplotlib.axis import Axis
from matplotlib.ticker import EngFormatter, FuncFormatter, Locator, MaxNLocator, NullLocator

from gapsbench.analysis.figures.text_size import LINE_HEIGHT, width_of

TickText = Callable[[float], str]

COUNT: TickText = "{:,.0f}".format
RATIO: TickText = "{:,g}×".format
RATE: TickText = EngFormatter().format_eng
SECONDS: TickText = EngFormatter("s").format_data

_MAX_TICKS = 7
_MIN_GAP = 0.08  # In inches, between two labels.
_PANEL_HEIGHT = 1.35  # In inches. No panel of curves is lower.


def _round_numbers(low: float, high: float, base: int) -> Iterator[list[float]]:
    """Yields sets of ticks that cover a range, the plainest sets first."""
    exponents = range(math.floor(math.log(low, base)), math.ceil(math.log(high, base)) + 1)
    for stride in range(len(exponents), 0, -1):
        yield [base**exponent for exponent in exponents if exponent % stride == 0]
    if base == 10 and high / low < 1000:
        for factors in ((1, 3), (1, 2, 5)):
            yield [factor * base**exponent for exponent in exponents for factor in factors]
    if high / low < (8 if base == 10 else 2):
        for count in (2, 3, 4, 6):
            yield list(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(low, high))


class _FittingTicks(Locator):
    """Chooses the most ticks that have room. Matplotlib's locators do not measure the labels."""

    def __init__(self, axis: Axis, text: TickText, base: int) -> None:
        self._axes, self._is_x = axis.axes, axis is axis.axes.xaxis
        self._text, self._base = text, base

    def __call__(self) -> list[float]:
        low, high = self._axes.get_xlim() if self._is_x else self._axes.get_ylim()
        length = self._axes.bbox.width / self._axes.figure.dpi if self._is_x else _PANEL_HEIGHT

        def distance(left: float, right: float) -> float:
            return length * math.log(right / left, high / low)

        def reach(tick: float) -> float:
            """How far the tick's label extends to each side of it, along the axis."""
            return (width_of(self._text(tick)) if self._is_x else LINE_HEIGHT) / 2

        def have_room(left: float, right: float) -> bool:
            gap = distance(left, right) - reach(left) - reach(right)
            return gap > _MIN_GAP and self._text(left) != self._text(right)

        best: list[float] = []
        for numbers in _round_numbers(low, high, self._base):
            ticks = [number for number in numbers if low <= number <= high]
            # The layout is settled before the ticks are, so it keeps no room beyond the axis.
            ticks = [tick for tick in ticks if reach(tick) < distance(tick, high) + _MIN_GAP / 2]
            pairs = itertools.pairwise(ticks)
            if len(best) < len(ticks) <= _MAX_TICKS and all(itertools.starmap(have_room, pairs)):
                best = ticks
        return best


def use_log_scale(axis: Axis, text: TickText, base: int = 10) -> None:
    """Makes an axis logarithmic, with grid lines. Call it once the panel's data are drawn."""
    name = "x" if axis is axis.axes.xaxis else "y"
    low, high = axis.get_minpos(), axis.get_data_interval()[1]
    if not 0 < low <= high:  # The panel is empty.
        low = high = 1
    margin = max(high / low, 1.5) ** (0.04 if name == "x" else 0.07)
    axis.axes.set(**{f"{name}lim": (low / margin, high * margin)})
    axis.axes.set(**{f"{name}scale": "log"})
    axis.set_major_locator(_FittingTicks(axis, text, base))
    axis.set_major_formatter(FuncFormatter(lambda value, _position: text(value)))
    axis.set_minor_locator(NullLocator())  # Minor ticks would take most of the drawing time.
    axis.grid(True)
