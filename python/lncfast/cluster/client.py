"""Hands a run's parts to a Dask cluster, and takes their results back in input order."""

from __future__ import annotations

import os
import pickle
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from functools import cached_property
from itertools import count, islice, zip_longest
from operator import getitem
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from lncfast import _core
from lncfast.cluster import worker
from lncfast.cluster.parts import Part, parts_of
from lncfast.engine.job import CLUSTER_PIECES, Job
from lncfast.engine.notes import Note
from lncfast.engine.optional_libraries import require_extra
from lncfast.errors import ClusterError, LncfastError, UsageError

if TYPE_CHECKING:
    from distributed import Client

# A slow task has small chunks, so this gives parts of 64 MiB to predict and of 128 KiB to fold.
_CHUNKS_IN_A_PART = 64
# Enough to keep workers busy while the earliest part is awaited, and few enough to bound memory.
_PARTS_PER_THREAD = 4


@contextmanager
def on_cluster(scheduler: str | Client, *, piece_bytes: int | None = None) -> Iterator[None]:
    """Inside this block, predictions, ORFs, classes and structures are written by a Dask cluster.

    `scheduler` is an address, or a `distributed.Client`, which is left open. The workers read the
    inputs, so they must see them at the same paths; this process writes the outputs, which are
    those of a local run. Plain FASTA is cut into pieces of about `piece_bytes`.
    """
    require_extra("cluster", "running on a cluster")
    if piece_bytes is not None and piece_bytes < 1:
        raise UsageError(f"piece_bytes must be 1 or more, not {piece_bytes}")
    with ExitStack() as cleanup:
        cluster = _Cluster(scheduler, piece_bytes, cleanup)
        cleanup.callback(CLUSTER_PIECES.reset, CLUSTER_PIECES.set(cluster.pieces))
        yield


class _Pending(NamedTuple):
    """A part, and Dask's futures of its blocks and of the first of them."""

    part: Part
    blocks: Any
    first: Any
    notes: Sequence[Note] = ()
    """On the whole file's orientation, which only the client sees."""


