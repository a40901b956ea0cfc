"""Libraries that only some features need."""

from importlib.util import find_spec

from lncfast.errors import LncfastError

_LIBRARIES = {
    "cluster": ["distributed"],
    "plots": ["matplotlib"],
    "web": ["fastapi", "matplotlib", "uvicorn", "xlsxwriter"],
}


class MissingExtraError(LncfastError, ImportError):
    """An optional library is not installed."""


def require_extra(extra: str, purpose: str) -> None:
    """Refuses before any work is done if a library of `extra` is absent. It imports none."""
    for library in _LIBRARIES[extra]:
        if find_spec(library) is None:
            raise MissingExtraError(
                f"{purpose} needs {library}, which is not installed; "
                f"run pip install '.[{extra}]' in lncfast's source folder"
            )
