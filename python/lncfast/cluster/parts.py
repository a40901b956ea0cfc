"""The inputs of a run, cut into parts that another machine can read."""

import os
from collections.abc import Iterator
from copy import copy
from pathlib import Path

from lncfast import _core
from lncfast.engine.notes import renamed
from lncfast.engine.sources import Sources, StrPath, is_pipe
from lncfast.errors import ClusterError, UsageError

# These names lead to a different file in each process.
_PER_PROCESS = ("/dev/stdin", "/dev/fd/", "/proc/")


class Part(Sources):
    """One of `count` near-equal parts of a plain FASTA file, or all of any other input."""

    def __init__(self, whole: Sources) -> None:
        if not whole.paths:
            raise UsageError("a cluster reads files; write the sequences to one, and pass its path")
        # A worker has a working directory of its own.
        self._names = {_absolute(path): os.fspath(path) for path in whole.paths}
        self.paths = [_absolute(path) for path in whole.paths]
        self._whole = _with_paths(whole, self.paths)
        self._stamps = {path: _stamp(path) for path in self._names}
        self.bytes = Path(self.paths[0]).stat().st_size
        self.index, self.count = 0, 1
        self.input_number, self.labels = 0, None
        self.input_name: str | None = None
        """Its rows' value in the column `input`, if the table has one."""

    def split(self, part_bytes: int) -> Iterator[Part]:
        count = self._count_parts(part_bytes)
        for index in range(count):
            part = copy(self)
            part.index, part.count = index, count
            part.bytes = self.bytes * (index + 1) // count - self.bytes * index // count
            yield part

    def _count_parts(self, part_bytes: int) -> int:
        if type(self._whole) is not Sources or not os.access(self.paths[0], os.R_OK):
            return 1
        with Path(self.paths[0]).open("rb") as file:
            return -(-self.bytes // part_bytes) if file.read(1) == b">" else 1

    def inputs(self) -> Iterator[list[_core.Input]]:
        self._check_unchanged()
        if self.count == 1:
            yield from self._whole.inputs()
        else:
            yield [_core.Input.file(self.paths[0], self.index, self.count)]

    def whole_file(self) -> _core.Input:
        """The file that it is cut from."""
        self._check_unchanged()
        return _core.Input.file(self.paths[0], 0, 1)

    def _check_unchanged(self) -> None:
        for path, stamp in self._stamps.items():
            if _stamp(path) != stamp:
                raise ClusterError(
                    f"{path}: a worker finds no such file, or another; keep it unchanged, on a "
                    "file system that all workers share"
                )

    def as_given(self, message: str) -> str:
        """A worker's message, with the files named as the caller named them."""
        return renamed(message, self._names)


def parts_of(sources: Sources) -> list[Part]:
    """A part for each file, or one for files that are read together, as an annotation's are."""
    if type(sources) is not Sources or not sources.paths:
        return [Part(sources)]
    return [Part(_with_paths(sources, [path])) for path in sources.paths]


def _with_paths(sources: Sources, paths: list[StrPath]) -> Sources:
    other = copy(sources)
    other.paths = paths
    return other


def _absolute(path: StrPath) -> str:
    name, absolute = os.fspath(path), Path(path).absolute()
    if is_pipe(path) or str(absolute).startswith(_PER_PROCESS):
        raise UsageError(
            f"{name}: workers cannot read standard input or a pipe; save it to a file first"
        )
    return str(absolute)


def _stamp(path: str) -> tuple[int, int] | None:
    """Whole seconds, since some network file systems keep no more."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_size, int(status.st_mtime)
