"""The class of a non-coding RNA."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from lncfast import _core
from lncfast.engine.job import TABLE, Job, Progress, Summary, Work
from lncfast.engine.model import ModelLike, ShippedName, load_model
from lncfast.engine.outputs import open_outputs
from lncfast.engine.sources import Source, StrPath
from lncfast.engine.table import Table
from lncfast.errors import UsageError

DEFAULT_MODEL = ShippedName("rna-classes")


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
    report: StrPath | None = None,
    model: ModelLike = DEFAULT_MODEL,
    strand: Literal["forward", "both"] = "forward",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Like `classify`, into a tab-separated file: this is `lncfast classify`.

    `report` gets an HTML page of counts and plots.
    """
    model = load_model(model)
    job = Job(source, Classification(model, strand), threads, progress=progress)
    inputs = [*job.sources.paths, *model.paths]
    with open_outputs({TABLE: output, "report": report}, inputs) as outputs:
        if report is None:
            return job.write(outputs)
        from lncfast.reports.runs import ClassReport

        page = ClassReport()
        summary = job.write(outputs, page.observe)
        outputs["report"].write(page.to_bytes(job, model, strand, summary))
        return summary
