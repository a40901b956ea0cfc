"""Makes the example's genome, annotations and contigs: python recipes/example_assemblies.py

The transcripts are those of examples/transcripts.fa. Their exons, places and introns are made up.
"""

import gzip
import random
from dataclasses import dataclass, field
from itertools import cycle, pairwise
from pathlib import Path

import lncfast

EXAMPLES = Path(__file__).parent.parent / "examples"
COMPLEMENT = str.maketrans("ACGT", "TGCA")
OTHER_STRAND = {"+": "-", "-": "+"}
SPLICE_SITES = {"+": ("GT", "AG"), "-": ("CT", "AC")}
Exons = list[tuple[int, int]]
choose = random.Random(0)


def other_strand(letters: str) -> str:
    return letters.translate(COMPLEMENT)[::-1]


@dataclass
class Chromosome:
    letters: str = ""
    assembly: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    genes: int = 0

    def skip(self, length: int) -> None:
        self.letters += "".join(choose.choices("AATTCG", k=length))

    def exon(self, letters: str) -> tuple[int, int]:
        self.letters += letters
        return len(self.letters) - len(letters) + 1, len(self.letters)

    def exons(self, letters: str, strand: str, count: int) -> Exons:
        """Lays a transcript down in equal parts, with an intron after each."""
        letters = other_strand(letters) if strand == "-" else letters
        exons = []
        for start, end in pairwise(len(letters) * part // count for part in range(count + 1)):
            exons.append(self.exon(letters[start:end]))
            self.skip(150)
        return exons

    def mark_introns(self, strand: str, exons: Exons) -> None:
        """Gives each intron canonical ends."""
        for (_, start), (end, _) in pairwise(exons):
            donor, acceptor = SPLICE_SITES[strand]
            inner = self.letters[start + 2 : end - 3]
            self.letters = self.letters[:start] + donor + inner + acceptor + self.letters[end - 1 :]

    def assemble(self, strand: str, *isoforms: Exons) -> None:
        self.genes += 1
        for number, exons in enumerate(isoforms, 1):
            self.mark_introns(strand, exons)
            ids = f'gene_id "STRG.{self.genes}"; transcript_id "STRG.{self.genes}.{number}";'
            self.assembly += gtf("StringTie", exons, strand, ids)

    def know(self, name: str, strand: str, exons: Exons) -> None:
        ids = f'gene_id "gene-{name}"; transcript_id "{name}"; gene_biotype "protein_coding";'
        self.known += gtf("example", exons, strand, ids)


def gtf(source: str, exons: Exons, strand: str, attributes: str) -> list[str]:
    rows = [("transcript", exons[0][0], exons[-1][1]), *(("exon", *exon) for exon in exons)]
    return [f"chr1\t{source}\t{k}\t{a}\t{b}\t.\t{strand}\t.\t{attributes}\n" for k, a, b in rows]


def lay_out(mrnas: dict[str, str], lncrnas: list[str]) -> Chromosome:
    """Each lncRNA shares a locus with an mRNA, in one position after another."""
    chromosome = Chromosome()
    places = cycle(["intergenic", "divergent", "intronic", "antisense", "intergenic"])
    for number, (name, letters) in enumerate(mrnas.items()):
        place = next(places) if number < len(lncrnas) else None
        strand = "+" if place == "divergent" else choose.choice("+-")
        other = OTHER_STRAND[strand]
        chromosome.skip(1500)
        if place in ("intergenic", "divergent"):
            # StringTie gives a single exon no strand.
            lnc_strand, count = (".", 1) if number % 10 == 4 else (other, 2)
            chromosome.assemble(lnc_strand, chromosome.exons(lncrnas[number], lnc_strand, count))
            chromosome.skip(200 if place == "divergent" else 1500)
        on_plus = other_strand(letters) if strand == "-" else letters
        exons = chromosome.exons(on_plus[:300], "+", 2)
        inner = []
        if place in ("intronic", "antisense"):
            inner = chromosome.exons(lncrnas[number], other, 2)
        exons += chromosome.exons(on_plus[300:], "+", 3)
        if place == "antisense":
            inner[-1] = (inner[-1][0], exons[2][0] + 30)
        # A short isoform, whose second exon lies in the first intron.
        donor = exons[0][1]
        short = [(donor - 99, donor), (donor + 31, donor + 142)]
        chromosome.assemble(strand, exons, *([short] if number % 8 == 0 else []))
        chromosome.know(name, strand, exons)
        if inner:
            chromosome.assemble(other, inner)
    return chromosome


def write_fasta(name: str, records: dict[str, str]) -> None:
    lines = []
    for title, letters in records.items():
        lines += [f">{title}", *(letters[at : at + 60] for at in range(0, len(letters), 60))]
    (EXAMPLES / name).write_bytes(gzip.compress("\n".join([*lines, ""]).encode(), mtime=0))


def main() -> None:
    table = lncfast.read_records(EXAMPLES / "transcripts.fa")
    records = dict(zip(table["id"], table["sequence"], strict=True))
    mrnas = {name: letters for name, letters in records.items() if name.startswith("NM_")}
    chromosome = lay_out(mrnas, [s for name, s in records.items() if name not in mrnas])
    write_fasta("genome.fa.gz", {"chr1": chromosome.letters})
    (EXAMPLES / "assembly.gtf").write_text("".join(chromosome.assembly))
    (EXAMPLES / "known.gtf").write_text("".join(chromosome.known))
    contigs = {
        f"TRINITY_DN{number}_c0_g1_i1 len={len(s)}": other_strand(s) if number % 2 else s
        for number, s in enumerate(records.values())
    }
    write_fasta("Trinity.fasta.gz", contigs)


if __name__ == "__main__":
    main()
