"""`lncfast classify`: the table of classes, and its report."""

from typing import Literal

from lncfast.analysis.classify import DEFAULT_MODEL, Classification
from lncfast.engine.job import TABLE, Job, Progress, Summary
from lncfast.engine.model import ModelLike, load_model
from lncfast.engine.sources import Source, StrPath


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
    with job.open_outputs({TABLE: output, "report": report}, model) as outputs:
        if report is None:
            return job.write(outputs)
        from lncfast.reports.runs import ClassReport

        page = ClassReport()
        summary = job.write(outputs, observe=page.observe)
        outputs["report"].write(page.to_bytes(job, model, strand))
        return summary
