"""Times `lncfast train` and the `rnacon` model, and tests the models that training makes."""

from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path

import lncfast
from inputs import as_fasta
from timing import LNCFAST, machine, measure, print_table

MRNAS = 100_000


def write(path: Path, sequences: list[str]) -> Path:
    path.write_text("".join(as_fasta(f"s{n}", s) for n, s in enumerate(sequences)))
    return path


def files(data: Path, split: str, species: str) -> list[list[Path]]:
    folder = data / "transcripts" / split
    return [sorted(folder.glob(f"{species}.{kind}.fa.gz")) for kind in ("coding", "lncrna")]


def bare_cdss(mrnas: list[Path], work: Path) -> Path:
    """The complete ORFs that the default model finds."""
    sequences, calls = lncfast.read_records(mrnas)["sequence"], lncfast.predict(mrnas)
    orfs = zip(sequences, calls.orf_start, calls.orf_end, calls.orf_type, strict=True)
    return write(work / "cds.fa", [s[a - 1 : b] for s, a, b, kind in orfs if kind == "complete"])


def training(data: Path, work: Path, threads: int, with_all: bool) -> None:
    mrnas, lncrnas = files(data, "train", "worm")
    cdss = [bare_cdss(mrnas, work)]
    cases = {
        "worm mRNAs and lncRNAs": (mrnas, lncrnas),
        "worm mRNAs alone": (mrnas, []),
        "worm CDSs and lncRNAs": (cdss, lncrnas),
        "worm CDSs alone": (cdss, []),
    }
    if with_all:
        cases["all species"] = tuple(files(data, "train", "*"))
    model, rows = work / "bench.model", []
    for name, (coding, noncoding) in cases.items():
        sets = ["--coding", *coding, *(["--noncoding", *noncoding] if noncoding else [])]
        timing = measure([*LNCFAST, "train", *sets, "-o", model, "-t", threads], repeats=1)
        found = lncfast.evaluate(*files(data, "test", "worm"), model=model, strand="forward")
        rows.append([name, *timing, f"{1 - found.balanced_accuracy:.1%}"])
    print_table(["Training set", "Seconds", "CPU seconds", "Peak MB", "Error on worm"], rows)


def svm(data: Path, work: Path, threads: int) -> None:
    mrnas = lncfast.read_records(files(data, "train", "*")[0])["sequence"]
    path = write(work / "mrnas.fa", list(islice(cycle(mrnas), MRNAS)))
    rows = [
        [name, *measure([*LNCFAST, "predict", path, "-m", name, "-t", threads])]
        for name in ("rnacon", "lncrnapred", "universal")
    ]
    print_table([f"Model, on {MRNAS:,} mRNAs", "Seconds", "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
    parser.add_argument("work", type=Path, help="a folder for scratch files")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--all-species", action="store_true", help="also train on all of train/")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    print(machine(), end="\n\n")
    svm(given.data, given.work, given.threads)
    training(given.data, given.work, given.threads, given.all_species)
