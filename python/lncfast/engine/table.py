"""Results as NumPy arrays with named columns."""

from __future__ import annotations

from collections.abc import ItemsView, Iterator, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, NoReturn, overload

from lncfast import _core
from lncfast.engine import table_views
from lncfast.engine.notes import Note

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray


# pandas takes columns by name from nothing but a dict. The dict's own storage stays empty.
class Table(dict[str, "NDArray[Any]"]):
    """A row for each record, in input order. `table["label"]` and `table.label` are arrays.

    A slice, a mask or a list of row numbers gives a table of those rows, and a list of names one of
    those columns. Arrays are made when first asked for, so an unused column costs nothing.
    """

    def __init__(
        self,
        task: _core.Task,
        pieces: list[_core.Piece],
        notes: Sequence[Note] = (),
        index: Any = None,
    ) -> None:
        self.notes = list(notes)
        """What was decided for each input, and the warnings."""
        self.pieces = pieces or [task.empty_piece()]
        self._index = index
        self._rows = sum([piece.rows for piece in pieces])
        self._places: dict[str, tuple[int, int]] = {}
        self._blocks: dict[int, NDArray[Any]] = {}
        if index is not None and "id" in self:
            self._blocks[self._places["id"][0]] = index.to_numpy()

    @property
    def columns(self) -> list[str]:
        """The columns' names, from left to right."""
        return list(self._layout())

    def keys(self) -> list[str]:  # type: ignore[override]
        return self.columns

    def values(self) -> list[NDArray[Any]]:  # type: ignore[override]
        return [self[name] for name in self]

    def items(self) -> ItemsView[str, NDArray[Any]]:  # type: ignore[override]
        return {name: self[name] for name in self}.items()

    get = Mapping.get  # type: ignore[assignment]
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__  # type: ignore[assignment]

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout())

    def __contains__(self, name: object) -> bool:
        return name in self._layout()

    @overload
    def __getitem__(self, key: str) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: slice | list[Any] | NDArray[Any]) -> Table: ...
    def __getitem__(self, key: Any) -> NDArray[Any] | Table:
        if not isinstance(key, str):
            return self._part(key)
        index, offset = self._layout()[key]
        block = self._block(index)
        return block if block.ndim == 1 else block[:, offset]

    def _refuse_change(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a Table does not change; change its to_pandas() or its dict()")

    __setitem__ = __delitem__ = update = setdefault = pop = popitem = clear = _refuse_change

    def _part(self, key: Any) -> Table:
        import numpy as np

        part = copy(self)
        if isinstance(key, list) and key and isinstance(key[0], str):
            part._places = {name: (index, 0) for index, name in enumerate(key)}
            part._blocks = {index: self[name] for index, name in enumerate(key)}
            return part
        rows = np.arange(len(self))[key]
        if rows.ndim != 1:
            raise TypeError("take a column by its name, and rows by a slice, a mask or a list")
        part._blocks = {index: block[rows] for index, block in self._blocks.items()}
        part._rows, part._index = len(rows), None if self._index is None else self._index[rows]
        return part

    def __getattr__(self, name: str) -> NDArray[Any]:
        if name.startswith("_") or name not in self:
            raise AttributeError(name)
        return self[name]

    def __repr__(self) -> str:
        return f"<lncfast.Table: {len(self)} rows of {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        return table_views.as_html(self, len(self))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return table_views.as_arrow_stream(self, requested_schema)

    def __reduce__(self) -> tuple[Any, ...]:
        for index, _ in self._layout().values():
            self._block(index)
        return _unfilled, (), {**vars(self), "pieces": []}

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
        """The same columns as a data frame, with the index of a `Series` that was the source."""
        return table_views.as_frame(self, self._index)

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


def _unfilled() -> Table:
    return Table.__new__(Table)
