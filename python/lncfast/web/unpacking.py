"""From an upload to plain FASTA in which any record can be found again."""

import os
import re
import shutil
from array import array
from dataclasses import dataclass
from pathlib import Path

from lncfast import _core
from lncfast.analysis.records import Records
from lncfast.engine.bare_text import fault_of
from lncfast.engine.job import Job, Progress
from lncfast.engine.sources import Source, Sources
from lncfast.errors import InputError

# Room for the longest record that the core takes, however it is laid out.
_LARGEST_BARE_TEXT = 30_000_000
_TITLED = re.compile(rb"^(\xef\xbb\xbf)?\s*@|>")
_NAME = re.compile(rb">?[A-Za-z][\w.:-]{0,24}")
_BASES = re.compile(rb"[ACGTUN.-]+", re.IGNORECASE)
USE_THE_COMMAND = "split the input, or run `lncfast predict` on it"


@dataclass(frozen=True)
class Limits:
    """What a server takes, and how long it keeps results."""

    upload_bytes: int = 1_000_000_000
    """One upload, as sent."""
    unpacked_bytes: int = 2_000_000_000
    """Its titles and sequences, once decompressed."""
    genome_bytes: int = 6_000_000_000
    """A genome that comes with an assembly, once decompressed."""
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

    def fill(self, source: Source | Sources, name: str, limits: Limits, progress: Progress) -> None:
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
    if _is_names(text):
        raise InputError(
            "this looks like a gene's name or an accession, which lncfast cannot look up; paste "
            "the transcript's sequence, such as its FASTA from NCBI or Ensembl"
        )
    if _TITLED.search(text) or not text.strip():
        return upload
    if fault := fault_of(text.decode(errors="replace")):
        raise InputError(f"the text {fault}")
    return {"sequence": text}


def _is_names(text: bytes) -> bool:
    """Whether it is words such as `TP53`, `TTN` or `NM_000546.6`, and no sequence."""
    words = text[:10_000].replace(b",", b" ").split()
    if not words or not all(map(_NAME.fullmatch, words)):
        return False
    names = [word for word in words if not _BASES.fullmatch(word)]
    if text.lstrip().startswith(b">"):
        return len(names) == len(words) and b"\n" not in text.strip()
    is_long = len(words) == 1 and words[0].isalpha() and len(words[0]) > 12
    return len(text.strip()) <= 6 or (2 * len(names) > len(words) and not is_long)


def split_off(body: Path, size: int, name: str) -> Path:
    """Moves the last `size` bytes of an upload into a file of their own."""
    part = body.with_name(name)
    with body.open("r+b") as whole, part.open("wb") as file:
        start = whole.seek(-size, os.SEEK_END)
        shutil.copyfileobj(whole, file)
        whole.truncate(start)
    return part


def refuse_if_large(path: Path, most: int) -> None:
    """For a file that is not read as records, whose text nothing else would count."""
    if _core.text_size(path, most + 1) > most:
        raise InputError(f"{path}: over {most / 1e6:,g} MB once unpacked; run `lncfast catalogue`")
