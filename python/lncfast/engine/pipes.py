"""Standard input and other pipes, for work that must look at an input before it reads it all."""

import os
from contextlib import ExitStack
from pathlib import Path

from lncfast import _core
from lncfast.errors import InputError

# Enough for a chunk of records, also in the largest block of bzip2.
_HEAD_BYTES = 2 << 20


class Pipe:
    """An input that can be read only once, of which the head has been read."""

    def __init__(self, path: str, is_standard: bool, cleanup: ExitStack) -> None:
        self._path, self._cleanup, self._is_saved = path, cleanup, False
        try:
            opened = os.dup(0) if is_standard else os.open(path, os.O_RDONLY)
            self._rest = cleanup.enter_context(os.fdopen(opened, "rb", buffering=0))
            self.head = bytearray()
            while len(self.head) < _HEAD_BYTES and (more := self._rest.read(_HEAD_BYTES)):
                self.head += more
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}") from error

    def save(self) -> None:
        """Copies the rest into a temporary file, so that it can be read again."""
        import shutil
        import tempfile

        try:
            copy = self._cleanup.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(self._rest, copy)
            copy.flush()
        except OSError as error:
            raise InputError(
                f"{self._path}: its genes need two readings, and it cannot be copied into "
                f"{Path(tempfile.gettempdir())}: {error.strerror}; pass a file, or set TMPDIR"
            ) from error
        self._rest, self._is_saved = copy, True  # type: ignore[assignment]

    def input(self) -> _core.Input:
        """All of it."""
        if self._is_saved:
            os.lseek(self._rest.fileno(), 0, os.SEEK_SET)
        return _core.Input.opened(self._path, bytes(self.head), self._rest.fileno())
