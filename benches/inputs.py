"""The benchmarks' inputs, made once in a work folder from the data folder."""

import random
import subprocess
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

import lncfast

Record = tuple[str, str]
WIDTH = 60


def as_fasta(title: str, sequence: str) -> str:
    lines = (sequence[at : at + WIDTH] for at in range(0, len(sequence), WIDTH))
    return "\n".join([f">{title}", *lines, ""])


class Inputs:
    """Each method gives the path of a file, which it writes if it is not there yet."""

    def __init__(self, data: Path, work: Path) -> None:
        self.data = data
        self.work = work
        work.mkdir(parents=True, exist_ok=True)

    @cached_property
    def transcripts(self) -> list[Record]:
        """The training transcripts, shuffled."""
        table = lncfast.read_records(sorted((self.data / "transcripts/train").glob("*.fa.gz")))
        records = list(zip(table["title"], table["sequence"], strict=True))
        random.Random(0).shuffle(records)
        return records

    def million(self) -> Path:
        """The shuffled transcripts ten times over."""
        return self._file("million", lambda: self.transcripts * 10)

    def first(self, count: int) -> Path:
        """The first `count` of those."""
        return self._file(f"first{count}", lambda: islice(cycle(self.transcripts), count))

    def short_reads(self, count: int) -> Path:
        """Windows of 150 nt."""

        def windows() -> Iterator[Record]:
            sequences = (sequence for _, sequence in cycle(self.transcripts))
            pieces = (s[at : at + 150] for s in sequences for at in range(0, len(s) - 149, 150))
            return ((f"r{number}", piece) for number, piece in enumerate(islice(pieces, count)))

        return self._file(f"reads{count}", windows)

    def long_transcripts(self) -> Path:
        """Sixty transcripts joined in each record: about 100,000 nt."""

        def joined() -> Iterator[Record]:
            for start in range(0, len(self.transcripts), 60):
                yield f"l{start}", "".join(s for _, s in self.transcripts[start : start + 60])

        return self._file("long", joined)

    def low_complexity(self) -> Path:
        """Repeats of units of 1 to 9 nt, 1,600 nt each."""
        choose = random.Random(0)
        units = ("".join(choose.choices("ACGT", k=choose.randint(1, 9))) for _ in range(100_000))
        return self._file("repeats", lambda: ((unit, (unit * 1600)[:1600]) for unit in units))

    def yeast_assembly(self) -> Path:
        """A Trinity assembly of fission yeast, which no model has seen, twenty times over."""

        def contigs() -> list[Record]:
            table = lncfast.read_records(self.data / "pipelines/pombe_trinity.fa.gz")
            return list(zip(table["title"], table["sequence"], strict=True)) * 20

        return self._file("trinity", contigs)

    def compressed(self, plain: Path, program: str) -> Path:
        """`plain` after `gzip` or `bgzip`."""
        path = plain.with_name(f"{plain.stem}.{program}.fa.gz")
        if not path.exists():
            with path.with_suffix(".part").open("wb") as packed:
                subprocess.run([program, "-c", plain], stdout=packed, check=True)
            path.with_suffix(".part").rename(path)
        return path

    def _file(self, name: str, records: Callable[[], Iterable[Record]]) -> Path:
        path = self.work / f"{name}.fa"
        if not path.exists():
            with path.with_suffix(".part").open("w") as text:
                text.writelines(as_fasta(*record) for record in records())
            path.with_suffix(".part").rename(path)
        return path
