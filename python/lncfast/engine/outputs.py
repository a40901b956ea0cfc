"""Output files that appear whole or not at all, and never in place of an input."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from lncfast.engine.sources import STANDARD_STREAM, StrPath
from lncfast.errors import OutputError

STANDARD_OUTPUT = "standard output"
_OTHER_COMPRESSION = (".bz2", ".xz", ".zst", ".zip", ".bgz")
# These name a descriptor that the caller opened, whatever kind of file is behind it.
_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


class Output:
    """One destination. A regular file is written under another name until `publish`."""

    def __init__(self, path: StrPath) -> None:
        given = os.fspath(path)
        self.name = STANDARD_OUTPUT if given == STANDARD_STREAM else given
        self.gzipped = given.lower().endswith(".gz")
        self._target = Path(given).resolve()
        self._draft: Path | None = None
        if given.lower().endswith(_OTHER_COMPRESSION):
            raise OutputError(f"{given}: outputs are plain or gzip; end the name in .gz")
        with as_output_error(self.name):
            self._descriptor = self._open(given)

    def _open(self, given: str) -> int:
        if given == STANDARD_STREAM:
            if sys.stdout is None:
                raise _closed(self.name)
            sys.stdout.flush()
            return os.dup(1)
        existing = _status(given, 1)
        if given.startswith(_DESCRIPTORS) or (existing and not stat.S_ISREG(existing.st_mode)):
            return os.open(given, os.O_WRONLY | os.O_APPEND)
        if given.endswith(os.sep) or (existing and not os.access(given, os.W_OK)):
            raise OutputError(f"{given}: is a folder or read-only; choose another name")
        self._draft = self._target.with_name(f".lncfast-{os.urandom(6).hex()}.part")
        descriptor = os.open(self._draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        if existing:
            with suppress(PermissionError):
                os.fchmod(descriptor, stat.S_IMODE(existing.st_mode))
        return descriptor

    def write(self, content: bytes) -> None:
        """Appends `content`, compressing it if the name asks for that."""
        if self.gzipped:
            import gzip

            content = gzip.compress(content, compresslevel=6, mtime=0)
        self.write_raw(content)

    def write_raw(self, content: bytes) -> None:
        """Appends bytes as they are: for a name in `.gz`, the caller has compressed them."""
        rest = memoryview(content)
        with as_output_error(self.name):
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]

    @contextmanager
    def as_file(self) -> Iterator[BinaryIO]:
        """For libraries that write to a file object. Nothing is compressed."""
        with as_output_error(self.name), os.fdopen(self._descriptor, "wb", closefd=False) as file:
            yield file

    def close(self) -> None:
        """Ends the writing. Some file systems report a full disk only now."""
        descriptor, self._descriptor = self._descriptor, -1
        if descriptor >= 0:
            with as_output_error(self.name):
                os.close(descriptor)

    def publish(self) -> None:
        """Gives the closed file its name."""
        if self._draft:
            with as_output_error(self.name):
                self._draft.replace(self._target)

    def discard(self) -> None:
        """Removes whatever was not published."""
        with suppress(OSError):
            self.close()
        if self._draft:
            self._draft.unlink(missing_ok=True)


@contextmanager
def as_output_error(name: str) -> Iterator[None]:
    """Turns a failure to write `name` into an `OutputError`, except for a pipe that was closed."""
    try:
        yield
    except BrokenPipeError, OutputError:
        raise
    except OSError as error:
        if error.errno == errno.EBADF:
            raise _closed(name) from error
        remedy = "check the folder and its free space"
        raise OutputError(f"{name}: cannot write: {error.strerror}; {remedy}") from error


def _closed(name: str) -> OutputError:
    return OutputError(f"{name}: cannot write: it is closed; send it to a file or a pipe")


@contextmanager
def open_outputs(
    paths: Mapping[str, StrPath | None], inputs: Iterable[StrPath] = ()
) -> Iterator[dict[str, Output]]:
    """Opens each path that is given. All are published if the block ends well, or else none."""
    given = {key: path for key, path in paths.items() if path is not None}
    _refuse_overlaps(given.values(), inputs)
    with ExitStack() as cleanup:
        outputs = {}
        for key, path in given.items():
            outputs[key] = Output(path)
            cleanup.callback(outputs[key].discard)
        yield outputs
        for output in outputs.values():
            if output.gzipped:
                # A file of no bytes is not gzip.
                output.write(b"")
            output.close()
        for output in outputs.values():
            output.publish()


@contextmanager
def new_folder(path: StrPath) -> Iterator[Path]:
    """A hidden folder that takes the name `path` if the block ends well, or else is removed."""
    import shutil

    name, target = os.fspath(path), Path(path).resolve()
    draft = target.parent / f".lncfast-{os.urandom(6).hex()}.part"
    with as_output_error(name):
        if name == STANDARD_STREAM or target == Path.cwd() or target.is_mount():
            raise OutputError(f"{name}: cannot be replaced; name a new folder, such as catalogue")
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise OutputError(f"{name}: exists and is no empty folder; remove it, or name another")
        draft.mkdir(parents=True)
    try:
        yield draft
        with as_output_error(name):
            if target.exists():
                shutil.copymode(target, draft)
            draft.rename(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _status(path: StrPath, standard_descriptor: int) -> os.stat_result | None:
    try:
        is_standard = os.fspath(path) == STANDARD_STREAM
        return os.fstat(standard_descriptor) if is_standard else Path(path).stat()
    except OSError:
        return None


def _identity(path: StrPath, standard_descriptor: int) -> object:
    """What two names of one file have in common, links included."""
    status = _status(path, standard_descriptor)
    if status is None:
        return Path(path).resolve()
    # Terminals, sockets and /dev/null hold nothing to lose.
    holds_data = stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode)
    return (status.st_dev, status.st_ino) if holds_data else object()


def _refuse_overlaps(outputs: Iterable[StrPath], inputs: Iterable[StrPath]) -> None:
    taken = {_identity(path, 0): f"the input {os.fspath(path)}" for path in inputs}
    for path in outputs:
        identity, name = _identity(path, 1), os.fspath(path)
        if identity in taken:
            raise OutputError(f"{name}: would overwrite {taken[identity]}; choose another name")
        taken[identity] = f"the output {name}"
