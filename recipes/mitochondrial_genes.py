"""The known genes of animal mitochondria, and made-up mRNAs for their proteins.

`mitochondrial_proteins.tsv` names proteins of `proteins/eukaryotes.faa.xz` by gene and genetic
code. They were found by their likeness to the human, fly, worm and ant proteins, and the codes are
model-labelled. Code 1 marks relatives from plants and protists, which must not be taken for animal
genes. Proteins that are 90% identical to a human one are left out, to keep those for testing.
"""

import csv
import lzma
import re
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import lncfast
from lncfast import _core

GENES = ("ATP6", "ATP8", "COX1", "COX2", "COX3", "CYTB")
GENES += ("ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6")
CODONS = ["".join(bases) for bases in product("ACGT", repeat=3)]
# Rough shares of A, C, G and T at third positions. Vertebrates have ND6 on the other strand.
VERTEBRATE_USAGE = ((44, 32, 5, 19), (38, 44, 5, 13), (44, 22, 4, 30), (32, 36, 12, 20))
ND6_USAGE = ((20, 6, 30, 44), (12, 10, 40, 38), (26, 12, 24, 38))
INVERTEBRATE_USAGE = (
    (46, 5, 3, 46),
    (44, 14, 4, 38),
    (34, 3, 8, 55),
    (24, 5, 20, 51),
    (38, 24, 8, 30),
    (28, 16, 20, 36),
)
# Most of an invertebrate's serines are TCN, and AGG is rare.
INVERTEBRATE_WEIGHTS = {"AGA": 0.7, "AGC": 0.3, "AGG": 0.3, "AGT": 0.4}
VERTEBRATE_WEIGHTS = {"AGC": 0.5, "AGT": 0.5, "TTA": 0.6, "TTG": 0.6}
STARTS = {
    1: {"ATG": 1.0},
    2: {"ATG": 0.82, "GTG": 0.08, "ATA": 0.05, "ATT": 0.035, "ATC": 0.015},
    5: {"ATG": 0.42, "ATT": 0.25, "ATA": 0.19, "ATC": 0.05, "TTG": 0.05, "GTG": 0.04},
}
STOPS = {
    1: {"TAA": 0.7, "TAG": 0.3},
    2: {"TAA": 0.45, "T": 0.27, "TA": 0.1, "TAG": 0.1, "AGA": 0.04, "AGG": 0.04},
    5: {"TAA": 0.6, "T": 0.2, "TA": 0.05, "TAG": 0.15},
}


class Gene(NamedTuple):
    """One species' copy of a gene. Only the ants' have their real `cds`."""

    name: str
    code: int
    source: str
    protein: str
    cds: str = ""


def read_known(folder: Path) -> list[Gene]:
    """The proteins that the table names."""
    with Path(__file__).with_name("mitochondrial_proteins.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    labels = {name: row for row in rows for name in row["accessions"].split()}
    text = lzma.decompress((folder / "proteins" / "eukaryotes.faa.xz").read_bytes()).decode()
    records = (record.partition("\n") for record in text.split(">"))
    return [
        Gene(labels[name]["gene"], int(labels[name]["code"]), name, lines.replace("\n", ""))
        for name, _, lines in records
        if name in labels
    ]


def read_ants(folder: Path, *, held_out: bool) -> list[Gene]:
    """The CDSs of the genera that are fitted on, or of the others: every second in the alphabet."""
    table = lncfast.read_records(folder / "other_codes" / "ant_mitochondria.cds.fa.gz")
    genera = sorted({name.split("_")[0] for name in table["id"]})[int(held_out) :: 2]
    genes = []
    for name, cds in zip(table["id"], table["sequence"], strict=True):
        if (genus := name.split("_")[0]) in genera:
            protein = "M" + _core.translate(cds, 5)[1:].removesuffix("*")
            genes.append(Gene(_gene_name(name.rsplit("_", 1)[1]), 5, genus, protein, cds))
    return genes


def _gene_name(spelling: str) -> str:
    name = re.sub("^NAD(HDEHYDROGENASESUBUNIT)?", "ND", spelling.upper())
    name = name.replace("CYTOCHROMECOXIDASESUBUNIT", "COX").replace("CYTOCHROMEB", "CYTB")
    return name.replace("SYNTHASEF0SUBUNIT", "")


def diverged(protein: str, share: float, random: np.random.Generator) -> str:
    """As a remote species may have it: this share of residues redrawn, and the ends moved."""
    residues = np.array(list(protein[1:]))
    redrawn = random.random(len(residues)) < share
    residues[redrawn] = random.choice(residues, redrawn.sum())
    head, tail = (random.normal(0, 6 * share, 2)).round().astype(int)
    before, after = (random.choice(residues, max(0, extra)) for extra in (head, tail))
    return "".join(["M", *before, *residues[max(0, -head) : len(residues) + min(0, tail)], *after])


def back_translated(gene: Gene, random: np.random.Generator) -> tuple[str, NDArray[np.float64]]:
    """A CDS in the codon usage of some made-up species, and that species' shares of the bases."""
    usages = ND6_USAGE if gene.name == "ND6" else VERTEBRATE_USAGE
    usages = usages if gene.code == 2 else INVERTEBRATE_USAGE
    shares = random.dirichlet(np.array(usages[random.integers(len(usages))]) * 0.8) + 0.005
    own = VERTEBRATE_WEIGHTS if gene.code == 2 else INVERTEBRATE_WEIGHTS
    weights = np.array([own.get(codon, 1) for codon in CODONS])
    weights = weights * np.repeat(shares, 16) ** 0.7 * np.tile(shares, 16)
    residues, meanings = np.array(list(gene.protein[1:])), _meanings(gene.code)
    drawn = np.zeros(len(residues), int)
    for residue in np.unique(residues):
        bounds, places = np.cumsum(weights * (meanings == residue)), residues == residue
        drawn[places] = np.searchsorted(bounds, random.random(places.sum()) * bounds[-1])
    start, stop = (
        random.choice(list(ends[gene.code]), p=list(ends[gene.code].values()))
        for ends in (STARTS, STOPS)
    )
    return "".join([start, *(CODONS[codon] for codon in drawn), stop]), shares / shares.sum()


@cache
def _meanings(code: int) -> NDArray[np.str_]:
    return np.array(list(_core.translate("".join(CODONS), code)))


def random_dna(length: int, shares: NDArray[np.float64], random: np.random.Generator) -> str:
    """With these shares of A, C, G and T."""
    return random.choice(np.frombuffer(b"ACGT", np.uint8), length, p=shares).tobytes().decode()
