"""Writes a table as a NumPy `.npz` file, in memory that does not grow with the table.

The file holds one column after another, and the rows come in batches. So the batches wait in a
temporary file, from which each column is then collected.
"""

import os
import zipfile
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile, gettempdir
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lncfast import _core
from lncfast.engine.job import Job
from lncfast.engine.outputs import Output, as_output_error
from lncfast.engine.table import Table

_CELLS_IN_A_BATCH = 1 << 21
# Turning a matrix is fast only for as many rows as fit the cache.
_ROWS_TURNED_AT_ONCE = 256


class _Part(NamedTuple):
    """Where one batch's share of a column waits."""

    offset: int
    rows: int
    dtype: np.dtype[Any]


def write_npz(job: Job, output: Output) -> None:
    """An array for each column of the job's table, as `numpy.savez` writes them."""
    parts: dict[str, list[_Part]] = {}
    with as_output_error(gettempdir()), TemporaryFile() as waiting:
        for table in _batches(job):
            for name, values in _columns(table):
                parts.setdefault(name, []).append(_Part(waiting.tell(), len(values), values.dtype))
                waiting.write(values.data)
        waiting.flush()
        with output.as_file() as file, zipfile.ZipFile(file, "w") as archive:
            for name, own in parts.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    _collect(own, waiting.fileno(), member)  # type: ignore[arg-type]


def _batches(job: Job) -> Iterator[Table]:
    """At least one, so that an empty table has its columns."""
    pieces: list[_core.Piece] = []
    cells = 0
    for piece in job.pieces():
        pieces.append(piece)
        cells += piece.rows * sum(piece.widths)
        if cells >= _CELLS_IN_A_BATCH:
            yield Table(job.task, pieces)
            pieces, cells = [], 0
    yield Table(job.task, pieces)


def _columns(table: Table) -> Iterable[tuple[str, NDArray[Any]]]:
    matrix = table.matrix
    turned = np.empty(matrix.shape[::-1], matrix.dtype)
    for start in range(0, len(matrix), _ROWS_TURNED_AT_ONCE):
        rows = slice(start, start + _ROWS_TURNED_AT_ONCE)
        turned[:, rows] = matrix[rows].T
    of_matrix = dict(zip(table.matrix_columns, turned, strict=True))
    for name in table:
        values = of_matrix[name] if name in of_matrix else table[name]
        yield name, values.astype(str) if values.dtype == object else values


def _collect(parts: list[_Part], waiting: int, member: BinaryIO) -> None:
    # The batches' ids differ in width.
    dtype = max((part.dtype for part in parts), key=lambda dtype: dtype.itemsize)
    shape = (sum(part.rows for part in parts),)
    header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(member, header)
    for offset, rows, own in parts:
        content = os.pread(waiting, rows * own.itemsize, offset)
        member.write(
            content if own == dtype else np.frombuffer(content, own).astype(dtype).tobytes()
        )
