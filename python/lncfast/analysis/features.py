"""Numbers that describe sequences."""

from __future__ import annotations

import os
import time
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lncfast import _core
from lncfast.analysis.records import one_sequence
from lncfast.engine.job import TABLE, Job, Progress, Summary, Work
from lncfast.engine.outputs import Output, open_outputs
from lncfast.engine.sources import SequenceRecord, Source, StrPath
from lncfast.engine.table import Table

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass
class Features(Work):
    """The work of `features`."""

    genetic_code: int = 1
    kmer: int | None = None

    def task(self) -> _core.Task:
        if self.kmer is not None:
            return _core.kmer_task(self.kmer, trimmed=False)
        return _core.lncrnapred_feature_task(self.genetic_code)


def features(
    source: Source, *, kmer: int | None = None, genetic_code: int = 1, threads: int | None = None
) -> Table:
    """`id` and the 89 features of LncRNApred; `.matrix` is all of them as one array.

    With `kmer`, from 1 to 5, the features are the shares of the k-mers of that length.
    """
    return Job(source, Features(genetic_code, kmer), threads).table()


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
    return write_matrix(job, output)


def write_matrix(job: Job, output: StrPath) -> Summary:
    """Writes a job's table of features as text or, for a name in `.npz`, as NumPy arrays."""
    with open_outputs({TABLE: output}, job.sources.paths) as outputs:
        if os.fspath(output).lower().endswith(".npz"):
            return _write_arrays(job, outputs[TABLE])
        return job.write(outputs)


def _write_arrays(job: Job, output: Output) -> Summary:
    import numpy as np

    started, table = time.perf_counter(), job.table()
    arrays = {name: a.astype(str) if a.dtype == object else a for name, a in dict(table).items()}
    with output.as_file() as file:
        np.savez(file, **arrays)  # type: ignore[arg-type]
    return Summary(Counter(records=len(table)), [], time.perf_counter() - started)


def spectrum(sequence: str | bytes | SequenceRecord) -> NDArray[np.float64]:
    """The power P[k] for k from 0 to N - 1, summed over the four bases (LncRNApred's eq. 9)."""
    return _core.spectrum(one_sequence(sequence))
