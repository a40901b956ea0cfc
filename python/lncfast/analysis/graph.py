"""RNAcon's 20 graph properties of secondary structures."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from lncfast import _core
from lncfast.analysis.fold import DEFAULT_MODEL
from lncfast.engine.containers import described, require_ids, unpack
from lncfast.engine.job import Job, Progress, Work
from lncfast.engine.model import load_model
from lncfast.engine.sources import STANDARD_STREAM, Source, Sources, StrPath, require_files
from lncfast.engine.table import Table
from lncfast.errors import InputTypeError, UsageError

MAX_LENGTH = _core.MAX_GRAPH
"""The time is quadratic, so the properties of anything longer are NaN."""
type Structures = StrPath | Mapping[str, str] | Iterable[StrPath]
_NO_DOT_BRACKET = re.compile(r"[\w/]")


@dataclass
class GraphProperties(Work):
    """The work of `graph_properties`."""

    folds: bool = True

    def task(self) -> _core.Task:
        model = load_model(DEFAULT_MODEL).evaluator(_core.FoldModel) if self.folds else None
        return _core.graph_task(model)


class _GivenStructures(Sources):
    def __init__(self, structures: Structures) -> None:
        super().__init__([])
        self.entries: list[tuple[str, str]] = []
        is_one = isinstance(structures, (str, os.PathLike))
        keys, items = unpack([structures] if is_one else structures, "structure")
        items = list(items)
        if keys is None and items and _is_path(items[0]):
            self.paths = items
            require_files(items)
            return
        titles = keys or list(map(str, range(len(items))))
        require_ids(titles)
        self.entries = list(zip(titles, items, strict=True))
        for title, item in self.entries:
            if not isinstance(item, str):
                raise InputTypeError(
                    f"record {title!r} is {described(item)}, not a structure; "
                    "drop it, or give a dot-bracket as a str"
                )

    def inputs(self) -> Iterator[list[_core.Input]]:
        yield [*map(_core.structure_file, self.paths)] or [_core.structure_list(self.entries)]


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if item == STANDARD_STREAM:
        return True
    return bool(_NO_DOT_BRACKET.search(item)) and ("(" not in item or os.access(item, os.F_OK))


def graph_job(
    source: Source | None,
    structures: Structures | None,
    threads: int | None,
    progress: Progress | None = None,
) -> Job:
    """The job for whichever of `source` and `structures` is given."""
    if source is not None and structures is None:
        return Job(source, GraphProperties(), threads, progress=progress)
    if source is None and structures is not None:
        given = _GivenStructures(structures)
        return Job(given, GraphProperties(folds=False), threads, progress=progress)
    raise UsageError("give either sequences to fold or structures, but not both")


def graph_properties(
    source: Source | None = None,
    *,
    structures: Structures | None = None,
    threads: int | None = None,
) -> Table:
    """`id` and the 20 properties; `.matrix` is all of them as one array.

    The sequences of `source` are folded first. In their place, `structures` takes a dot-bracket,
    a list or dict of them, or files: Vienna, or tables with a `structure` column.
    """
    return graph_job(source, structures, threads).table()
