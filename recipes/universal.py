"""Rebuilds the shipped model `universal`. The other coding models copy its ORF finder."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lncfast.training.coding.cutoffs import Cutoffs
from lncfast.training.coding.fitting import Fit
from lncfast.training.coding.orf_finder.codon_pairs import fit_pair_scores
from lncfast.training.coding.orf_finder.network import fit_orf_finder
from lncfast.training.coding.trainer import finish
from lncfast.training.coding.universal.fit import fit_universal
from shipping import read_command_line, ship
from transcripts import read_cds, read_transcripts

ABOUT = """
The default model, for animals and plants, whole transcripts or fragments, with or without read
errors. Quick boosted trees settle most transcripts; the rest get a closer look by a small codon
network and more trees. It has seen no fungi, no protists and no mRNAs of bacteria.

It was trained on human, mouse, zebrafish, fly, worm, Arabidopsis, rice, orange, maize and
Chlamydomonas. The transcripts and their labels are from GENCODE, Ensembl, RefSeq, FlyBase, TAIR,
Phytozome and the Human Body Map.
"""
TESTS = "`docs/accuracy.md` has its figures on eleven test panels, beside other tools'.\n"
# The weights of training already balance whole, partial, erroneous and short mRNAs.
THRESHOLD = 0.5
# The band is set on the species whose labels can be trusted most.
TRUSTED = ("human", "mouse")
CONFIDENT_SHARE = 0.78


def safest_band(is_coding: NDArray[np.bool_], probabilities: NDArray[Any]) -> tuple[float, float]:
    """The unsure band that leaves the fewest wrong calls among `CONFIDENT_SHARE` of all."""
    order = np.argsort(probabilities)
    sure = round(CONFIDENT_SHARE * len(order))
    missed, false = np.cumsum(is_coding[order])[:sure], np.cumsum(~is_coding[order[::-1]])[:sure]
    low = int(np.argmin(missed + false[::-1]))
    return tuple(round(float(probabilities[order[at]]), 3) for at in (low, low - sure))


if __name__ == "__main__":
    folder, settings = read_command_line(__doc__)
    train = folder / "transcripts" / "train"
    data, ids = read_transcripts(train)
    cds = read_cds(folder / "transcripts" / "cds.tsv.gz", "train", ids)
    annotated = data.is_coding & (cds[:, 0] > 0)
    pair_scores = fit_pair_scores(data, settings.genetic_code, settings.threads)
    chooser = fit_orf_finder(data.sequences[annotated], cds[annotated], pair_scores)
    fit = Fit(*fit_universal(data, settings, chooser))
    species = sorted({file.name.split(".")[0] for file in train.glob("*.fa.gz")})
    trusted = np.isin(data.species, [species.index(name) for name in TRUSTED])
    cutoffs = Cutoffs(THRESHOLD, safest_band(data.is_coding[trusted], fit.held_out[trusted]))
    ship(finish(fit, data, settings, "universal", cutoffs=cutoffs).model, ABOUT, TESTS)
