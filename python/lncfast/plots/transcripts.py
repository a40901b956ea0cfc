"""Plots of one transcript's `Explanation`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from lncfast.analysis.explain import Explanation, Orf
from lncfast.plots import canvas
from lncfast.plots.canvas import CALL_COLOURS, FAINT, INK, MUTED, SMALL

FRAMES = (1, 2, 3, -1, -2, -3)
WINDOW_CODONS = 30
_FRAME_COLOURS = (canvas.GREEN, canvas.YELLOW, canvas.PINK)
# More than a screen can show.
_MOST_POINTS = 1200
_MOST_ORFS_A_FRAME = 300
_POSITION = "position on the sequence as given (nt)"


def transcript(explanation: Explanation) -> Figure:
    """`orfs` above `coding_score`, on one axis."""
    figure = canvas.new_figure(4.3)
    above, below = figure.subplots(2, sharex=True, height_ratios=[1, 1.1])
    orfs(explanation, above)
    coding_score(explanation, below)
    above.set_xlabel("")
    return figure


def orfs(explanation: Explanation, ax: Axes | None = None) -> Figure:
    """The ORFs of the six frames, with the chosen one marked and the other strand's in grey."""
    figure, ax = canvas.start(ax, "Open reading frames", _POSITION, "frame", 2.4)
    for row, frame in enumerate(FRAMES):
        spans = [_span(orf) for orf in explanation.orfs if orf.frame == frame]
        spans = sorted(spans, key=lambda span: span[1])[-_MOST_ORFS_A_FRAME:]
        is_read = (frame < 0) == explanation.is_reverse
        colour = _FRAME_COLOURS[abs(frame) - 1] if is_read else FAINT
        ax.axhline(row, color=FAINT, linewidth=0.6, zorder=0)
        ax.broken_barh(spans, (row - 0.25, 0.5), facecolor=colour, alpha=0.55 if is_read else 1)
    if chosen := explanation.chosen_orf:
        row, colour = FRAMES.index(chosen.frame), _FRAME_COLOURS[abs(chosen.frame) - 1]
        label = "chosen"
        ax.broken_barh(
            [_span(chosen)], (row - 0.36, 0.72), facecolor=colour, edgecolor=INK, label=label
        )
        _mark_evidence(ax, explanation)
        canvas.legend(ax, loc="upper right", ncols=3, borderpad=0, borderaxespad=0.1)
    ax.set_yticks(range(len(FRAMES)), [f"{frame:+}" for frame in FRAMES])
    ax.set_ylim(len(FRAMES) - 0.4, -1.5)
    _along_sequence(ax, explanation)
    return figure


def _mark_evidence(ax: Axes, explanation: Explanation) -> None:
    if stretches := explanation.known_stretches:
        rows, starts, ends = zip(
            *((FRAMES.index(s.frame), s.start, s.end) for s in stretches), strict=True
        )
        ax.hlines(rows, starts, ends, color=INK, linewidth=2.5, label="known protein")
    if places := explanation.frameshifts:
        ax.vlines(places, -0.6, len(FRAMES), canvas.CODING, "dashed", label="frameshift")


def coding_score(explanation: Explanation, ax: Axes | None = None) -> Figure:
    """The mean codon score of each frame in a sliding window. Above 0 reads like a CDS."""
    figure, ax = canvas.start(ax, "Coding score", _POSITION, "log-odds per codon", 2.4)
    way = -1 if explanation.is_reverse else 1
    scores = explanation.codon_scores[::way]
    positions = np.arange(1, len(scores) + 1)[::way]
    step = 1 + len(scores) // 3 // _MOST_POINTS
    for frame, colour in enumerate(_FRAME_COLOURS):
        means = _sliding_mean(scores[frame::3], max(WINDOW_CODONS, 4 * step))
        label = f"frame {way * (frame + 1):+}"
        ax.plot(positions[frame::3][::step], means[::step], color=colour, lw=1.3, label=label)
    if chosen := explanation.chosen_orf:
        ax.axvspan(chosen.start, chosen.end, color=FAINT, alpha=0.35, linewidth=0, zorder=0)
    ax.axhline(0, color=MUTED, linewidth=0.7)
    low, high = ax.get_ylim()
    ax.set_ylim(low, high + 0.18 * (high - low))
    canvas.legend(ax, loc="upper right", ncols=3, borderpad=0, borderaxespad=0.1)
    _along_sequence(ax, explanation)
    return figure


