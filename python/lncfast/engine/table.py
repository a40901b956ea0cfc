"""Results as NumPy arrays with named columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from lncfast import _core
from lncfast.engine.notes import Note

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray


class Table:
    """A row for each record, in input order. `table["label"]` and `table.label` are arrays.

    Arrays are made when first asked for, so an unused column costs nothing.
    """

    def __init__(
        self, task: _core.Task, pieces: list[_core.Piece], notes: Sequence[Note] = ()
    ) -> None:
        self.notes = list(notes)
        self.pieces = pieces or [task.empty_piece()]
        self._rows = sum([piece.rows for piece in pieces])
        self._places: dict[str, tuple[int, int]] = {}
        self._blocks: dict[int, NDArray[Any]] = {}

    @property
    def columns(self) -> list[str]:
        """The columns' names, from left to right."""
        return list(self._layout())

    def keys(self) -> list[str]:
        """The columns' names, so that `dict(table)` works."""
        return self.columns

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout())

    def __getitem__(self, name: str) -> NDArray[Any]:
        index, offset = self._layout()[name]
        block = self._block(index)
        return block if block.ndim == 1 else block[:, offset]

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_") or name not in self._layout():
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        return f"<lncfast.Table: {len(self)} rows of {', '.join(self.columns)}>"

    def __getstate__(self) -> dict[str, Any]:
        for index, _ in self._layout().values():
            self._block(index)
        return {**vars(self), "pieces": []}

    @property
    def matrix(self) -> NDArray[Any]:
        """The feature columns as one 2-D array."""
        return self._block(self._matrix_index())

    @property
    def matrix_columns(self) -> list[str]:
        """The names of the columns of `matrix`."""
        wanted = self._matrix_index()
        return [name for name, (index, _) in self._layout().items() if index == wanted]

    def _matrix_index(self) -> int:
        for index in sorted({index for index, _ in self._layout().values()}, reverse=True):
            if self._block(index).ndim == 2:
                return index
        raise AttributeError("matrix")

    def to_pandas(self) -> pandas.DataFrame:
        """The same columns as a data frame. Needs the extra `pandas`."""
        import pandas

        def column(name: str) -> NDArray[Any] | pandas.Series[Any]:
            try:
                return pandas.Series(self[name]) if self[name].dtype == object else self[name]
            except UnicodeEncodeError:
                # pyarrow's strings cannot hold the escaped bytes of an id that is not UTF-8.
                return pandas.Series(self[name], dtype=object)

        return pandas.DataFrame({name: column(name) for name in self})

    def _layout(self) -> dict[str, tuple[int, int]]:
        if not self._places:
            widths = enumerate(self.pieces[0].widths)
            places = [(index, offset) for index, width in widths for offset in range(width)]
            self._places = dict(zip(self.pieces[0].header, places, strict=True))
        return self._places

    def _block(self, index: int) -> NDArray[Any]:
        if index not in self._blocks:
            self._blocks[index] = _core.join_column(self.pieces, index)
        return self._blocks[index]
