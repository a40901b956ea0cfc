"""What a worker runs. Each function depends on its arguments alone, so Dask may run it again."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from lncfast import _core
from lncfast.cluster.shares import Share
from lncfast.engine.job import Job, Work
from lncfast.engine.notes import Note
from lncfast.errors import ClusterError

# The client takes a share's results one block at a time.
BLOCK_BYTES = 8 << 20
StrandRuns: TypeAlias = list[tuple[str, int]]
"""How to read a share's records, and for how many in a row."""


@dataclass(frozen=True)
class Order:
    """What all shares of a run have in common."""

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
    """A `_core.Piece` without its columns."""

    rows: int
    counts: list[tuple[str, int]]
    streams: list[tuple[str, bytes]]


@dataclass
class Block:
    """Consecutive results of a share."""

    notes: list[Note] = field(default_factory=list)
    pieces: list[SentPiece] = field(default_factory=list)
    is_last: bool = False


@lru_cache(maxsize=2)
def _unpickled(content: bytes) -> Work:
    work: Work = pickle.loads(content)
    return work


def vote(order: Order, share: Share) -> bytes:
    """What each of the share's records says about its orientation."""
    job = Job(share, order.load(), order.threads, is_subjob=True)
    job.task = job.task.voting() or job.task
    return b"".join(votes for piece in job.pieces(as_columns=False) for _, votes in piece.streams)


def compute(order: Order, share: Share, strands: StrandRuns | None) -> list[bytes]:
    """The share's blocks, pickled: Dask can weigh bytes, and spill them to disk."""
    job = Job(share, order.load(), order.threads, is_subjob=True)
    if strands is not None:
        job.task = job.task.with_known_strands(strands)
    if share.input_name is not None:
        job.task = job.task.with_input_column([share.input_name])
    blocks, block, size = [], Block(), 0
    for piece in job.pieces(as_text=order.as_text, as_columns=False, gzipped=order.gzipped):
        block.pieces.append(SentPiece(piece.rows, piece.counts, piece.streams))
        size += sum(len(content) for _, content in block.pieces[-1].streams)
        if size >= BLOCK_BYTES:
            blocks.append(pickle.dumps(block))
            block, size = Block(), 0
    block.notes = job.notes
    block.is_last = True
    return [*blocks, pickle.dumps(block)]
