"""Takes the items out of dicts, series, arrays and tables, without importing their libraries."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from lncfast.engine.table import Table
from lncfast.errors import InputError, InputTypeError

# The core ends an id at the first of these.
_BLANKS = " \t\n\r\f"
_UNDERSCORES = str.maketrans(_BLANKS, "_" * len(_BLANKS))
# How Python, NumPy, pandas and masked arrays print a missing value.
_MISSING = ("None", "nan", "<NA>", "--")


def unpack(container: Any, column: str = "sequence") -> tuple[list[str] | None, Iterable[Any]]:
    """The keys, if it has any, and the items. A lazy iterable stays lazy.

    Of one of our tables, the items are in `column`.
    """
    if isinstance(container, (list, tuple)):
        return None, container
    if isinstance(container, Table):
        if column not in container:
            raise InputTypeError(f"got a table of results without {column}s; pass its source")
        return _as_text(container.get("title", container["id"])), list(container[column])
    if isinstance(container, Mapping):
        return _as_text(container), list(container.values())
    # Attributes are looked up on the type: a series or a table also has one for each of its labels.
    kind = type(container)
    if hasattr(kind, "read"):
        raise InputTypeError("got an open file; pass its path, or its content from .read()")
    if hasattr(kind, "collect_schema") and not hasattr(kind, "shape"):
        raise InputTypeError("got a lazy table; collect it, and pass one of its columns")
    if (names := _column_names(container)) is not None:
        container = _only_column(container, names)
    if hasattr(container, "iloc"):
        return _as_text(container.index), list(container)
    if hasattr(container, "to_pylist"):
        return None, container.to_pylist()
    if getattr(container, "ndim", 1) != 1:
        if container.shape[1:] not in ((), (1,)):
            raise InputTypeError(f"got an array of shape {container.shape}; pass one column of it")
        return None, container.ravel().tolist()
    try:
        return None, iter(container)
    except TypeError:
        raise InputTypeError(f"got {described(container)}; pass paths or sequences") from None


def index_of(container: Any) -> Any:
    """That of a pandas series or frame, or else None."""
    return container.index if hasattr(type(container), "iloc") else None


def as_ids(keys: list[str], index: Any) -> list[str]:
    """The text of each label of a pandas index, with `_` for each blank.

    Labels that differ get ids that differ: beside `a_b`, the id of `a b` is `a_b_`.
    """
    ids = [key.translate(_UNDERSCORES) for key in keys] if _has_blank("".join(keys)) else keys[:]
    if len(set(ids)) < len(index.unique()):
        labels = index.factorize(use_na_sentinel=False)[0]
        owners: dict[str, int] = {}
        for place in sorted(range(len(ids)), key=lambda place: ids[place] != keys[place]):
            while owners.setdefault(ids[place], labels[place]) != labels[place]:
                ids[place] += "_"
    return ids


def _has_blank(text: str) -> bool:
    return any(blank in text for blank in _BLANKS)


def require_ids(keys: list[str]) -> None:
    """Refuses a key that would be cut short as an id, and so no longer find its row."""
    if _has_blank("".join(keys)):
        key = next(filter(_has_blank, keys))
        raise InputError(
            f"the name {key[:100]!r} has a space, a tab or a line break, which no id can hold; "
            "replace them with _, or keep only the first word"
        )


def described(item: object) -> str:
    """How a message names an object of the wrong type."""
    kind = type(item).__name__
    if str(item) in _MISSING:
        return f"a missing value ({item}, of type {kind})"
    return f"an object of type {kind}"


def _as_text(keys: Iterable[object]) -> list[str]:
    if isinstance(next(iter(keys), None), bytes):
        return [os.fsdecode(key) if isinstance(key, bytes) else str(key) for key in keys]
    return list(map(str, keys))


def _column_names(container: Any) -> list[Any] | None:
    """Those of a table of pyarrow, pandas or polars, or of an array of records."""
    for attribute in ("column_names", "columns"):
        if hasattr(type(container), attribute):
            return list(getattr(container, attribute))
    names = getattr(getattr(container, "dtype", None), "names", None)
    return list(names) if isinstance(names, tuple) else None


def _only_column(table: Any, names: list[Any]) -> Any:
    if len(names) != 1:
        shown = ", ".join(map(repr, names[:8])) + (", ..." if names[8:] else "")
        raise InputTypeError(
            f"got a {type(table).__name__} with the columns [{shown}]; pass one column, such as "
            'table["sequence"], or dict(zip(table["id"], table["sequence"])) to keep the ids'
        )
    return table[names[0]]
