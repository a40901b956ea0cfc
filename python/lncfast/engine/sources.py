"""Turns whatever a caller passes as sequences into the core's inputs."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, Protocol

from lncfast import _core
from lncfast.engine.bare_text import SHORT_TEXT, fault_of, is_plain
from lncfast.engine.containers import as_ids, described, index_of, require_ids, unpack
from lncfast.engine.pipes import Pipe
from lncfast.engine.table import Table
from lncfast.errors import InputError, InputTypeError, MissingInputError


class SequenceRecord(Protocol):
    """What is used of a Biopython `SeqRecord`."""

    @property
    def id(self) -> str | None: ...
    @property
    def seq(self) -> object: ...


type StrPath = str | os.PathLike[str]
type Source = (
    StrPath
    | bytes
    | SequenceRecord
    | Table
    | Mapping[str, str | bytes | SequenceRecord]
    | Iterable[StrPath | bytes | SequenceRecord]
)

STANDARD_STREAM = "-"
_LAZY_ITEMS_AT_A_TIME = 20_000
_LONGEST_NAME = 255
_FEWEST_IUPAC_LETTERS = 20
_TITLE = re.compile(r"[\s\ufeff]*[>@]")
_MARK_OF_A_PATH = re.compile(r"[^\w\s.-]|\.[a-z]|_", re.IGNORECASE)
_SHORT_SEQUENCE = re.compile(r"\s*|(\s*\d+\s)?[\s-]*[ACGTUN][ACGTUN\s.-]*", re.IGNORECASE)
_NO_ID = (None, "<unknown id>")
_ONE_KIND = "a list holds either paths or sequences, so pass each kind by itself"


class Sources:
    """A source sorted into files and sequences in memory. Missing files are refused at once.

    A dict's keys become ids, so they must be single words, unless `shows_ids` is false.
    """

    __slots__ = (
        "_content",
        "_items",
        "_may_hold_paths",
        "_pipes",
        "_shows_ids",
        "_titles",
        "labels",
        "paths",
    )

    def __init__(self, source: Source, *, shows_ids: bool = True) -> None:
        self.paths: list[StrPath] = []
        self.labels: Any = None
        """The index of a pandas series, which its tables get back."""
        self._pipes: dict[int, Pipe] = {}
        self._content: bytes | None = None
        self._titles: list[str] | None = None
        self._items: Iterable[Any] = []
        self._shows_ids, self._may_hold_paths = shows_ids, False
        if isinstance(source, str):
            if _TITLE.match(source) and ("\n" in source or "\r" in source):
                self._content = _encoded(source)
            elif _is_path(source):
                self.paths = [source]
            else:
                self._items = [source]
        elif isinstance(source, (bytes, bytearray, memoryview)):
            if bytes(source[:20]).isalpha():
                self._items = [bytes(source)]
            else:
                self._content = bytes(source)
        elif isinstance(source, os.PathLike) or is_one_sequence(source):
            self._sort([source])
        else:
            self._titles, self._items = unpack(source)
            self.labels = index_of(source)
            # A table's titles are those of a file.
            self._shows_ids &= not isinstance(source, Table)
            if self._titles is None:
                self._sort(self._items)
        if self.paths:
            require_files(self.paths)

    @staticmethod
    def of(source: Source | Sources, *, shows_ids: bool = True) -> Sources:
        """`source`, sorted unless it already is."""
        return source if isinstance(source, Sources) else Sources(source, shows_ids=shows_ids)

    @classmethod
    def of_sequences(cls, sequences: list[Any]) -> Sources:
        """Sequences, none of which is ever taken for a path."""
        sources = cls([], shows_ids=False)
        sources._items, sources._may_hold_paths = sequences, False
        return sources

    def _sort(self, items: Iterable[Any]) -> None:
        if isinstance(items, (list, tuple)):
            first = list(items[:1])
        else:
            rest = iter(items)
            first = list(islice(rest, 1))
            items = chain(first, rest)
        if first and _starts_with_title(first[0]):
            self._content = _joined_lines(items)
        elif first and _is_path(first[0]):
            self.paths = list(items)
        else:
            self._items = items if isinstance(items, list) else iter(items)
            self._may_hold_paths = True

    def inputs(self) -> Iterator[list[_core.Input]]:
        """The core's inputs: one list of them, or for a lazy iterable a list for each slice."""
        if self.paths:
            yield [
                self._pipes[place].input() if place in self._pipes else _core.Input.file(path)
                for place, path in enumerate(self.paths)
            ]
        elif self._content is not None:
            yield [_core.Input.content("text", self._content)]
        elif isinstance(self._items, list):
            yield [self._in_memory(self._items, 0)]
        else:
            for start in count(0, _LAZY_ITEMS_AT_A_TIME):
                items = list(islice(self._items, _LAZY_ITEMS_AT_A_TIME))
                if not items:
                    return
                yield [self._in_memory(items, start)]

    def labels_of(self, ids: Iterable[str]) -> Any:
        """The index's entries for the ids that `allow_any_labels` gave them."""
        places = {title: place for place, title in enumerate(self._titles or ())}
        return self.labels[[places[name] for name in ids]]

    def allow_any_labels(self) -> None:
        """For a table that gets the index back, and so shows no id that stands for a label."""
        if self.labels is not None and self._titles:
            self._titles = as_ids(self._titles, self.labels)

    def heads(self, cleanup: ExitStack) -> Iterator[_core.Input]:
        """The start of each input, none of which is used up.

        Only the first pipe is among them, since a later one may not be written to until it ends.
        """
        if not self.paths and not isinstance(self._items, list):
            first = list(islice(self._items, _LAZY_ITEMS_AT_A_TIME))
            self._items = chain(first, self._items)
            yield self._in_memory(first, 0)
        elif not self.paths:
            yield from next(self.inputs())
        for place, path in enumerate(self.paths):
            if not is_pipe(path):
                yield _core.Input.file(path)
            elif not self._pipes:
                yield _core.Input.content("head", bytes(self._pipe(place, cleanup).head))

    def allow_rereading(self, cleanup: ExitStack) -> None:
        """Copies what can be read only once: a pipe to disk, and an iterator into memory."""
        self._items = list(self._items)
        for place, path in enumerate(self.paths):
            if is_pipe(path):
                self._pipe(place, cleanup).save()

    def _pipe(self, place: int, cleanup: ExitStack) -> Pipe:
        if place not in self._pipes:
            name = os.fspath(self.paths[place])
            self._pipes[place] = Pipe(name, name == STANDARD_STREAM, cleanup)
        return self._pipes[place]

    def _in_memory(self, items: list[Any], start: int) -> _core.Input:
        titles = self._titles
        try:
            records = _core.Input.sequences(items, titles, start)
        except TypeError:
            if titles is None:
                titles = [_id_of(item, place) for place, item in enumerate(items, start)]
            items = list(map(_letters, items, titles, strict=True))
            records = _core.Input.sequences(items, titles, start)
        if titles and self._shows_ids:
            require_ids(titles)
        for place in _core.irregular_texts(items, SHORT_TEXT):
            if not is_plain(items[place]) and (fault := self._fault_of(_decoded(items[place]))):
                name = titles[place] if titles else str(start + place)
                raise InputError(f"record {name!r} {fault}")
        return records

    def _fault_of(self, text: str) -> str | None:
        is_one_word = " " not in text and not _TITLE.match(text)
        if self._may_hold_paths and is_one_word and _is_path(text):
            return f"is {text[:_LONGEST_NAME]!r}, which looks like a path or a name; {_ONE_KIND}"
        return fault_of(text)

    def size(self) -> int | None:
        """The bytes on disk, if all inputs are regular files."""
        files = [Path(path) for path in self.paths]
        if files and all(file.is_file() for file in files):
            return sum(file.stat().st_size for file in files)
        return None


