"""An annotation and its genome as a source of transcripts."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lncfast import _core
from lncfast.engine.sources import STANDARD_STREAM, Source, Sources, StrPath, require_files
from lncfast.errors import UsageError

_LONG_PATH = 1024


def genome_of(source: Any, given: StrPath | None) -> StrPath | None:
    """The genome that was given, or else the source itself if it is GFF3 that ends in sequences."""
    path = source[0] if isinstance(source, list) and len(source) == 1 else source
    is_path = isinstance(path, os.PathLike) or (isinstance(path, str) and len(path) < _LONG_PATH)
    if given is None and is_path:
        name: str = os.fspath(path)
        if name != STANDARD_STREAM and os.path.isfile(name) and _core.embeds_genome(name):  # noqa: PTH113
            return name
    return given


class Annotation(Sources):
    """The transcripts of one GTF, GFF3 or BED file. `paths` has it, the genome and a reference."""

    __slots__ = ("any_splice_sites",)

    def __init__(
        self,
        source: Source | Sources,
        genome: StrPath,
        reference: StrPath | None = None,
        *,
        any_splice_sites: bool = False,
    ) -> None:
        if isinstance(source, Sources):
            source = source.paths
        super().__init__(Path(source) if isinstance(source, str) else source)
        self.any_splice_sites = any_splice_sites
        if len(self.paths) != 1:
            raise UsageError("with a genome, the input is one annotation file; merge several first")
        self.paths += [genome] if reference is None else [genome, reference]
        require_files(self.paths)
        if [os.fspath(path) for path in self.paths].count(STANDARD_STREAM) > 1:
            raise UsageError("only one file can be standard input; name the others")

    def inputs(self) -> Iterator[list[_core.Input]]:
        path, genome, *reference = (os.fspath(file) for file in self.paths)
        known = reference[0] if reference else None
        yield [_core.Input.annotation(path, genome, known, self.any_splice_sites)]

    def size(self) -> int | None:
        return Sources(self.paths[:1]).size()
