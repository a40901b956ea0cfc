"""Secondary structures, pseudoknots included."""

from dataclasses import dataclass

from lncfast import _core
from lncfast.engine.job import Job, Work
from lncfast.engine.model import ModelLike, ShippedName, load_model
from lncfast.engine.sources import Source
from lncfast.engine.table import Table

DEFAULT_MODEL = ShippedName("fold")


@dataclass
class Folding(Work):
    """The work of `fold`."""

    model: ModelLike = DEFAULT_MODEL

    def task(self) -> _core.Task:
        return _core.fold_task(load_model(self.model).evaluator(_core.FoldModel))


def fold(source: Source, *, model: ModelLike = DEFAULT_MODEL, threads: int | None = None) -> Table:
    """The columns `id`, `sequence` and `structure`: a dot-bracket, with `[]` for pseudoknots."""
    return Job(source, Folding(model), threads).table()
