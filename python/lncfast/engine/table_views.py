"""A table's columns in the forms that other libraries and notebooks take."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray

_ROWS_AT_EACH_END = 5
_MOST_COLUMNS = 30
_LONGEST_CELL = 40


def as_frame(columns: Mapping[str, NDArray[Any]], index: Any) -> pandas.DataFrame:
    import pandas

    def column(values: NDArray[Any]) -> NDArray[Any] | pandas.Series[Any]:
        try:
            return pandas.Series(values) if values.dtype == object else values
        except UnicodeEncodeError:
            # pyarrow's strings cannot hold the escaped bytes of an id that is not UTF-8.
            return pandas.Series(values, dtype=object)

    frame = pandas.DataFrame({name: column(values) for name, values in columns.items()})
    return frame if index is None else frame.set_axis(index)


def as_arrow_stream(columns: Mapping[str, NDArray[Any]], requested_schema: object) -> object:
    """A capsule of the Arrow C stream interface. A missing number is null."""
    import numpy as np
    from arro3.core import Array, DataType, Field, Schema, Table

    def array(values: NDArray[Any]) -> Array:
        if values.dtype == object:
            try:
                return Array.from_numpy(values)
            except ValueError:
                # There is no row, or an id is not text or not UTF-8.
                return Array(list(map(_printable, values)), DataType.string())
        whole = Array.from_numpy(np.ascontiguousarray(values))
        if values.dtype.kind != "f" or not (is_missing := np.isnan(values)).any():
            return whole
        return Array(np.where(is_missing, None, values).tolist(), whole.type)  # type: ignore[call-overload]

    arrays = {name: array(values) for name, values in columns.items()}
    # Every batch of a run gets the same schema, whether or not it lacks a number.
    schema = Schema([Field(name, own.type, nullable=True) for name, own in arrays.items()])
    table = Table.from_arrays(list(arrays.values()), schema=schema)
    return table.__arrow_c_stream__(requested_schema)


def as_html(columns: Mapping[str, NDArray[Any]], rows: int) -> str:
    """The first and the last rows."""
    names = list(columns)[:_MOST_COLUMNS]
    ends = [*range(_ROWS_AT_EACH_END), None, *range(rows - _ROWS_AT_EACH_END, rows)]

    def line(tag: str, cells: list[object]) -> str:
        cells = cells + ["…"] * (len(names) < len(columns.keys()))
        return f"<tr>{''.join(f'<{tag}>{_cell(cell)}</{tag}>' for cell in cells)}</tr>"

    body = (
        line("td", ["…" if row is None else columns[name][row] for name in names])
        for row in (range(rows) if rows <= len(ends) else ends)
    )
    return (
        f'<table class="dataframe"><thead>{line("th", [*names])}</thead>'
        f"<tbody>{''.join(body)}</tbody></table>"
        f"<p>{rows:,} rows of {len(columns.keys()):,} columns</p>"
    )


def _cell(value: Any) -> str:
    is_float = getattr(getattr(value, "dtype", None), "kind", "") == "f"
    text = (
        f"{value:.3f}".removesuffix(".000").replace("nan", "NA") if is_float else _printable(value)
    )
    return escape(text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…")


def _printable(value: object) -> str:
    return str(value).encode(errors="surrogateescape").decode(errors="backslashreplace")
