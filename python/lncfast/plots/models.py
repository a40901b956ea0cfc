"""Plots of how well a model does, and of what it relies on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from lncfast.analysis.evaluate import Evaluation, FeatureSample
from lncfast.plots import canvas
from lncfast.plots.canvas import CALL_COLOURS, FAINT, INK, MUTED, SMALL

_MOST_POINTS = 1000
_MOST_NUMBERED_CLASSES = 24


def roc(evaluation: Evaluation, ax: Axes | None = None) -> Figure:
    """Sensitivity against false positives at every cutoff, with the model's own marked."""
    figure, ax = canvas.start(ax, "ROC curve", "1 - specificity", "sensitivity", 3.3)
    probabilities, is_coding = evaluation.probabilities, evaluation.is_coding
    cutoffs = np.unique(np.quantile(probabilities, np.linspace(0, 1, _MOST_POINTS), method="lower"))

    def share_called(members: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.append(
            1 - np.sort(probabilities[members]).searchsorted(cutoffs) / members.sum(), 0
        )

    _diagonal(ax)
    label = f"AUC {evaluation.auc:.4f}"
    ax.plot(share_called(~is_coding), share_called(is_coding), color=canvas.NONCODING, label=label)
    own = 1 - evaluation.specificity, evaluation.sensitivity
    ax.plot(*own, "o", color=canvas.CODING, label=f"cutoff {evaluation.threshold:.3g}")
    canvas.legend(ax, loc="lower right")
    return figure


def calibration(evaluation: Evaluation, ax: Axes | None = None) -> Figure:
    """In ten bins of probability, the share that is coding, with a 95% Wilson interval."""
    figure, ax = canvas.start(ax, "Calibration", "coding probability", "share that is coding", 3.3)
    _, bins, sizes = np.unique(
        np.minimum(evaluation.probabilities * 10, 9).astype(int),
        return_inverse=True,
        return_counts=True,
    )
    stated = np.bincount(bins, evaluation.probabilities) / sizes
    found = np.bincount(bins, evaluation.is_coding) / sizes
    pull = 1.96**2 / sizes
    centre = (found + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * found * (1 - found) + pull**2 / 4) / (1 + pull)
    _diagonal(ax)
    ax.vlines(stated, centre - reach, centre + reach, color=canvas.NONCODING, alpha=0.35)
    ax.plot(stated, found, "o-", color=canvas.NONCODING, markersize=4)
    return figure


def confusion(
    counts: ArrayLike, classes: Sequence[str] = tuple(CALL_COLOURS), ax: Axes | None = None
) -> Figure:
    """A row for each true class and a column for each call, shaded by the share of the row.

    `counts` is a square array, or the `confusion` of an `Evaluation`.
    """
    size, cells = len(classes), np.reshape(counts, (len(classes), -1))
    height = min(3.0 + 0.2 * (size - 2), 9)
    figure, ax = canvas.start(ax, "Confusion matrix", "called", "true class", height)
    shares = cells / np.maximum(cells.sum(axis=1, keepdims=True), 1)
    is_numbered = size <= _MOST_NUMBERED_CLASSES
    _heat_map(ax, shares, cells if is_numbered else None, "Blues", 11 if size < 6 else 6.5)
    ax.set_xticks(range(size), classes, rotation=90 if size > 4 else 0, parse_math=False)
    ax.set_yticks(range(size), classes, parse_math=False)
    return figure


def importance(
    scores: Mapping[str, float], axis: str = "importance", ax: Axes | None = None, count: int = 15
) -> Figure:
    """The `count` features that a model relies on most."""
    return _ranking(scores, "Feature importance", axis, ax, count)


def fsc(scores: Mapping[str, float], ax: Axes | None = None, count: int = 15) -> Figure:
    """The `count` features that best part the classes on their own (LncRNApred's equation 13)."""
    return _ranking(scores, "Feature score criterion (FSC)", "gap over spread", ax, count)


def feature_boxes(sample: FeatureSample, names: Sequence[str]) -> Figure:
    """A box plot by class for each of the named features. Outliers are not drawn."""
    columns = min(len(names), 6)
    rows = -(-len(names) // columns)
    figure = canvas.new_figure(2.3 * rows)
    figure.set_figwidth(1.8 * columns)
    for place, name in enumerate(names, 1):
        _, ax = canvas.start(figure.add_subplot(rows, columns, place), "")
        ax.set_title(name, fontsize=SMALL, color=INK, parse_math=False)
        values = sample.rows[:, sample.names.index(name)]
        for side, (label, colour) in enumerate(CALL_COLOURS.items()):
            ax.boxplot(
                values[sample.is_coding == (label == "coding")],
                positions=[side],
                widths=0.55,
                showfliers=False,
                patch_artist=True,
                boxprops={"facecolor": colour, "alpha": 0.5},
                medianprops={"color": INK},
            )
        ax.set_xticks([0, 1], list(CALL_COLOURS), fontsize=7.5)
    return figure


def som_map(counts: ArrayLike, label: str = "coding", ax: Axes | None = None) -> Figure:
    """The transcripts of one class at each neuron of its self-organising map."""
    cells = np.asarray(counts)
    figure, ax = canvas.start(ax, f"Self-organising map: {label}", height=3.3)
    shades = "Oranges" if label == "coding" else "Blues"
    _heat_map(ax, cells / max(cells.max(), 1), cells, shades, 8)
    ax.set(xticks=[], yticks=[])
    return figure


def _diagonal(ax: Axes) -> None:
    ax.plot([0, 1], [0, 1], color=FAINT, linestyle="--", linewidth=1)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))


def _heat_map(
    ax: Axes, shares: NDArray[Any], cells: NDArray[Any] | None, shades: str, size: float
) -> None:
    centres = [np.arange(side) for side in shares.shape[::-1]]
    # Too many cells to number are too many to draw one by one.
    ax.pcolormesh(*centres, shares, cmap=shades, vmin=0, vmax=1.15, rasterized=cells is None)
    ax.invert_yaxis()
    ax.spines[:].set_visible(False)
    for (row, column), number in np.ndenumerate([] if cells is None else cells):
        if number or len(shares) <= 8:
            colour = "white" if shares[row, column] > 0.65 else INK
            ax.text(column, row, f"{number:,}", ha="center", va="center", size=size, color=colour)


def _ranking(
    scores: Mapping[str, float], title: str, axis: str, ax: Axes | None, count: int
) -> Figure:
    figure, ax = canvas.start(ax, title, axis, height=3.5)
    names = sorted(scores, key=lambda name: -scores[name])[:count]
    ax.barh(range(len(names)), [scores[name] for name in names], 0.7, color=MUTED)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.margins(y=0.02)
    ax.invert_yaxis()
    return figure
