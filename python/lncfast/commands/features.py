"""`lncfast features`: a table of features as text or as NumPy arrays."""

import os
import time

from lncfast.analysis.features import Features
from lncfast.analysis.graph import Structures, graph_job
from lncfast.engine.job import TABLE, Job, Progress, Summary
from lncfast.engine.sources import Source, StrPath


def write_features(
    source: Source,
    output: StrPath,
    *,
    kmer: int | None = None,
    genetic_code: int = 1,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Like `features`, into a tab-separated or `.npz` file: this is `lncfast features`."""
    job = Job(source, Features(genetic_code, kmer), threads, progress=progress)
    return _write_matrix(job, output)


def write_graph_properties(
    source: Source | None,
    output: StrPath,
    *,
    structures: Structures | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Like `graph_properties`, into a table or `.npz` file: this is `lncfast features --graph`."""
    return _write_matrix(graph_job(source, structures, threads, progress), output)


def _write_matrix(job: Job, output: StrPath) -> Summary:
    with job.open_outputs({TABLE: output}) as outputs:
        if not os.fspath(output).lower().endswith(".npz"):
            return job.write(outputs)
        from lncfast.commands.npz import write_npz

        started = time.perf_counter()
        write_npz(job, outputs[TABLE])
        return Summary(job.counts, job.notes, time.perf_counter() - started)
