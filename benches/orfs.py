"""How right the ORFs, flags and proteins are: python benches/orfs.py DATA"""

import csv
import gzip
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from Bio.Align import PairwiseAligner
from Bio.Seq import Seq

import lncfast
from timing import print_table

sys.path.append(str(Path(__file__).parent.parent / "recipes"))
from broken_mrnas import Mrna, backwards, cut, fused, with_indel
from coding_sequences import read_translated
from transcripts import read_cds, read_transcripts

LONG_CDS = 600
Spans = dict[str, list[tuple[int, int]]]


def shared_bases(one: tuple[int, int], other: tuple[int, int]) -> int:
    """Of two 0-based spans, if they are in one frame."""
    return ((one[0] - other[0]) % 3 == 0) * max(0, min(one[1], other[1]) - max(one[0], other[0]))


def found_and_right(genes: Spans, orfs: Spans) -> tuple[float, float]:
    """The genes half of which an ORF covers in frame, and the ORFs that overlap a gene in frame."""
    found = [
        any(2 * shared_bases(gene, orf) >= gene[1] - gene[0] for orf in orfs.get(name, ()))
        for name, own in genes.items()
        for gene in own
    ]
    right = [
        any(shared_bases(gene, orf) for gene in genes.get(name, ()))
        for name, own in orfs.items()
        for orf in own
    ]
    return 100 * np.mean(found), 100 * np.mean(right)


def spans_of(rows: Iterable[tuple[str, int, int]]) -> Spans:
    spans = defaultdict(list)
    for name, start, end in rows:
        spans[name].append((int(start) - 1, int(end)))
    return spans


def forward_orfs(table: lncfast.Table) -> Spans:
    return spans_of(zip(table["id"], table["start"], table["end"], strict=True))


def assembly_genes(folder: Path) -> Spans:
    with gzip.open(folder / "pipelines" / "pombe_trinity.genes.tsv.gz", "rt") as text:
        rows = csv.DictReader(text, delimiter="\t")
        return spans_of((row["contig"], row["start"], row["end"]) for row in rows)


def identity(protein: str, mrna: Mrna) -> float:
    ((start, end),) = mrna.pieces
    true = str(Seq(mrna.sequence[start : end - 3]).translate())
    matches = PairwiseAligner(match_score=1, mismatch_score=0, gap_score=-0.001).score(
        protein, true
    )
    return matches / max(len(protein), len(true))


def of_mrnas(mrnas: list[Mrna], model: lncfast.Model) -> dict[str, float]:
    """The figures of mRNAs with an annotated CDS, whole and broken."""
    random, options = np.random.default_rng(1), {"model": model, "strand": "forward"}
    long = [mrna for mrna in mrnas if np.diff(mrna.pieces[0]) >= LONG_CDS]

    def named(copies: list[Mrna]) -> dict[str, str]:
        return {str(number): mrna.sequence for number, mrna in enumerate(copies)}

    whole = lncfast.predict(named(mrnas), **options)
    is_exact = np.column_stack([whole.orf_start - 1, whole.orf_end]) == [m.pieces[0] for m in mrnas]
    partial = lncfast.predict(named([cut(mrna, random) for mrna in long]), **options)
    shifted = lncfast.orfs(named([with_indel(mrna, random, 0.25) for mrna in long]), **options)
    repaired = (shifted["role"] == "main") & (shifted["frameshifts"] != ".")
    proteins = zip(shifted["protein"][repaired], shifted["id"][repaired].astype(int), strict=True)
    order = random.permutation(len(mrnas))
    pairs = [fused(mrnas[a], mrnas[b]) for a, b in zip(order[::2], order[1::2], strict=False)]
    genes = {str(number): list(pair.pieces) for number, pair in enumerate(pairs)}
    listed = forward_orfs(lncfast.orfs(named(pairs), **options))

    opposed = [
        fused(mrnas[a], backwards(mrnas[b])) for a, b in zip(order[::2], order[1::2], strict=False)
    ]
    has_more = [
        "more_orfs" in flags for flags in lncfast.predict(named(opposed), **options)["flags"]
    ]

    def flagged(name: str) -> float:
        return 100 * np.mean([name in flags for flags in whole["flags"]])

    return {
        "Whole mRNAs whose main ORF is exactly the CDS": 100 * is_exact.all(axis=1).mean(),
        "Whole mRNAs flagged `frameshift`": flagged("frameshift"),
        "Whole mRNAs flagged `readthrough`": flagged("readthrough"),
        "Whole mRNAs flagged `more_orfs`": flagged("more_orfs"),
        "mRNAs cut in the CDS that are `5prime_partial`": 100
        * np.mean(partial.orf_type == "5prime_partial"),
        "mRNAs with an indel that are flagged `frameshift`": 100 * repaired.sum() / len(long),
        "Identity of their repaired proteins to the true ones": 100
        * np.mean([identity(protein, long[at]) for protein, at in proteins]),
        "CDSs found in mRNAs that are joined in pairs": found_and_right(genes, listed)[0],
        "mRNAs joined to a reversed one that are flagged `more_orfs`": 100 * np.mean(has_more),
        "CDSs found exactly in joined pairs": 100
        * np.mean([gene in listed[name] for name, own in genes.items() for gene in own]),
    }


def of_lncrnas(
    lncrnas: dict[str, str], ends: dict[str, set[int]], model: lncfast.Model
) -> dict[str, float]:
    translated = {name: sequence for name, sequence in lncrnas.items() if name in ends}
    table = lncfast.orfs(translated, all=True, model=model, strand="forward")
    top = table["rank"] == 1
    right = sum(
        end in ends[name] for name, end in zip(table["id"][top], table["end"][top], strict=True)
    )
    return {"lncRNAs whose top-ranked ORF is the translated one": 100 * right / len(translated)}


def main(folder: Path) -> None:
    data, ids = read_transcripts(folder / "transcripts" / "test")
    cds = read_cds(folder / "transcripts" / "cds.tsv.gz", "test", ids) - [1, 0]
    panels = sorted(
        {file.name.split(".")[0] for file in (folder / "transcripts/test").glob("*.gz")}
    )
    is_whole = np.isin(
        data.species, [panels.index(name) for name in ("human", "mouse", "arabidopsis")]
    )
    rows = np.flatnonzero(is_whole & data.is_coding & (cds[:, 1] > 0))
    mrnas = [Mrna(data.sequences[row], (tuple(cds[row]),)) for row in rows]
    rows = is_whole & ~data.is_coding
    lncrnas = dict(zip(ids[rows], data.sequences[rows], strict=True))
    shipped, columns = lncfast.load_model("universal"), []
    empty_table = lncfast.Model.from_parts({}, {"proteins.known": np.zeros(16, np.uint8)})
    for model in (shipped, shipped.with_arrays_of(empty_table)):
        orfs = lncfast.orfs(folder / "pipelines" / "pombe_trinity.fa.gz", model=model)
        found, right = found_and_right(assembly_genes(folder), forward_orfs(orfs))
        columns.append(
            {
                "Genes of the S. pombe assembly that are found": found,
                "Its ORFs that are right": right,
            }
            | of_mrnas(mrnas, model)
            | of_lncrnas(lncrnas, read_translated(folder, "test"), model)
        )
    print_table(
        ["Percent of", "As shipped", "With no known protein"],
        [[name, *(f"{column[name]:.1f}" for column in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
