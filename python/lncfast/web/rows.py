"""The command line's table, held as its own text so that no value is printed a second way."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter
from numpy.typing import NDArray

from lncfast.errors import UsageError

MISSING = "NA"
NUMERIC = (
    *("length", "coding_probability", "orf_start", "orf_end", "genetic_code", "known_protein"),
    *("exons", "distance", "genome_start", "genome_end"),
)
_SEARCHED = ("id", "gene_id", "gene_name", "nearest_gene_name", "flags")


class Rows:
    """Sorts and filters a table. A column is parsed when it is first needed."""

    def __init__(self, path: Path) -> None:
        header, *self._lines = path.read_bytes().decode(errors="replace").split("\n")[:-1]
        self.columns = header.split("\t")
        self._parsed: dict[str, NDArray[Any]] = {}
        self._orders: dict[tuple[str, bool], NDArray[np.intp]] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def keys(self) -> list[str]:
        return self.columns

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.columns:
            raise UsageError(f"no such column; choose from {', '.join(self.columns)}")
        if name not in self._parsed:
            place = self.columns.index(name)
            cells = [line.split("\t", place + 1)[place] for line in self._lines]
            if name in NUMERIC:
                self._parsed[name] = np.array(["nan" if c == MISSING else c for c in cells], float)
            else:
                self._parsed[name] = np.array(cells, np.dtypes.StringDType())
        return self._parsed[name]

    def cells(self, row: int) -> list[str]:
        return self._lines[row].split("\t")

    def by_column(self, row: int) -> dict[str, str]:
        return dict(zip(self.columns, self.cells(row), strict=True))

    def select(
        self, equal: Mapping[str, str | None], search: str, sort: str | None, descending: bool
    ) -> NDArray[np.intp]:
        """The rows with columns `equal` to these, whose id, gene or flags hold `search`."""
        wanted = np.ones(len(self), bool)
        for name, value in equal.items():
            if value:
                wanted &= self[name] == value
        if part := search.strip().lower():
            texts = (np.strings.lower(self[name]) for name in _SEARCHED if name in self.columns)
            wanted &= np.any([np.strings.find(text, part) >= 0 for text in texts], axis=0)
        order = self._order(sort, descending) if sort else np.arange(len(self))
        return order[wanted[order]]

    def _order(self, name: str, descending: bool) -> NDArray[np.intp]:
        """Ties keep the input's order and missing values come last, either way."""
        if (name, descending) not in self._orders:
            keys = self[name]
            if name in NUMERIC:
                order = np.argsort(-keys if descending else keys, stable=True)
            else:
                key = keys.tolist().__getitem__
                order = np.array(sorted(range(len(self)), key=key, reverse=descending))
            self._orders[name, descending] = order
        return self._orders[name, descending]


def write_spreadsheet(rows: Rows, path: Path) -> None:
    """Text is stored as text, so no id becomes a formula, a link, a date or a number."""
    settings = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    with xlsxwriter.Workbook(path, settings) as book:
        sheet = book.add_worksheet("calls")
        sheet.set_column(0, 0, 28, book.add_format({"num_format": "@"}))
        sheet.set_column(1, len(rows.columns) - 1, 20)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(rows), len(rows.columns) - 1)
        sheet.write_row(0, 0, rows.columns, book.add_format({"bold": True}))
        are_numbers = [name in NUMERIC for name in rows.columns]
        plain = book.add_format()
        for row in range(1, len(rows) + 1):
            for column, cell in enumerate(rows.cells(row - 1)):
                if are_numbers[column]:
                    if cell != MISSING:
                        sheet.write_number(row, column, float(cell))
                elif cell.startswith("<r>") and cell.endswith("</r>"):
                    # XlsxWriter takes such text for its own markup, and would not escape it.
                    sheet.write_rich_string(row, column, cell[0], plain, cell[1:])
                else:
                    sheet.write_string(row, column, cell)