class _Cluster:
    def __init__(self, scheduler: str | Client, piece_bytes: int | None, cleanup: ExitStack):
        self._scheduler, self._piece_bytes, self._cleanup = scheduler, piece_bytes, cleanup

    @cached_property
    def _client(self) -> Any:
        """Connects only once a run has passed its checks."""
        if not isinstance(self._scheduler, str):
            return self._scheduler
        from distributed import Client
        from distributed.comm.addressing import get_address_host

        try:
            # A client that is given a malformed address takes a minute to close.
            get_address_host(self._scheduler)
            return self._cleanup.enter_context(Client(self._scheduler, set_as_default=False))
        except Exception as error:
            raise ClusterError(
                f"{self._scheduler}: no Dask scheduler answers ({_one_line(error)}); "
                "check the address, which looks like tcp://node1:8786"
            ) from error

    def pieces(
        self, job: Job, as_text: bool, as_columns: bool, gzipped: Sequence[str]
    ) -> Iterator[worker.SentPiece]:
        """`Job.pieces`, computed by the workers."""
        if as_columns:
            raise UsageError(
                "a cluster only writes files, and no report of classes; run this one locally"
            )
        files = parts_of(job.sources)
        for number, (file, name) in enumerate(zip_longest(files, job.input_names)):
            file.input_number, file.input_name = number, name
        run = worker.RunSettings(
            pickle.dumps(job.work), job.threads or 1, as_text, tuple(gzipped), _core.__version__
        )
        piece_bytes = self._piece_bytes or _CHUNKS_IN_A_PART * job.task.chunk_bytes
        done, total = 0, sum(file.bytes for file in files)
        for part, block in self._results(run, files, piece_bytes, bool(job.task.voting())):
            for note in block.notes:
                job.add_note(Note(*map(part.as_given, note)))
            yield from block.pieces
            if job.progress and block.is_last:
                done += part.bytes
                job.progress(done, total)

    def _results(
        self, run: worker.RunSettings, files: list[Part], piece_bytes: int, needs_votes: bool
    ) -> Iterator[tuple[Part, worker.Block]]:
        with _as_cluster_error():
            self._require_lncfast()
            sent = self._sent_once(run)
            for pending in self._in_turn(self._submitted(sent, files, piece_bytes, needs_votes)):
                yield pending.part, worker.Block(list(pending.notes))
                for block in self._blocks(pending):
                    yield pending.part, block

    def _require_lncfast(self) -> None:
        """A worker that cannot import its task dies, and the run would wait for another."""
        answers = self._client.run(resolve_name, "lncfast:__version__", on_error="return")
        for address, answer in answers.items():
            if isinstance(answer, ImportError):
                raise ClusterError(f"{address}: the worker cannot import lncfast; install it there")

    def _sent_once(self, run: worker.RunSettings) -> Any:
        """A future of the settings, which hold 25 MB for a model with a table of proteins."""
        from dask import config

        with config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}):
            return self._submit(copy, run, urgent=True)

    def _submit(self, function: Callable[..., object], *arguments: object, urgent: bool) -> Any:
        return self._client.submit(function, *arguments, pure=False, priority=int(urgent))

    def _submitted(
        self, run: Any, files: list[Part], piece_bytes: int, needs_votes: bool
    ) -> Iterator[_Pending]:
        """Submits a part each time that one is asked for."""
        for file in files:
            parts, tracker = list(file.split(piece_bytes)), _core.Tracker()
            strands: list[worker.StrandRuns | None] = []
            notes: list[Note] = []
            if needs_votes and len(parts) > 1:
                # A part's orientation depends on its neighbours, so all parts vote first.
                sizes = deque[int]()
                ballots = (self._submit(worker.vote, run, s, urgent=True) for s in parts)
                for ballot in self._in_turn(ballots):
                    if ballot.exception():
                        # The error waits its turn, since one in an earlier file must come first.
                        yield _Pending(file, ballot, ballot)
                        return
                    sizes.append(tracker.push(ballot.result()))
                    while sizes and (runs := tracker.take(sizes[0])) is not None:
                        strands.append(runs)
                        sizes.popleft()
                notes = [Note(*note) for note in tracker.finish(os.fspath(file.paths[0]))]
                strands += map(tracker.take, sizes)
            for part, runs in zip_longest(parts, strands):
                blocks = self._submit(worker.compute, run, part, runs, urgent=False)
                first = self._submit(getitem, blocks, 0, urgent=True)
                yield _Pending(part, blocks, first, notes if part.index == 0 else ())

    def _in_turn[Submitted](self, submitted: Iterator[Submitted]) -> Iterator[Submitted]:
        """Yields in order, with a few more submitted for each thread that the cluster has."""
        window = deque[Submitted]()
        try:
            while True:
                room = _PARTS_PER_THREAD * max(1, sum(self._client.nthreads().values()))
                window.extend(islice(submitted, max(0, room - len(window))))
                if not window:
                    return
                yield window.popleft()
        finally:
            # Dask drops the work of a future that nobody holds.
            window.clear()

    def _blocks(self, pending: _Pending) -> Iterator[worker.Block]:
        future = pending.first
        for following in count(1):
            try:
                block: worker.Block = pickle.loads(future.result())
            except LncfastError as error:
                raise type(error)(pending.part.as_given(str(error))) from None
            if block.is_last:
                yield block
                return
            future = self._submit(getitem, pending.blocks, following, urgent=True)
            yield block


@contextmanager
def _as_cluster_error() -> Iterator[None]:
    """Dask passes on whatever went wrong on any machine, so there is no narrower class."""
    try:
        yield
    except LncfastError:
        raise
    except Exception as error:
        raise ClusterError(
            f"the cluster failed ({_one_line(error)}); check that the scheduler and the workers "
            "are up, have lncfast installed and have memory to spare"
        ) from error


def _one_line(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]
