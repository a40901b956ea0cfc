"""Drawings of secondary structures."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lncfast.errors import InputError
from lncfast.plots import canvas
from lncfast.plots.canvas import INK, MUTED, SMALL

# The stems of a longer RNA run into one another, so it is drawn as arcs.
LONGEST_AS_LOOPS = 300
_LONGEST_WITH_LETTERS = 130
_LAYERS = (("()", "base pair", canvas.NONCODING), ("[]", "pseudoknot", canvas.CODING))
Pairs = list[tuple[int, int]]


def structure(sequence: str, brackets: str, ax: Axes | None = None) -> Figure:
    """Stems and loops, or arcs above 300 nt. `brackets` is as from `lncfast.fold`."""
    if len(sequence) != len(brackets) or not set(brackets) <= set(".()[]"):
        raise InputError("the structure must have one of . ( ) [ ] for each base")
    layers = [_pairs(brackets, *kind) for kind, _, _ in _LAYERS]
    as_loops = 3 <= len(sequence) <= LONGEST_AS_LOOPS
    figure, ax = canvas.start(ax, "Predicted structure", height=4.6 if as_loops else 3.0)
    if as_loops:
        points = loop_layout(len(sequence), layers[0])
        _draw_backbone(ax, sequence, points)
        shapes = [[points[[i, j]] for i, j in pairs] for pairs in layers]
    else:
        shapes = [_arcs(pairs, side) for pairs, side in zip(layers, (1, -1), strict=True)]
        ax.plot([1, len(sequence)], [0, 0], color=INK, linewidth=1)
        ax.set(yticks=[], xlabel="position (nt)")
        ax.xaxis.set_major_formatter(canvas.PLAIN_NUMBERS)
        ax.spines["left"].set_visible(False)
    for lines, (_, name, colour) in zip(shapes, _LAYERS, strict=True):
        if lines:
            width = 1.3 if as_loops else 0.5
            ax.add_collection(LineCollection(lines, colors=colour, linewidths=width, label=name))
    ax.autoscale_view()
    if any(layers):
        ax.margins(y=0.1)
        canvas.legend(ax, loc="upper right", ncols=2, borderpad=0, borderaxespad=0)
    return figure


def loop_layout(length: int, pairs: Pairs) -> NDArray[np.float64]:
    """Each base's x and y, with every loop a regular polygon of side 1. No pairs may cross."""
    partner = dict(pairs)
    # Two bases that are not drawn close the outer loop, and leave a gap between the ends.
    points = np.zeros(length + 2, dtype=np.complex128)
    points[length] = 1
    waiting = [(-1, length)]
    while waiting:
        first, last = waiting.pop()
        corners, at = [], first + 1
        while at < last:
            corners.append(at)
            if at in partner:
                waiting.append((at, partner[at]))
                corners.append(at := partner[at])
            at += 1
        turn = np.exp(-2j * np.pi / (len(corners) + 2))
        sides = (points[first] - points[last]) * turn ** np.arange(1, len(corners) + 1)
        points[corners] = points[first] + np.cumsum(sides)
    # Figures are wider than they are tall, so the longest extent is laid level.
    centred = points[:length] - points[:length].mean()
    level = centred * np.exp(-0.5j * np.angle((centred**2).sum()))
    return np.column_stack([level.real, level.imag])


def _pairs(brackets: str, opening: str, closing: str) -> Pairs:
    unclosed, pairs = [], []
    for at, mark in enumerate(brackets):
        if mark == opening:
            unclosed.append(at)
        elif mark == closing and unclosed:
            pairs.append((unclosed.pop(), at))
    if not len(pairs) == brackets.count(opening) == brackets.count(closing):
        raise InputError(f"the structure's {opening}{closing} do not balance")
    return pairs


def _arcs(pairs: Pairs, side: int) -> list[NDArray[np.float64]]:
    widest, arcs = max((j - i for i, j in pairs), default=1), []
    for i, j in pairs:
        # Small arcs need few points, and a long RNA has thousands.
        angles = np.linspace(0, np.pi, 7 + 2 * (20 * (j - i) // widest))
        unit = np.column_stack([np.cos(angles), side * np.sin(angles)])
        arcs.append(unit * (j - i) / 2 + ((i + j) / 2 + 1, 0))
    return arcs


def _draw_backbone(ax: Axes, sequence: str, points: NDArray[np.float64]) -> None:
    ax.plot(*points.T, color=MUTED, linewidth=0.9, zorder=1)
    if len(sequence) <= _LONGEST_WITH_LETTERS:
        ax.plot(*points.T, "o", color="white", markersize=6.5, zorder=3)
        for letter, (x, y) in zip(sequence.upper().replace("T", "U"), points, strict=True):
            ax.text(x, y, letter, ha="center", va="center", size=7, color=INK, in_layout=False)
    for name, end, inner in (("5'", points[0], points[1]), ("3'", points[-1], points[-2])):
        place = tuple(11 * (end - inner))
        ax.annotate(
            name, end, place, textcoords="offset points", size=SMALL, ha="center", va="center"
        )
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
