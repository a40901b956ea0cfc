"""Genes without an annotation. A first pass finds those that code, wherever their isoforms lie."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace

from lncfast import _core
from lncfast.engine.job import CLUSTER_PIECES, Job, Progress, Work


@dataclass(frozen=True)
class FastaGenes:
    """What one pass knows of the genes."""

    coding: bytes | None = None
    """The core's numbers for the genes with a coding isoform, once the first pass is over."""
    memory: _core.CallMemory | None = None
    first_input: int = 0

    def for_core(self, table: _core.GeneMap | None) -> _core.FastaGenes:
        return _core.FastaGenes(table, self.first_input, self.coding, self.memory)


def find_coding_genes(
    job: Job, work_with: Callable[[FastaGenes], Work], has_map: bool, cleanup: ExitStack
) -> FastaGenes | None:
    """Reads the job's source once, unless nothing groups its records into genes."""
    if not has_map and not any(map(_core.ids_name_genes, job.sources.heads(cleanup))):
        return None
    is_local = CLUSTER_PIECES.get() is None
    if is_local:
        job.sources.allow_rereading(cleanup)
    genes = FastaGenes(memory=_core.CallMemory() if is_local else None)
    progress, job.progress = _half(job.progress, 0), _half(job.progress, 1)
    first = Job(
        job.sources,
        work_with(genes),
        job.threads,
        progress=progress,
        chunk_bytes=job.chunk_bytes,
        is_subjob=True,
    )
    pieces = first.pieces(as_columns=False)
    return replace(genes, coding=b"".join(part for piece in pieces for _, part in piece.streams))


def _half(progress: Progress | None, which: int) -> Progress | None:
    """Shows a pass as the first or the second half of the run."""
    return progress and (lambda done, total: progress((which * (total or 0) + done) // 2, total))
