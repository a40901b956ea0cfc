"""Rebuilds the shipped model `universal`. The other coding models copy its ORF finder."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from coding_sequences import fit_cds_finder
from genetic_codes import fit_genetic_codes
from lncfast import Model
from lncfast.training.coding.cutoffs import ALWAYS_CONFIDENT, Cutoffs
from lncfast.training.coding.fitting import Fit
from lncfast.training.coding.orf_finder.codon_pairs import fit_pair_scores
from lncfast.training.coding.orf_finder.network import fit_orf_finder
from lncfast.training.coding.trainer import finish
from lncfast.training.coding.universal.fit import fit_universal
from proteins import protein_table
from shipping import read_command_line, ship
from transcripts import read_cds, read_transcripts, with_more_species

ABOUT = """
The default model, for any eukaryote, whole transcripts or fragments, with or without read errors.
It weighs a transcript's composition and the words that its ORFs share with known proteins. Quick
boosted trees settle most transcripts; the rest get a closer look by a small codon network and more
trees. It recognises the genes of animal mitochondria, and follows a CDS through frameshifts and
stops. It has seen no mRNAs of bacteria.

It was trained on human, mouse, zebrafish, fly, worm, Arabidopsis, rice, orange, maize and
Chlamydomonas, with transcripts and labels from GENCODE, Ensembl, RefSeq, FlyBase, TAIR, Phytozome
and the Human Body Map. Coding sequences and lncRNAs of fungi, Plasmodium and further plants are
from CGD, MIPS, PlasmoDB, Genoscope, Hovhannisyan and Gabaldón (2021), and the repositories
RobinEllison/plantLncRNA and Mousiekin/A.fumigatus-LncRNAs. The mitochondrial genes of ants and
wasps are from GenBank, and the translated ORFs of lncRNAs from GENCODE (Mudge et al. 2022).

The known proteins are from UniProt (Swiss-Prot 2014_01 and other proteomes; CC BY 4.0), EukProt
and Ensembl. Their split into eukaryotes and others is model-labelled. They include the proteins of
training and test genes, so the figures below flatter a species that is far from all of them.
"""
TESTS = "`docs/figures.md` has its figures on eleven test panels, beside other tools'.\n"
# The weights of training already balance whole, partial, erroneous and short mRNAs.
THRESHOLD = 0.5
# The band is set on the species whose labels can be trusted most.
TRUSTED = ("human", "mouse")
CONFIDENT_SHARE = 0.87
# Log-odds are scaled by this. Unscaled, too many held-out lncRNAs reach the probability of 0.95
# that is always confident.
CAUTION = 0.88


def cautious(model: Model, held_out: NDArray[Any]) -> Fit:
    """The same calls, with less extreme probabilities."""
    names = ("quick.values", "quick.base", "final.values", "final.base")
    scaled = Model.from_parts({}, {name: CAUTION * model.arrays(name)[name] for name in names})
    unclear = [CAUTION * edge for edge in model.header["unclear"]]
    model = model.changed(unclear=unclear).with_arrays_of(scaled)
    return Fit(model, expit(CAUTION * logit(held_out)))


def confident_band(probabilities: NDArray[Any]) -> tuple[float, float]:
    """The widest unsure band that leaves `CONFIDENT_SHARE` of the calls outside it."""
    sure_of_coding = np.mean(probabilities >= ALWAYS_CONFIDENT)
    low = np.quantile(probabilities, CONFIDENT_SHARE - sure_of_coding)
    return round(float(low), 3), ALWAYS_CONFIDENT


if __name__ == "__main__":
    folder, settings = read_command_line(__doc__)
    train = folder / "transcripts" / "train"
    core, ids = read_transcripts(train)
    cds = read_cds(folder / "transcripts" / "cds.tsv.gz", "train", ids)
    annotated = core.is_coding & (cds[:, 0] > 0)
    pair_scores = fit_pair_scores(core, settings.genetic_code, settings.threads)
    arrays = fit_orf_finder(core.sequences[annotated], cds[annotated], pair_scores)
    settings.step("fitting the mitochondrial genes")
    arrays |= pair_scores | fit_genetic_codes(folder)
    given = Model.from_parts({}, arrays).with_arrays_of(protein_table(folder))
    settings.step("fitting the finder of coding sequences")
    given = given.with_arrays_of(fit_cds_finder(folder, given))
    data = with_more_species(core, folder / "transcripts" / "more")
    fit = cautious(*fit_universal(data, settings, given, np.arange(len(data)) < len(core)))
    species = sorted({file.name.split(".")[0] for file in train.glob("*.fa.gz")})
    trusted = np.isin(data.species, [species.index(name) for name in TRUSTED])
    cutoffs = Cutoffs(THRESHOLD, confident_band(fit.held_out[trusted]))
    ship(finish(fit, data, settings, "universal", cutoffs=cutoffs).model, ABOUT, TESTS)