def require_files(paths: Iterable[StrPath]) -> None:
    """Refuses a missing file or a folder before any work is done."""
    for place, path in enumerate(paths):
        if not isinstance(path, (str, os.PathLike)):
            raise InputTypeError(f"item {place} is {described(path)}, not a path; {_ONE_KIND}")
        name = os.fspath(path)
        if name == STANDARD_STREAM:
            continue
        if not _exists(name):
            if place and not _is_path(path):
                raise InputError(f"item {place} is a sequence, and item 0 a path; {_ONE_KIND}")
            shown = name if name.isprintable() else repr(name)
            raise MissingInputError(f"{shown}: no such file; check the path")
        if Path(path).is_dir():
            raise InputError(f"{name}: is a folder; pass the files in it")


def is_pipe(path: StrPath) -> bool:
    """Whether it may be readable only once."""
    return os.fspath(path) == STANDARD_STREAM or not Path(path).is_file()


def _exists(name: str) -> bool:
    return "\0" not in name and os.access(name, os.F_OK)


def is_one_sequence(source: object) -> bool:
    """Whether it is a Biopython `SeqRecord` or `Seq`, both of which can be iterated."""
    return hasattr(type(source), "reverse_complement")


def _is_path(item: object) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > _LONGEST_NAME:
        return "/" in item[:_LONGEST_NAME] and "\n" not in item
    if item == STANDARD_STREAM or _exists(item):
        return True
    if "\n" in item.strip():
        return False
    if _MARK_OF_A_PATH.search(item):
        return True
    # A mistyped name such as "data" or "A549" is all IUPAC letters, but hardly a sequence.
    is_short = sum(map(str.isalpha, item)) < _FEWEST_IUPAC_LETTERS
    return is_short and not _SHORT_SEQUENCE.fullmatch(item)


