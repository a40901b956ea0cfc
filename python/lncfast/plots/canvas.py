"""The look that all plots share, and their way into a page."""

import io
import threading
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
CODING, NONCODING, GREEN, PINK, YELLOW = "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00"
INK, MUTED, FAINT = "#1d2733", "#5d6b7a", "#d5dbe2"
CALL_COLOURS = {"coding": CODING, "noncoding": NONCODING}
SMALL = 8.5
USUAL_WIDTH = 520
PLAIN_NUMBERS = FuncFormatter(lambda value, _: f"{value:,.10g}")
_PIXELS_PER_INCH = 96
# matplotlib's settings are global, and it is not safe in two threads at once.
_DRAWING = threading.Lock()


def new_figure(height: float = 3.0) -> Figure:
    """A figure that pyplot does not know of, so it needs no display and is freed when dropped."""
    return Figure((USUAL_WIDTH / _PIXELS_PER_INCH, height), layout="constrained")


def start(
    ax: Axes | None, title: str, x_label: str = "", y_label: str = "", height: float = 3.0
) -> tuple[Figure, Axes]:
    """Styles the caller's axes, or those of a new figure."""
    ax = ax or new_figure(height).add_subplot()
    ax.set_title(title, loc="left", fontsize=10, fontweight="bold", color=INK, parse_math=False)
    ax.set_xlabel(x_label, fontsize=9, color=MUTED)
    ax.set_ylabel(y_label, fontsize=9, color=MUTED)
    ax.tick_params(which="both", labelsize=SMALL, color=FAINT, labelcolor=INK)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(FAINT)
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure, ax


def legend(ax: Axes, **placing: Any) -> None:
    key = ax.legend(frameon=False, fontsize=SMALL, handlelength=1.2, columnspacing=1.2, **placing)
    for text in key.get_texts():
        text.set_parse_math(False)


def say_empty(ax: Axes, message: str) -> None:
    ax.text(0.5, 0.5, message, transform=ax.transAxes, ha="center", color=MUTED, fontsize=9)
    ax.set(xticks=[], yticks=[], xlabel="", ylabel="")


def to_svg(plot: Callable[..., Figure], *arguments: object, width: int = USUAL_WIDTH) -> bytes:
    """Calls `plot` and lays its figure out `width` pixels wide. Any thread may call this."""
    content = io.BytesIO()
    with _DRAWING, matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "lncfast"}):
        figure = plot(*arguments)
        figure.set_figwidth(width / _PIXELS_PER_INCH)
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(content, format="svg", metadata=no_metadata)
    return content.getvalue()
