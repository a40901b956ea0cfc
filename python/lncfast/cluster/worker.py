"""What a worker runs. Each function depends on its arguments alone, so Dask may run it again."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, field
from functools import lru_cache

from lncfast import _core
from lncfast.cluster.shares import Share
from lncfast.errors import ClusterError
from lncfast.job import Job, Work
from lncfast.table import Note

# The client takes a share's results one block at a time.
BLOCK_BYTES = 8 << 20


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


def survey(order: Order, whole: Share) -> list[Note]:
    """What a local run decides from the head of the file, which may span several parts."""
    job = Job(whole, order.load(), 1)
    next(job.pieces(as_columns=False), None)
    return job.notes


def compute(order: Order, share: Share, decided: list[Note]) -> list[bytes]:
    """The share's blocks, pickled: Dask can weigh bytes, and spill them to disk."""
    work = order.load().after(decided[0].decision) if decided else order.load()
    job = Job(share, work, order.threads)
    blocks, block, size = [], Block(), 0
    for piece in job.pieces(as_text=order.as_text, as_columns=False, gzipped=order.gzipped):
        block.pieces.append(SentPiece(piece.rows, piece.counts, piece.streams))
        size += sum(len(content) for _, content in block.pieces[-1].streams)
        if size >= BLOCK_BYTES:
            blocks.append(pickle.dumps(block))
            block, size = Block(), 0
    if share.part == 0:
        block.notes = decided or job.notes
    block.is_last = True
    return [*blocks, pickle.dumps(block)]
