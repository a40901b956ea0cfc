"""Reads sequences through the same path as every command."""

from __future__ import annotations

from lncfast import _core
from lncfast.job import Job, Work
from lncfast.sources import SequenceRecord, Source
from lncfast.table import Table


class Reading(Work):
    """The work of `read_records`."""

    def task(self) -> _core.Task:
        return _core.record_task()


def read_records(source: Source, *, threads: int | None = None) -> Table:
    """The columns `id`, `title` and `sequence`: the letters as typed, without layout."""
    return Job(source, Reading(), threads).table()


def one_sequence(sequence: str | bytes | SequenceRecord) -> str:
    """The checked letters of one sequence, which is never taken for a path."""
    return str(read_records({"sequence": sequence})["sequence"][0])
