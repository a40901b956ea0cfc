"""Turns whatever a caller passes as sequences into the core's inputs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from lncfast import _core
from lncfast.errors import InputError, MissingInputError


class SequenceRecord(Protocol):
    """What is used of a Biopython `SeqRecord`."""

    @property
    def id(self) -> str | None: ...
    @property
    def seq(self) -> object: ...


StrPath: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = (
    StrPath
    | bytes
    | SequenceRecord
    | Mapping[str, str | bytes | SequenceRecord]
    | Iterable[StrPath | bytes | SequenceRecord]
)

STANDARD_STREAM = "-"
# More than the head that decides the strand, so that the first slice holds all of it.
_SLICE = 20_000
_LONGEST_NAME = 255
_MARK_OF_A_PATH = re.compile(r"[^\w\s.-]|\.[a-z]|_", re.IGNORECASE)


class Sources:
    """A source sorted into files and sequences in memory. Missing files are refused at once."""

    __slots__ = ("_content", "_items", "_titles", "paths")

    def __init__(self, source: Source) -> None:
        self.paths: list[StrPath] = []
        self._content: bytes | None = None
        self._titles: list[str] | None = None
        self._items: Iterable[Any] = []
        if isinstance(source, str) and source[:100].lstrip()[:1] in (">", "@") and "\n" in source:
            self._content = source.encode(errors="surrogateescape")
        elif isinstance(source, bytes) and not source[:20].isalpha():
            self._content = source
        elif isinstance(source, (str, bytes, os.PathLike)) or _is_one_sequence(source):
            self._sort([source])
        elif isinstance(source, Mapping):
            self._titles, self._items = list(map(str, source)), list(source.values())
        elif hasattr(source, "read") and hasattr(source, "fileno"):
            raise TypeError("pass a file's path or its content, not an open file")
        elif hasattr(source, "to_dict") and hasattr(source, "iloc"):
            self._titles = [str(label) for label in source.index]  # type: ignore[union-attr]
            self._items = list(source)  # type: ignore[arg-type]
        else:
            self._sort(source)  # type: ignore[arg-type]

    @staticmethod
    def of(source: Source | Sources) -> Sources:
        """`source`, sorted unless it already is."""
        return source if isinstance(source, Sources) else Sources(source)

    @classmethod
    def of_sequences(cls, sequences: list[Any]) -> Sources:
        """Sequences, none of which is ever taken for a path."""
        sources = cls([])
        sources._items = sequences
        return sources

    def _sort(self, items: Iterable[Any]) -> None:
        if isinstance(items, list):
            first = items[:1]
        else:
            rest = iter(items)
            first = list(islice(rest, 1))
            items = chain(first, rest)
        if first and _is_path(first[0]):
            self.paths = list(items)
            require_files(self.paths)
        else:
            self._items = items

    def inputs(self) -> Iterator[list[_core.Input]]:
        """The inputs of one run after another: only a lazy iterable needs more than one."""
        if self.paths:
            yield [_core.Input.file(path) for path in self.paths]
        elif self._content is not None:
            yield [_core.Input.content("text", self._content)]
        elif isinstance(self._items, list):
            yield [_in_memory(self._items, self._titles, 0)]
        else:
            for start in count(0, _SLICE):
                items = list(islice(self._items, _SLICE))
                if not items:
                    return
                yield [_in_memory(items, None, start)]

    def size(self) -> int | None:
        """The bytes on disk, if all inputs are regular files."""
        files = [Path(path) for path in self.paths]
        if files and all(file.is_file() for file in files):
            return sum(file.stat().st_size for file in files)
        return None


def require_files(paths: Iterable[StrPath]) -> None:
    """Refuses a missing file or a folder before any work is done."""
    for path in paths:
        if os.fspath(path) == STANDARD_STREAM:
            continue
        if not os.access(path, os.F_OK):
            raise MissingInputError(f"{os.fspath(path)}: no such file; check the path")
        if Path(path).is_dir():
            raise InputError(f"{os.fspath(path)}: is a folder; pass the files in it")


def _is_one_sequence(source: object) -> bool:
    """Whether it is a Biopython `SeqRecord` or `Seq`, both of which can be iterated."""
    return hasattr(source, "reverse_complement")


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > _LONGEST_NAME:
        return "/" in item[:_LONGEST_NAME] and "\n" not in item
    if item == STANDARD_STREAM or _MARK_OF_A_PATH.search(item) or os.access(item, os.F_OK):
        return True
    # A mistyped name such as "data" is all IUPAC letters, but hardly a sequence.
    letters = "".join(filter(str.isalpha, item)).upper()
    return len(item) < 20 and not set(letters) <= set("ACGTUN")


def _in_memory(items: list[Any], titles: list[str] | None, start: int) -> _core.Input:
    try:
        return _core.Input.sequences(items, titles, start)
    except TypeError:
        pass
    if titles is None:
        titles = [str(getattr(item, "id", place)) for place, item in enumerate(items, start)]
    return _core.Input.sequences([_letters(item) for item in items], titles, start)


def _letters(item: Any) -> str | bytes:
    sequence = getattr(item, "seq", item)
    if isinstance(sequence, (str, bytes)):
        return sequence
    if _is_one_sequence(sequence):
        return bytes(sequence)
    kind = type(sequence).__name__
    raise TypeError(f"a sequence must be a str, bytes or a Biopython record, not {kind}")
