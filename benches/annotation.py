"""An assembly on a 3 Gb genome, beside `gffread -w`: python benches/annotation.py DATA WORK

The genome is random but for its splice sites and its exons, which hold the training transcripts.
WORK needs 7 GB.
"""

import argparse
import random
import shutil
from collections.abc import Iterator
from itertools import cycle, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inputs import WIDTH, Inputs
from timing import LNCFAST, Timing, machine, measure, print_table

CHROMOSOMES = 25
CHROMOSOME_LENGTH = 120_000_000
TRANSCRIPTS = 250_000
BASES_PER_EXON = 250
COMPLEMENT = str.maketrans("ACGT", "TGCA")
SPLICE_SITES = {"+": b"GTAG", "-": b"CTAC"}
Exons = list[tuple[int, int]]


def gtf_rows(contig: str, strand: str, exons: Exons, ids: str, more: str) -> Iterator[str]:
    """A transcript as StringTie writes it."""
    rows = [("transcript", exons[0][0], exons[-1][1], f"{ids} {more}")]
    for number, (start, end) in enumerate(exons, 1):
        rows.append(("exon", start, end, f'{ids} exon_number "{number}"; cov "12.345678";'))
    for kind, start, end, attributes in rows:
        yield f"{contig}\tStringTie\t{kind}\t{start + 1}\t{end}\t1000\t{strand}\t.\t{attributes}\n"


def lay_down(
    bases: NDArray[np.uint8], letters: str, start: int, room: int, choose: random.Random
) -> Exons:
    """Writes `letters` as exons into about `room` bases from `start`."""
    count = 1 + len(letters) // BASES_PER_EXON
    longest_intron = max(100, (room - len(letters)) // count)
    exons = []
    for first, last in pairwise(len(letters) * part // count for part in range(count + 1)):
        bases[start : start + last - first] = np.frombuffer(letters[first:last].encode(), np.uint8)
        exons.append((start, start + last - first))
        start = exons[-1][1] + choose.randint(80, longest_intron)
    return exons


def generate(inputs: Inputs, folder: Path, isoforms: int) -> None:
    """Writes genome.fa, assembly.gtf, and known.gtf, in which every other gene is coding."""
    choose, noise = random.Random(0), np.random.default_rng(0)
    transcripts = cycle(letters for _, letters in inputs.transcripts if len(letters) < 10_000)
    genes = TRANSCRIPTS // CHROMOSOMES // isoforms
    room = CHROMOSOME_LENGTH // genes
    folder.mkdir(exist_ok=True)
    with (
        (folder / "genome.part").open("wb") as genome,
        (folder / "assembly.gtf").open("w") as assembly,
        (folder / "known.gtf").open("w") as known,
    ):
        for chromosome in range(1, CHROMOSOMES + 1):
            alphabet = b"ACGTacgt" * 32
            bases = np.frombuffer(
                bytearray(noise.bytes(CHROMOSOME_LENGTH).translate(alphabet)), np.uint8
            )
            for gene in range(genes):
                letters, strand = next(transcripts), choose.choice("+-")
                letters = letters if strand == "+" else letters.translate(COMPLEMENT)[::-1]
                exons = lay_down(bases, letters, gene * room, room - 4000, choose)
                for (_, start), (end, _) in pairwise(exons):
                    bases[[start, start + 1, end - 2, end - 1]] = list(SPLICE_SITES[strand])
                name = f"STRG.{chromosome}_{gene}"
                for isoform in range(isoforms):
                    # Each further isoform skips an inner exon.
                    kept = [
                        e for n, e in enumerate(exons) if n != isoform or n in (0, len(exons) - 1)
                    ]
                    ids = f'gene_id "{name}"; transcript_id "{name}.{isoform + 1}";'
                    place = f"chr{chromosome}", strand if len(kept) > 1 else ".", kept, ids
                    assembly.writelines(gtf_rows(*place, 'cov "12.345678"; TPM "1.234567";'))
                    biotype = "protein_coding" if gene % 2 else "lncRNA"
                    known.writelines(gtf_rows(*place, f'gene_type "{biotype}";'))
            lines = np.full((CHROMOSOME_LENGTH // WIDTH, WIDTH + 1), ord("\n"), np.uint8)
            lines[:, :WIDTH] = bases.reshape(-1, WIDTH)
            genome.write(f">chr{chromosome}\n".encode())
            genome.write(lines.data)
    (folder / "genome.part").rename(folder / "genome.fa")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--isoforms", type=int, default=1, help="of each gene; 1 is the hardest")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    folder = given.work.resolve() / f"assembly{given.isoforms}"
    if not (folder / "genome.fa").exists():
        generate(Inputs(given.data, given.work), folder, given.isoforms)

    ours = [*LNCFAST, "predict", "assembly.gtf", "--genome", "genome.fa", "-o", "out.tsv"]
    commands = {
        "gffread -w": ["gffread", "assembly.gtf", "-g", "genome.fa", "-w", "out.fa"],
        "lncfast catalogue": [
            *LNCFAST,
            "catalogue",
            *ours[-5:-1],
            "out",
            "--reference",
            "known.gtf",
        ],
        "lncfast predict": ours,
    }

    def from_scratch(command: list[str]) -> Timing:
        for made in [*folder.glob("out.*"), *folder.glob("*.fai")]:
            made.unlink()
        shutil.rmtree(folder / "out", ignore_errors=True)
        return measure(command, 1, cwd=folder)

    # An untimed run brings the inputs into the page cache for all.
    from_scratch(commands["lncfast catalogue"])
    rounds = [list(map(from_scratch, commands.values())) for _ in range(given.repeats)]
    medians = np.median(rounds, axis=0).tolist()
    print(machine(), end="\n\n")
    print_table(
        ["Command", "Wall (s)", "CPU (s)", "Peak (MB)", "Wall against gffread"],
        ([name, *row, row[0] / medians[0][0]] for name, row in zip(commands, medians, strict=True)),
    )


if __name__ == "__main__":
    main()
