"""`lncfast fold`: structures as Vienna text or as a table."""

from typing import Literal

from lncfast.analysis.fold import DEFAULT_MODEL, Folding
from lncfast.engine.job import TABLE, Job, Progress, Summary
from lncfast.engine.model import ModelLike, load_model
from lncfast.engine.sources import Source, StrPath
from lncfast.errors import UsageError

_STREAMS = {"vienna": "vienna", "tsv": TABLE}


def write_structures(
    source: Source,
    output: StrPath,
    *,
    format: Literal["vienna", "tsv"] = "vienna",
    model: ModelLike = DEFAULT_MODEL,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Like `fold`, into a file: this is `lncfast fold`."""
    if format not in _STREAMS:
        raise UsageError(f"format must be vienna or tsv, not {format!r}")
    model = load_model(model)
    job = Job(source, Folding(model), threads, progress=progress)
    with job.open_outputs({_STREAMS[format]: output}, model) as outputs:
        return job.write(outputs)
