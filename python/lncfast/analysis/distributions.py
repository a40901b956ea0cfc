"""Histograms of a run's rows by call, in memory that does not grow with the run."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray


class Columns(Protocol):
    """A `Table`, a data frame or a dict of arrays."""

    def __getitem__(self, name: str, /) -> Any: ...
    def keys(self) -> Iterable[str]: ...


class Measure(NamedTuple):
    """A quantity and its bins. Values past either end count in the bin at that end."""

    title: str
    axis: str
    edges: NDArray[np.float64]
    is_log: bool = True


_SHARES = np.linspace(0, 1, 41)
# Halves keep whole numbers off the edges.
_LENGTHS = np.round(np.geomspace(10, 1e7, 121)) - 0.5
MEASURES = {
    "coding_probability": Measure("Coding probability", "probability", _SHARES, False),
    "probability": Measure("Probability of the class given", "probability", _SHARES, False),
    "length": Measure("Length", "nucleotides", _LENGTHS),
    "orf_length": Measure("Length of the likeliest ORF", "nucleotides", _LENGTHS),
    "snr": Measure("Period-3 signal to noise (SNR)", "SNR", np.geomspace(0.01, 1e6, 129)),
}


class Distributions:
    """For each measure and call, the number of records in each bin."""

    def __init__(self) -> None:
        self.counts: dict[str, dict[str, NDArray[np.int64]]] = {}

    @classmethod
    def of(cls, table: Columns) -> Self:
        """Those of one table."""
        distributions = cls()
        distributions.add_table(table)
        return distributions

    def add_table(self, table: Columns) -> None:
        """Counts rows of `predict` or `classify`; a column `snr` is used if there is one."""
        names = set(table.keys())
        calls = np.asarray(table["label" if "label" in names else "class"])
        columns = {name: np.asarray(table[name]) for name in MEASURES if name in names}
        if "orf_end" in names:
            start, end = np.asarray(table["orf_start"]), np.asarray(table["orf_end"])
            columns["orf_length"] = np.where(end > 0, end - start + 1, np.nan)
        for call in set(calls.tolist()) - {"unscored", "."}:
            self.add(call, columns, calls == call)

    def add(self, call: str, columns: Mapping[str, NDArray[Any]], rows: NDArray[np.bool_]) -> None:
        """Counts the chosen `rows` under `call`. NaN is left out."""
        for name, column in columns.items():
            values, edges = column[rows], MEASURES[name].edges
            # In the values' own precision, so that a value on an edge stays on it.
            inner = edges[1:-1].astype(np.float32)
            bins = np.searchsorted(inner, values[~np.isnan(values)].astype(np.float32), "right")
            counts = self.counts.setdefault(name, {})
            counts[call] = counts.get(call, 0) + np.bincount(bins, minlength=len(edges) - 1)
