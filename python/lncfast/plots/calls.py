"""Plots of a whole run."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from lncfast.analysis.distributions import MEASURES, Columns, Distributions
from lncfast.errors import UsageError
from lncfast.plots import canvas
from lncfast.plots.canvas import CALL_COLOURS, INK, MUTED, SMALL

_CLASS_COLOURS = (canvas.NONCODING, canvas.CODING, canvas.GREEN, canvas.PINK, canvas.YELLOW)


def distribution(calls: Columns | Distributions, measure: str, ax: Axes | None = None) -> Figure:
    """A histogram of `measure` for each call; of many classes, for the five commonest.

    The measures are `coding_probability`, `probability`, `length`, `orf_length` and `snr`.
    """
    if measure not in MEASURES:
        raise UsageError(f"measure must be one of {', '.join(MEASURES)}, not {measure!r}")
    title, axis, edges, is_log = MEASURES[measure]
    figure, ax = canvas.start(ax, title, axis, "records", 2.7)
    found = calls if isinstance(calls, Distributions) else Distributions.of(calls)
    by_call = {call: bins for call, bins in found.counts.get(measure, {}).items() if bins.any()}
    if not by_call:
        canvas.say_empty(ax, "No record has this measure")
        return figure
    ranked = sorted(by_call, key=lambda call: (-by_call[call].sum(), call))
    commonest = ranked[: len(_CLASS_COLOURS)]
    for call, spare in zip(sorted(commonest), _CLASS_COLOURS, strict=False):
        colour = CALL_COLOURS.get(call, spare)
        ax.stairs(by_call[call], edges, fill=True, color=colour, alpha=0.3, linewidth=0)
        ax.stairs(by_call[call], edges, color=colour, linewidth=1.2, label=call)
    if is_log:
        used = np.flatnonzero(sum(by_call[call] for call in commonest))
        low, high = edges[used[0]] / 2, edges[used[-1] + 1] * 2
        ax.set(xscale="log", xlim=(low, high))
        marks = (1, 2, 5) if high < 30 * low else (1, 3) if high < 500 * low else (1,)
        ax.xaxis.set_major_locator(LogLocator(subs=marks))
        ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter(canvas.PLAIN_NUMBERS)
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.yaxis.set_major_formatter(canvas.PLAIN_NUMBERS)
    ax.set_ylim(0, ax.get_ylim()[1] * (1.12 if len(commonest) <= 3 else 1.25))
    canvas.legend(ax, loc="upper center", ncols=3, borderpad=0, borderaxespad=0.1)
    return figure


def counts(numbers: Mapping[str, int], ax: Axes | None = None) -> Figure:
    """A bar for each call or class, from the commonest down."""
    height = 1.0 + 0.22 * max(len(numbers), 3)
    figure, ax = canvas.start(ax, "Records of each class", "records", height=height)
    names = sorted(numbers, key=lambda name: -numbers[name])
    colours = [MUTED if name in ("other", "unscored") else canvas.NONCODING for name in names]
    bars = ax.barh(range(len(names)), [numbers[name] for name in names], color=colours)
    ax.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=SMALL, color=INK)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.xaxis.set_major_formatter(canvas.PLAIN_NUMBERS)
    ax.margins(x=0.15, y=0.02)
    ax.invert_yaxis()
    return figure
