"""Runs one kind of work over a source, into tables or into files."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, NamedTuple

from lncfast import _core
from lncfast.engine.annotation import Annotation
from lncfast.engine.model import Model
from lncfast.engine.notes import Note, warn
from lncfast.engine.outputs import Output, open_outputs
from lncfast.engine.sources import Source, Sources, StrPath
from lncfast.engine.table import Table
from lncfast.errors import UsageError

TABLE = "table"
MOST_THREADS = 1024
_ESCAPES = str.maketrans({"\t": r"\t", "\n": r"\n", "\r": r"\r"})
type Progress = Callable[[int, int | None], object]
"""Told the bytes read so far, and the bytes in all where that is known."""
CLUSTER_PIECES: ContextVar[Callable[..., Iterator[Any]] | None] = ContextVar("pieces", default=None)
"""Set inside `on_cluster` to the function that computes a job's pieces there."""
type StreamReaders = Mapping[str, Callable[[bytes], object]]
"""For streams of the core that go to no file: by name, what is called with each part."""


class Work:
    """What to do with every record. It can be pickled, which a task cannot."""

    def task(self) -> _core.Task:
        """The core's task."""
        raise NotImplementedError

    @property
    def has_own_columns(self) -> bool:
        """False for a table in another tool's layout, to which nothing may be added."""
        return True

    @property
    def paths(self) -> list[StrPath]:
        """The files that it reads beside the source and the models."""
        return []

    def prepared(self, job: Job, cleanup: ExitStack) -> Work:
        """The work to do in the end, for work that first reads the job's source for itself."""
        return self

    def from_input(self, number: int) -> Work:
        """The work for a part of a run, whose only input has this number in the whole."""
        return self

    def warnings(self, counts: Counter[str]) -> Iterable[str]:
        """What every user should know of a run that ended with these counts."""
        return ()

    def header(self, columns: list[str]) -> list[str]:
        """The fields of the first line of the table's file."""
        return columns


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
        is_subjob: bool = False,
    ) -> None:
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise UsageError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
        self.sources = Sources.of(source)
        names_inputs = work.has_own_columns and not is_subjob
        self.input_names = _input_names(self.sources) if names_inputs else []
        """The values of the table's last column, which it has only with several inputs."""
        self._take_on(work)
        self.threads = threads
        self.progress = progress
        self.chunk_bytes = chunk_bytes
        self.is_subjob = is_subjob
        """True for a step of a larger job, which adds the column `input` and raises warnings."""
        self.counts = Counter[str]()
        self.notes: list[Note] = []
        self._last_note_is_provisional = False

    def _take_on(self, work: Work) -> None:
        self.work, self.task = work, work.task()
        if self.input_names:
            self.task = self.task.with_input_column(self.input_names)

    def add_note(self, note: Note, is_provisional: bool = False) -> None:
        """Keeps a note, and raises it if it is a warning. The next replaces a provisional one."""
        if self._last_note_is_provisional:
            self.notes.pop()
        self.notes.append(note)
        self._last_note_is_provisional = is_provisional
        if note.is_warning and not self.is_subjob:
            warn(note)

    def pieces(
        self, *, as_text: bool = False, as_columns: bool = True, gzipped: Sequence[str] = ()
    ) -> Iterator[_core.Piece]:
        """The results in input order. Decisions are added to `notes` as they are made."""
        compute = CLUSTER_PIECES.get() or Job._local_pieces
        with ExitStack() as cleanup:
            if not self.is_subjob and (work := self.work.prepared(self, cleanup)) is not self.work:
                self._take_on(work)
            for piece in compute(self, as_text, as_columns, gzipped):
                for name, count in piece.counts:
                    self.counts[name] += count
                yield piece
        inputs = dict.fromkeys(note.input for note in self.notes)
        place = next(iter(inputs)) if len(inputs) == 1 else "the input"
        for warning in () if self.is_subjob else self.work.warnings(self.counts):
            self.add_note(Note.warning(place, warning))

    def _local_pieces(
        self, as_text: bool, as_columns: bool, gzipped: Sequence[str]
    ) -> Iterator[_core.Piece]:
        total = self.sources.size() if self.progress else None
        slices = self.sources.inputs()
        inputs, second = next(slices, []), list(islice(slices, 1))
        more = chain.from_iterable(chain(second, slices)) if second else None
        run = _core.Run(
            inputs, self.task, self.threads, self.chunk_bytes, as_text, as_columns, gzipped, more
        )
        for piece in run:
            for note, is_provisional in piece.notes:
                self.add_note(Note(*note), is_provisional)
            if piece.is_empty:
                continue
            if self.progress:
                self.progress(run.bytes_read, total)
            yield piece

    def table(self) -> Table:
        """All rows."""
        self.sources.allow_any_labels()
        return self._table_of(list(self.pieces()))

    def tables(self) -> Iterator[Table]:
        """The rows in batches, in memory that does not grow with the source."""
        self.sources.allow_any_labels()
        return (self._table_of([piece]) for piece in self.pieces() if piece.rows)

    def _table_of(self, pieces: list[_core.Piece]) -> Table:
        """Of the pieces that came last."""
        table = Table(self.task, pieces, self.notes)
        if self.sources.labels is None or "id" not in table:
            return table
        if "orf_id" in table:
            labels = self.sources.labels_of(table["id"])
        else:
            labels = self.sources.labels[
                self.counts["records"] - len(table) : self.counts["records"]
            ]
        return Table(self.task, pieces, self.notes, labels)

    def open_outputs(
        self, paths: Mapping[str, StrPath | None], *models: Model
    ) -> AbstractContextManager[dict[str, Output]]:
        """Opens the files to write, none of which may be an input or the file of a model."""
        inputs = chain(self.sources.paths, self.work.paths, *(model.paths for model in models))
        return open_outputs(paths, inputs)

    def write(
        self,
        outputs: Mapping[str, Output],
        readers: StreamReaders | None = None,
        observe: Callable[[Table], object] | None = None,
    ) -> Summary:
        """Gives each stream to the output or reader of its name, and `observe` each batch."""
        started = time.perf_counter()
        gzipped = [name for name, output in outputs.items() if output.gzipped]
        pieces = self.pieces(as_text=TABLE in outputs, as_columns=bool(observe), gzipped=gzipped)
        # The header waits for the first piece, so that an input of the wrong kind prints nothing.
        piece = next(pieces, None)
        if TABLE in outputs and (header := self.work.header(self.task.empty_piece().header)):
            outputs[TABLE].write(("\t".join(header) + "\n").encode())
        while piece:
            for name, content in piece.streams:
                if name in outputs:
                    outputs[name].write_raw(content)
                elif readers and name in readers:
                    readers[name](content)
            if observe and piece.rows:
                observe(Table(self.task, [piece], self.notes))
            piece = next(pieces, None)
        return Summary(self.counts, self.notes, time.perf_counter() - started)


def _input_names(sources: Sources) -> list[str]:
    if len(sources.paths) < 2 or isinstance(sources, Annotation):
        return []
    names = (os.fsencode(path).decode(errors="backslashreplace") for path in sources.paths)
    return [name.translate(_ESCAPES) for name in names]