def spectrum(explanation: Explanation, ax: Axes | None = None) -> Figure:
    """The power spectrum, with the place of the period-3 peak (LncRNApred's Fig 3)."""
    figure, ax = canvas.start(ax, "Power spectrum", "frequency k / N", "power over the mean", 4.2)
    power = explanation.spectrum
    # The second half mirrors the first, and k = 0 only counts the bases.
    half = power[1 : len(power) // 2 + 1]
    if not half.any():
        canvas.say_empty(ax, "No spectrum for this sequence")
        return figure
    firsts = np.arange(0, len(half), 1 + len(half) // _MOST_POINTS)
    peaks = np.maximum.reduceat(half, firsts) / power.mean()
    colour = CALL_COLOURS.get(explanation.call["label"], MUTED)
    ax.plot((firsts + 1) / len(power), peaks, color=colour, linewidth=0.8)
    ax.plot(1 / 3, explanation.snr, "o", color=INK, markersize=6, markerfacecolor="none")
    top = 1.2 * max(peaks.max(), explanation.snr, 8)
    ax.axvline(1 / 3, color=FAINT, linestyle="--", linewidth=0.8, zorder=0)
    label = f"period 3: SNR {explanation.snr:.1f} "
    ax.text(1 / 3, 0.99 * top, label, ha="right", va="top", fontsize=SMALL, color=INK)
    ax.set(xlim=(0, 0.5), ylim=(0, top))
    return figure


def weights(explanation: Explanation, ax: Axes | None = None, count: int = 8) -> Figure:
    """The way from a typical transcript's score to this one's, by the `count` weightiest features.

    Each feature has its value, and the typical one in brackets.
    """
    found = explanation.weights
    axis = f"← non-coding  |  {found.unit}  |  coding →"
    figure, ax = canvas.start(ax, "What moved the score", axis, height=4.2)
    shown = [feature for feature in found.features[:count] if feature.weight]
    if not shown:
        canvas.say_empty(ax, "No complete ORF is long enough to code")
        return figure
    cutoff = 0 if found.unit == "log-odds" else explanation.model.header["threshold"]
    names = [f"{own.description}: {_short(own.value)} ({_short(own.typical)})" for own in shown]
    names = ["a typical transcript", *names, "all other features", "this transcript"]
    steps = np.cumsum([found.typical_score, *(feature.weight for feature in shown)])
    starts = np.array([cutoff, *steps, cutoff])
    ends = np.array([*steps, found.score, found.score])
    calls = ["coding" if move > 0 else "noncoding" for move in ends - starts]
    rows, reach = np.arange(len(names)), 1.05 * np.abs(ends - cutoff).max()
    ax.barh(rows, 2 * reach, 0.34, left=cutoff - reach, color=FAINT, alpha=0.3, zorder=0)
    ax.barh(rows, ends - starts, 0.34, starts, color=[MUTED, *map(CALL_COLOURS.get, calls[1:])])
    ax.vlines(cutoff + 0 * rows, rows - 0.19, rows + 0.19, color=INK, linewidth=0.8)
    for row, name in enumerate(names):
        weight = "bold" if row in (0, rows[-1]) else "normal"
        ax.text(
            cutoff - reach, row - 0.26, name, size=SMALL, color=INK, weight=weight, in_layout=False
        )
    ax.set(xlim=(cutoff - reach, cutoff + reach), ylim=(len(names) - 0.5, -0.9), yticks=[])
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.spines["left"].set_visible(False)
    return figure


def _short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _span(orf: Orf) -> tuple[float, float]:
    return orf.start - 0.5, orf.end - orf.start + 1


def _along_sequence(ax: Axes, explanation: Explanation) -> None:
    ax.set_xlim(0, len(explanation.sequence) + 1)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.xaxis.set_major_formatter(canvas.PLAIN_NUMBERS)


def _sliding_mean(values: NDArray[np.float32], window: int) -> NDArray[np.float64]:
    sums, centres = np.append(0, np.cumsum(values, dtype=np.float64)), np.arange(len(values))
    low, high = (np.clip(centres + side * (window // 2), 0, len(values)) for side in (-1, 1))
    means: NDArray[np.float64] = (sums[high] - sums[low]) / (high - low)
    return means
