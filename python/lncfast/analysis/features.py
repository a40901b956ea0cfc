"""Numbers that describe sequences."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lncfast import _core
from lncfast.analysis.records import one_sequence
from lncfast.engine.job import Job, Work
from lncfast.engine.sources import SequenceRecord, Source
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


def spectrum(sequence: str | bytes | SequenceRecord) -> NDArray[np.float64]:
    """The power P[k] for k from 0 to N - 1, summed over the four bases (LncRNApred's eq. 9)."""
    return _core.spectrum(one_sequence(sequence))