def _encoded(text: str | bytes) -> bytes:
    return text.encode(errors="surrogateescape") if isinstance(text, str) else text


def _decoded(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode(errors="replace")


def _starts_with_title(item: object) -> bool:
    if not isinstance(item, (str, bytes)):
        return False
    return bool(_TITLE.match(text := _decoded(item))) and not _exists(text)


def _joined_lines(lines: Iterable[Any]) -> bytes:
    """A file's content, from its lines with or without their ends, or from its records."""
    if not isinstance(lines, (list, tuple)):
        raise InputError("got the lines of a file, one by one; pass its path, or a list of them")
    holds_records = "\n" in _decoded(lines[0]).strip()
    for place, line in enumerate(lines):
        if not isinstance(line, (str, bytes)):
            raise InputTypeError(f"item {place} is {described(line)}, not a line of text; drop it")
        if holds_records and line.strip() and not _TITLE.match(_decoded(line)):
            raise InputError(f"item {place} has no title, and item 0 has one; give each a title")
    return b"".join(_encoded(line).rstrip(b"\r\n") + b"\n" for line in lines)


def _id_of(item: object, place: int) -> str:
    name = getattr(item, "id", None)
    return str(place if name in _NO_ID else name)


def _letters(item: Any, title: str) -> str | bytes:
    sequence = getattr(item, "seq", item)
    if isinstance(sequence, (str, bytes)):
        return sequence
    if is_one_sequence(sequence):
        if not getattr(sequence, "defined", True):
            raise InputError(f"record {title!r} has a length but no letters; leave it out")
        return bytes(sequence)
    if isinstance(sequence, os.PathLike):
        raise InputTypeError(f"record {title!r} is a path, not a sequence; {_ONE_KIND}")
    remedy = "drop it, or give a str, bytes or a Biopython record"
    if isinstance(sequence, tuple) and len(sequence) == 2:
        remedy = "pass pairs of an id and a sequence as dict(pairs)"
    raise InputTypeError(f"record {title!r} is {described(sequence)}, not a sequence; {remedy}")
