"""What a run tells its user beside its results."""

import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

_WARNING = "warning"
_PACKAGE = str(Path(__file__).parent.parent)


class LncfastWarning(UserWarning):
    """A result may not be what the caller expects, for a reason that only the caller can check."""


class Note(NamedTuple):
    """What was decided about one input and why; or, with the decision `warning`, a warning."""

    input: str
    decision: str
    message: str

    @classmethod
    def warning(cls, input: str, message: str) -> Note:
        return cls(input, _WARNING, message)

    @property
    def is_warning(self) -> bool:
        return self.decision == _WARNING

    def __str__(self) -> str:
        return f"{self.input}: {self.message}"


def notes_and_warnings(
    notes: Sequence[Note], text: Callable[[Note], str] = str
) -> dict[str, list[str]]:
    """The `text` of each note under `notes` or `warnings`, as all our JSON has them."""
    return {
        "notes": [text(note) for note in notes if not note.is_warning],
        "warnings": [text(note) for note in notes if note.is_warning],
    }


def renamed(message: str, names: Mapping[str, str]) -> str:
    """With each of some paths replaced by its name."""
    for path in sorted(names, key=len, reverse=True):
        message = message.replace(path, names[path])
    return message


def warn(message: object) -> None:
    """Warns at the line of the caller's program that led here."""
    from traceback import walk_stack

    files = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
    own_frames = sum(1 for _ in takewhile(lambda file: file.startswith(_PACKAGE), files))
    warnings.warn(str(message), LncfastWarning, stacklevel=own_frames + 1)
