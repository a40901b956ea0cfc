"""A report's page: no script, and nothing outside the one file."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

from lncfast._core import __version__
from lncfast.engine.notes import Note, renamed
from lncfast.engine.sources import StrPath

MOST_LISTED = 20
STYLE = Path(__file__).with_name("base.css")
# A wide plot scrolls on a phone, where it would shrink past reading.
_WIDE_PLOTS = ".wide { overflow-x: auto; } .wide img { min-width: 800px; }"
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Page:
    """Parts from top to bottom. Every argument is text, never markup."""

    def __init__(self, title: str, names: Mapping[str, str] | None = None) -> None:
        """`names` has what to call some paths, such as those at which uploads were kept."""
        self._title, self._names = escape(title), names or {}
        self._parts: list[str] = []

    def name_of(self, path: StrPath) -> str:
        """Files go by their names alone, since reports are passed around."""
        return self._names.get(os.fspath(path), Path(path).name)

    def _by_name(self, note: Note) -> str:
        return f"{self.name_of(note.input)}: {renamed(note.message, self._names)}."

    def heading(self, text: str) -> None:
        self._parts.append(f"<h2>{escape(text)}</h2>")

    def text(self, text: str) -> None:
        self._parts.append(f'<p class="note">{escape(text)}</p>')

    def warnings(self, notes: Iterable[Note]) -> None:
        """Those of `notes` that are warnings."""
        for note in notes:
            if note.is_warning:
                self._parts.append(f'<p class="warning">Warning: {escape(self._by_name(note))}</p>')

    def notes(self, notes: Iterable[Note]) -> None:
        """Those of `notes` that are not."""
        for note in islice((note for note in notes if not note.is_warning), MOST_LISTED):
            self.text(self._by_name(note))

    def tiles(self, figures: Mapping[str, str]) -> None:
        """A few large figures, each under its name."""
        self._parts.append(f'<dl class="tiles">{_entries(figures)}</dl>')

    def counts(self, counts: Mapping[str, int]) -> None:
        self.tiles({name: f"{count:,}" for name, count in counts.items()})

    def quotation(self, text: str) -> None:
        """A paragraph that one click selects."""
        self._parts.append(f"<blockquote>{escape(text)}</blockquote>")

    def bars(self, caption: str, counts: Mapping[str, int], wide: bool = False) -> None:
        most = max(counts.values(), default=0) or 1
        rows = [(name, _bar(count / most, f"{count:,}")) for name, count in counts.items()]
        self._bar_table(caption, rows, wide)

    def paired_bars(
        self, caption: str, bins: Sequence[str], shares: Mapping[str, Sequence[float]]
    ) -> None:
        """The share of each of two groups in each bin."""
        most = max(map(max, shares.values())) or 1
        heads = "".join(f'<th scope="col">{escape(group)}</th>' for group in shares)
        cells = (
            "".join(_bar(share / most, f"{share:.0%}") for share in row)
            for row in zip(*shares.values(), strict=True)
        )
        self._bar_table(caption, [("", heads), *zip(bins, cells, strict=True)], wide=False)

    def _bar_table(self, caption: str, rows: Iterable[tuple[str, str]], wide: bool) -> None:
        lines = "".join(f'<tr><th scope="row">{escape(name)}</th>{own}</tr>' for name, own in rows)
        self._parts.append(
            f'<figure class="{"wide" if wide else "half"}"><figcaption>{escape(caption)}.'
            f'</figcaption><table class="bars">{lines}</table></figure>'
        )

    def facts(self, facts: Mapping[str, object]) -> None:
        self._parts.append(f'<dl class="facts">{_entries(facts)}</dl>')

    def plot(
        self, caption: str, plot: Callable[..., Any], *arguments: object, wide: bool = False
    ) -> None:
        """Plots that follow one another share rows, where the window is wide enough."""
        from lncfast.plots.canvas import USUAL_WIDTH, to_svg

        width, kind = (2 * USUAL_WIDTH, "wide") if wide else (USUAL_WIDTH, "half")
        image = b64encode(to_svg(plot, *arguments, width=width)).decode()
        self._parts.append(
            f'<figure class="{kind}">'
            f'<img alt="{escape(caption)}" src="data:image/svg+xml;base64,{image}">'
            f"<figcaption>{escape(caption)}</figcaption></figure>"
        )

    def to_bytes(self) -> bytes:
        lines = [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
            f"<title>{self._title}</title>",
            f"<style>{STYLE.read_text(encoding='utf-8')}{_WIDE_PLOTS}</style>",
            f"<header><h1>{self._title}</h1><p>lncfast {__version__}</p></header>",
            '<main><section class="card grid">',
            *self._parts,
            "</section></main>\n</html>\n",
        ]
        # A file's name need not be UTF-8.
        return "\n".join(lines).encode(errors="replace")


def _bar(length: float, figure: str) -> str:
    return f'<td><span style="width: {0.7 * length:.1%}"></span>{figure}</td>'


def _entries(entries: Mapping[str, object]) -> str:
    return "".join(
        f'<div data-name="{escape(name)}"><dt>{escape(name)}</dt>'
        f"<dd>{escape(str(value))}</dd></div>"
        for name, value in entries.items()
    )
