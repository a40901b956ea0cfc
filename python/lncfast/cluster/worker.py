"""What a worker runs. Each function depends on its arguments alone, so Dask may run it again."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from lncfast import _core
from lncfast.cluster.parts import Part
from lncfast.engine.job import Job, Work
from lncfast.engine.notes import Note
from lncfast.errors import ClusterError

# The client takes a part's results one block at a time.
BLOCK_BYTES = 8 << 20
_unpickled: Callable[[bytes], Work] = lru_cache(maxsize=2)(pickle.loads)
type StrandRuns = list[tuple[str, int]]
"""Pairs of a decision on strands and the number of consecutive records that it holds for."""


@dataclass(frozen=True)
class RunSettings:
    """What all parts of a run have in common."""

    work: bytes
    """Pickled, so that a worker can tell that it has built this model before."""
    threads: int
    as_text: bool
    gzipped: tuple[str, ...]
    version: str

    def load(self) -> Work:
        if self.version != _core.__version__:
            raise ClusterError(
                f"a worker has lncfast {_core.__version__}, and this is {self.version}; "
                "install the same release on all"
            )
        return _unpickled(self.work)


@dataclass(frozen=True)
class SentPiece:
    """A `_core.Piece` with only what `Job.write` needs for files."""

    counts: list[tuple[str, int]]
    streams: list[tuple[str, bytes]]


@dataclass
class Block:
    """Consecutive results of a part."""

    notes: list[Note] = field(default_factory=list)
    pieces: list[SentPiece] = field(default_factory=list)
    is_last: bool = False


def _job(run: RunSettings, part: Part) -> tuple[Job, list[Note]]:
    """Each part of a file is read as the file's head says. The first part has the notes on that."""
    job = Job(part, run.load().from_input(part.input_number), run.threads, is_subjob=True)
    if part.count == 1:
        return job, []
    job.task, notes = job.task.for_parts_of(part.whole_file())
    return job, [Note(*note) for note in notes if part.index == 0]


def vote(run: RunSettings, part: Part) -> bytes:
    """What each of the part's records says about its orientation."""
    job, _ = _job(run, part)
    job.task = job.task.voting() or job.task
    return b"".join(votes for piece in job.pieces(as_columns=False) for _, votes in piece.streams)


def compute(run: RunSettings, part: Part, strands: StrandRuns | None) -> list[bytes]:
    """The part's blocks, pickled: Dask can weigh bytes, and spill them to disk."""
    job, notes = _job(run, part)
    if strands is not None:
        job.task = job.task.with_known_strands(strands)
    if part.input_name is not None:
        job.task = job.task.with_input_column([part.input_name])
    blocks, block, size = [], Block(), 0
    for piece in job.pieces(as_text=run.as_text, as_columns=False, gzipped=run.gzipped):
        block.pieces.append(SentPiece(piece.counts, piece.streams))
        size += sum(len(content) for _, content in block.pieces[-1].streams)
        if size >= BLOCK_BYTES:
            blocks.append(pickle.dumps(block))
            block, size = Block(), 0
    block.notes = job.notes + notes
    block.is_last = True
    return [*blocks, pickle.dumps(block)]
