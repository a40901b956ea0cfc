"""Standard output and standard error that may be full or closed."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from lncfast.engine.outputs import STANDARD_OUTPUT, as_output_error


class _Descriptor(io.RawIOBase):
    """Keeps a failure to write for later, because argparse and logging would hide it."""

    def __init__(self, number: int) -> None:
        self._number = number
        self.failure: OSError | None = None

    def fileno(self) -> int:
        return self._number

    def isatty(self) -> bool:
        return os.isatty(self._number)

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        try:
            return os.write(self._number, content)
        except OSError as error:
            self.failure = error
            return len(content)


def _as_text(descriptor: _Descriptor, original: TextIO | None) -> TextIO:
    if original is None:
        _occupy(descriptor.fileno())
    encoding = original.encoding if original else "utf-8"
    buffer = io.BufferedWriter(descriptor)
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)


def _occupy(closed: int) -> None:
    """Fills a closed descriptor, or an output file would get its number and what is printed.

    A folder serves, since it cannot be written to under any name, `/dev/stdout` included.
    """
    folder = os.open(os.sep, os.O_RDONLY)
    if folder != closed:
        os.dup2(folder, closed)
        os.close(folder)


@contextmanager
def checked_output() -> Iterator[None]:
    """Raises at the end of the block if what it printed could not be written."""
    descriptor = _Descriptor(1)
    with _as_text(descriptor, sys.stdout) as text, redirect_stdout(text):
        yield
    if descriptor.failure:
        with as_output_error(STANDARD_OUTPUT):
            raise descriptor.failure


@contextmanager
def unchecked_messages() -> Iterator[None]:
    """Drops the messages that standard error cannot take: they are no reason to lose the work."""
    with redirect_stderr(_as_text(_Descriptor(2), sys.stderr)) as text:
        try:
            yield
        finally:
            text.flush()
