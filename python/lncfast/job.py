"""Runs one kind of work over a source, into tables or into files."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol, TypeAlias

from lncfast import _core
from lncfast.errors import UsageError
from lncfast.sources import Source, Sources
from lncfast.table import Note, Table

TABLE = "table"
MOST_THREADS = 1024
Progress: TypeAlias = Callable[[int, int | None], object]
"""Told the bytes read so far, and the bytes in all where that is known."""
ELSEWHERE: ContextVar[Callable[..., Iterator[Any]] | None] = ContextVar("elsewhere", default=None)
"""What stands in for `Job.pieces` inside `on_cluster`."""


class Work:
    """What to do with every record. It can be pickled, which a task cannot."""

    def task(self) -> _core.Task:
        """The core's task."""
        raise NotImplementedError

    def after(self, decision: str) -> Work:
        """The work for the rest of an input whose head led to `decision`."""
        return self

    def header(self, columns: list[str]) -> list[str]:
        """The fields of the first line of the table's file."""
        return columns


class Sink(Protocol):
    """What takes a stream: an `Output`, or a check."""

    gzipped: bool

    def write(self, content: bytes) -> None: ...
    def write_packed(self, content: bytes) -> None: ...


class Summary(NamedTuple):
    """What a run that wrote files did."""

    counts: Counter[str]
    notes: list[Note]
    seconds: float


class Job:
    """Work bound to a source. It runs once."""

    def __init__(
        self,
        source: Source | Sources,
        work: Work,
        threads: int | None = None,
        *,
        progress: Progress | None = None,
        chunk_bytes: int | None = None,
    ) -> None:
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise UsageError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
        self.sources = Sources.of(source)
        self.work = work
        self.task = work.task()
        self.threads = threads
        self.progress = progress
        self.chunk_bytes = chunk_bytes
        self.notes: list[Note] = []

    def pieces(
        self, *, as_text: bool = False, as_columns: bool = True, gzipped: Sequence[str] = ()
    ) -> Iterator[_core.Piece]:
        """The results in input order. Decisions are added to `notes` as they are made."""
        if elsewhere := ELSEWHERE.get():
            yield from elsewhere(self, as_text, as_columns, gzipped)
            return
        total = self.sources.size() if self.progress else None
        for inputs in self.sources.inputs():
            task = self.work.after(self.notes[0].decision).task() if self.notes else self.task
            run = _core.Run(
                inputs, task, self.threads, self.chunk_bytes, as_text, as_columns, gzipped
            )
            for piece in run:
                if note := piece.note:
                    self.notes.append(Note(*note))
                    continue
                if self.progress:
                    self.progress(run.bytes_read, total)
                yield piece

    def table(self) -> Table:
        """All rows."""
        return Table(self.task, list(self.pieces()), self.notes)

    def tables(self) -> Iterator[Table]:
        """The rows in batches, in memory that does not grow with the source."""
        return (Table(self.task, [piece], self.notes) for piece in self.pieces() if piece.rows)

    def write(
        self, outputs: Mapping[str, Sink], observe: Callable[[Table], object] | None = None
    ) -> Summary:
        """Writes each stream to the output of its name, and shows `observe` each batch."""
        started, counts = time.perf_counter(), Counter[str]()
        gzipped = [name for name, output in outputs.items() if output.gzipped]
        pieces = self.pieces(as_text=TABLE in outputs, as_columns=bool(observe), gzipped=gzipped)
        # The header waits for the first piece, so that an input of the wrong kind prints nothing.
        piece = next(pieces, None)
        if TABLE in outputs and self.task.columns:
            outputs[TABLE].write(("\t".join(self.work.header(self.task.columns)) + "\n").encode())
        while piece:
            for name, content in piece.streams:
                if name in outputs:
                    outputs[name].write_packed(content)
            for name, count in piece.counts:
                counts[name] += count
            if observe and piece.rows:
                observe(Table(self.task, [piece], self.notes))
            piece = next(pieces, None)
        return Summary(counts, self.notes, time.perf_counter() - started)
