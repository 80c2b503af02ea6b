"""Checks that a figure can be pasted into an IEEE paper."""

import itertools

from matplotlib.text import Text


def assert_fits_a_paper(figure):
    """Checks the size, the smallest font and that there is no title, without drawing."""
    assert figure.get_figwidth() in (3.5, 7.16)
    assert figure.get_figheight() <= 9
    assert min(text.get_fontsize() for text in figure.findobj(Text)) >= 8
    assert not figure.get_suptitle()
    assert len(figure.axes) > 1 or not figure.axes[0].get_title()


def _drawn_texts(figure):
    yield from figure.texts
    for legend in figure.legends:
        yield from legend.get_texts()
    for axes in figure.axes:
        yield from (axes.title, axes.yaxis.label, *axes.texts)
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            ticks = axis.get_major_ticks()
            yield from (tick.label1 for tick in ticks if low <= tick.get_loc() <= high)


def misplaced_texts(figure):
    """Returns the texts of a drawn figure that leave it, or that overlap by more than a point."""
    figure.draw_without_rendering()
    point = figure.dpi / 72
    texts = [text for text in _drawn_texts(figure) if text.get_text()]
    boxes = [(text.get_text(), text.get_window_extent().padded(-point / 2)) for text in texts]
    cut_off = [name for name, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    pairs = itertools.combinations(boxes, 2)
    return cut_off + [(a, b) for (a, first), (b, second) in pairs if first.overlaps(second)]
