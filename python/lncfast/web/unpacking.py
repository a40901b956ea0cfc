"""From an upload to plain FASTA in which any record can be found again."""

import re
from array import array
from dataclasses import dataclass
from pathlib import Path

from lncfast.analysis.records import Records
from lncfast.engine.bare_text import fault_of
from lncfast.engine.job import Job, Progress
from lncfast.engine.sources import Source
from lncfast.errors import InputError

# Room for the longest record that the core takes, however it is laid out.
_LARGEST_BARE_TEXT = 30_000_000
_TITLED = re.compile(rb"^(\xef\xbb\xbf)?\s*@|>")
USE_THE_COMMAND = "split the input, or run `lncfast predict` on it"


@dataclass(frozen=True)
class Limits:
    """What a server takes, and how long it keeps results."""

    upload_bytes: int = 1_000_000_000
    """One upload, as sent."""
    unpacked_bytes: int = 2_000_000_000
    """Its titles and sequences, once decompressed."""
    records: int = 1_000_000
    """Its records. The limit is just under the rows that a spreadsheet can hold."""
    running_jobs: int = 64
    kept_jobs: int = 500
    kept_records: int = 3_000_000
    kept_bytes: int = 4_000_000_000
    """Past any `kept_` limit, the results that were last used longest ago are deleted."""
    idle_seconds: float = 3600
    """Results that nobody has used for this long are deleted too."""
    stalled_seconds: float = 30
    """An upload of which less than 30 kB arrives in this time is dropped."""


class Sequences:
    """An upload's records on disk, two lines each."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._offsets = array("q", [0])

    def fill(self, source: Source, name: str, limits: Limits, progress: Progress) -> None:
        """Copies the records of `source`, and stops as soon as they pass a limit."""
        with self.path.open("wb") as file:
            for table in Job(source, Records(), progress=progress).tables():
                for title, sequence in zip(table["title"], table["sequence"], strict=True):
                    record = f">{title}\n{sequence}\n".encode(errors="surrogateescape")
                    self._offsets.append(self.size + file.write(record))
                if len(self) > limits.records:
                    raise InputError(f"{name}: over {limits.records:,} records; {USE_THE_COMMAND}")
                if self.size > limits.unpacked_bytes:
                    most = f"{limits.unpacked_bytes / 1e6:,g} MB"
                    raise InputError(f"{name}: over {most} once unpacked; {USE_THE_COMMAND}")
        if not self:
            raise InputError(f"{name}: holds no sequence; give one, or a FASTA or FASTQ file")

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @property
    def size(self) -> int:
        """The file's bytes."""
        return self._offsets[-1]

    def record(self, row: int) -> tuple[str, str]:
        """A title, fit to show, and its sequence."""
        with self.path.open("rb") as file:
            file.seek(self._offsets[row])
            title, sequence = file.readline()[1:-1], file.readline()[:-1]
        return title.decode(errors="replace"), sequence.decode()


def as_source(upload: Path, is_typed: bool) -> Source:
    """The upload, which is one sequence if it was typed and has no title."""
    if not is_typed or upload.stat().st_size > _LARGEST_BARE_TEXT:
        return upload
    text = upload.read_bytes()
    if _TITLED.search(text) or not text.strip():
        return upload
    if fault := fault_of(text.decode(errors="replace")):
        raise InputError(f"the text {fault}")
    return {"sequence": text}
