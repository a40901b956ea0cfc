"""Coding or non-coding."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypedDict, Unpack

from lncfast import _core
from lncfast.errors import UsageError
from lncfast.job import TABLE, Job, Progress, Summary, Work
from lncfast.model import ModelLike, load_model
from lncfast.outputs import open_outputs
from lncfast.sources import Source, StrPath
from lncfast.table import Table

DEFAULT_MODEL = "universal"
MIN_LENGTH = 200
Strand: TypeAlias = Literal["auto", "forward", "both"]


class PredictOptions(TypedDict, total=False):
    """The keywords that `predict`, `iter_predict` and `write_predictions` share."""

    model: ModelLike
    """A shipped model's name, a model file, or a loaded model."""
    strand: Strand
    """`auto` decides from the head of each input."""
    threshold: float | None
    """The least probability that is called coding; by default, the model's."""
    genetic_code: int
    """An NCBI table number."""
    with_features: bool
    """Whether to append the model's features."""


@dataclass
class Prediction(Work):
    """The work of `predict`."""

    model: ModelLike = DEFAULT_MODEL
    strand: str = "auto"
    threshold: float | None = None
    genetic_code: int = 1
    with_features: bool = False
    min_length: int = MIN_LENGTH
    streams: tuple[str, ...] = ()
    """The files to fill beside the table, by the names of their keywords."""

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise UsageError(f"threshold must be from 0 to 1, not {self.threshold}")
        if not 0 <= self.min_length <= sys.maxsize:
            raise UsageError(f"the least length must be 0 or more, not {self.min_length}")
        self.model = load_model(self.model)

    def task(self) -> _core.Task:
        model = load_model(self.model).evaluator(_core.CodingModel)
        return _core.predict_task(
            model, self.strand, self.threshold, self.genetic_code, self.with_features, self
        )

    def after(self, decision: str) -> Work:
        return replace(self, strand=decision)


def predict(
    source: Source, *, threads: int | None = None, **options: Unpack[PredictOptions]
) -> Table:
    """Calls every record of `source` coding or non-coding, and finds its likeliest ORF.

    A source is a path, several paths, a sequence, a list or dict of sequences, FASTA text or
    Biopython records. `PredictOptions` lists the other keywords.
    """
    return Job(source, Prediction(**options), threads).table()


def iter_predict(
    source: Source,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[PredictOptions],
) -> Iterator[Table]:
    """Like `predict`, in batches: memory does not grow with the source."""
    return Job(source, Prediction(**options), threads, progress=progress).tables()


def write_predictions(
    source: Source,
    output: StrPath | None = None,
    *,
    lncrna: StrPath | None = None,
    coding: StrPath | None = None,
    cds: StrPath | None = None,
    proteins: StrPath | None = None,
    min_length: int = MIN_LENGTH,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[PredictOptions],
) -> Summary:
    """Like `predict`, into files: this is `lncfast predict`.

    `output` gets the table. `lncrna` gets the non-coding records of `min_length` or more, `coding`
    the coding ones, `cds` their ORFs and `proteins` the translations, all as FASTA.
    """
    files = {"lncrna": lncrna, "coding": coding, "cds": cds, "proteins": proteins}
    streams = tuple(name for name, path in files.items() if path is not None)
    work = Prediction(min_length=min_length, streams=streams, **options)
    job = Job(source, work, threads, progress=progress)
    model_path = load_model(work.model).path
    inputs = [*job.sources.paths, *([model_path] if model_path else [])]
    with open_outputs({TABLE: output, **files}, inputs) as outputs:
        return job.write(outputs)
