"""Takes the training sets from an annotation."""

from collections import Counter

import numpy as np

from lncfast import _core
from lncfast.analysis.lncrnas import MIN_LENGTH
from lncfast.engine.annotation import Annotation
from lncfast.errors import InputError
from lncfast.training.data.dataset import measure
from lncfast.training.data.sets import FEWEST_GROUPS, Transcripts, file_name

CODING = {"mrna", "protein_coding"}
LONG_NONCODING = set(_core.LNCRNA_BIOTYPES)


def read_annotation(
    annotation: Annotation, threads: int | None, notes: list[str]
) -> tuple[Transcripts, Transcripts | None]:
    """The mRNAs, and the lncRNAs of genes that have no mRNA, if there are enough of those."""
    path = file_name(annotation.paths[0])
    table = measure(annotation, _core.biotype_task(), threads)
    genes, biotypes = table["gene_id"], table["biotype"]
    is_coding = np.array([biotype.lower() in CODING for biotype in biotypes])
    if not is_coding.any():
        raise InputError(
            f"{path}: no transcript has a CDS or the biotype protein_coding; give an annotation "
            "that marks them, or the mRNAs as FASTA"
        )
    coding_genes = set(genes[is_coding])
    is_lncrna = np.array(
        [
            biotype.lower() in LONG_NONCODING and gene not in coding_genes and len(s) >= MIN_LENGTH
            for gene, biotype, s in zip(genes, biotypes, table["sequence"], strict=True)
        ]
    )
    if others := Counter(biotypes[~is_coding & ~is_lncrna]):
        named = ", ".join(
            f"{n:,} {kind or 'without a biotype'}" for kind, n in others.most_common(5)
        )
        notes.append(f"{path}: left out {others.total():,} other or short transcripts ({named})")
    mrnas, lncrnas = (
        Transcripts(f"the {kind} set ({path})", table["sequence"], genes).only(rows)
        for kind, rows in (("coding", is_coding), ("non-coding", is_lncrna))
    )
    # Twice as many as training needs, since grouping by sequence will join some of the genes.
    if (count := len(set(lncrnas.genes))) < 2 * FEWEST_GROUPS:
        notes.append(f"{path}: {count} lncRNA genes are too few to learn from")
        return mrnas, None
    return mrnas, lncrnas
