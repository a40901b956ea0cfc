"""The class of a non-coding RNA."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from lncfast import _core
from lncfast.engine.job import Job, Work
from lncfast.engine.model import ModelLike, ShippedName, load_model
from lncfast.engine.sources import Source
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
