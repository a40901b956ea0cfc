"""Secondary structures, pseudoknots included."""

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

DEFAULT_MODEL = ShippedName("fold")
_STREAMS = {"vienna": "vienna", "tsv": TABLE}


@dataclass
class Folding(Work):
    """The work of `fold`."""

    model: ModelLike = DEFAULT_MODEL

    def task(self) -> _core.Task:
        return _core.fold_task(load_model(self.model).evaluator(_core.FoldModel))


def fold(source: Source, *, model: ModelLike = DEFAULT_MODEL, threads: int | None = None) -> Table:
    """The columns `id`, `sequence` and `structure`: a dot-bracket, with `[]` for pseudoknots."""
    return Job(source, Folding(model), threads).table()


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
    with open_outputs({_STREAMS[format]: output}, [*job.sources.paths, *model.paths]) as outputs:
        return job.write(outputs)
