"""The class of a non-coding RNA."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from lncfast import _core
from lncfast.errors import UsageError
from lncfast.job import TABLE, Job, Progress, Summary, Work
from lncfast.model import ModelLike, load_model
from lncfast.outputs import open_outputs
from lncfast.sources import Source, StrPath
from lncfast.table import Table

DEFAULT_MODEL = "rna-classes"


@dataclass
class Classification(Work):
    """The work of `classify`."""

    model: ModelLike = DEFAULT_MODEL
    strand: str = "forward"

    def task(self) -> _core.Task:
        if self.strand not in ("forward", "both"):
            raise UsageError(f"strand must be forward or both, not {self.strand!r}")
        model = load_model(self.model).evaluator(_core.ClassModel)
        return _core.classify_task(model, self.strand == "both")


def classify(
    source: Source,
    *,
    model: ModelLike = DEFAULT_MODEL,
    strand: Literal["forward", "both"] = "forward",
    threads: int | None = None,
) -> Table:
    """The columns `id`, `length`, `class`, `probability` and `best_class`.

    `class` is `other` where no class is likely enough; `best_class` is the likeliest all the same.
    """
    return Job(source, Classification(model, strand), threads).table()


def write_classes(
    source: Source,
    output: StrPath,
    *,
    model: ModelLike = DEFAULT_MODEL,
    strand: Literal["forward", "both"] = "forward",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Like `classify`, into a tab-separated file: this is `lncfast classify`."""
    model = load_model(model)
    job = Job(source, Classification(model, strand), threads, progress=progress)
    with open_outputs({TABLE: output}, [*job.sources.paths, *model.paths]) as outputs:
        return job.write(outputs)
