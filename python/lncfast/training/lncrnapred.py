"""Trains LncRNApred (Pian et al. 2016)."""

from __future__ import annotations

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from lncfast import _core
from lncfast.model import Model
from lncfast.training.dataset import Dataset, measure
from lncfast.training.sampling import som_sample
from lncfast.training.selection import fsc_select
from lncfast.training.trees import Arrays, binned, forest_arrays, quantile_cuts

SHORTEST_CODING_ORF = 54
MRNA_LENGTHS = (200, 20_000)
SAMPLE_SIZE = 2000
FEATURES = 30
TREES = 300


def fit_lncrnapred(
    data: Dataset,
    finder: Arrays,
    *,
    genetic_code: int = 1,
    seed: int = 0,
    threads: int | None = None,
) -> Model:
    """The paper's forest. `finder` has the arrays of the ORF finder, which it only carries."""
    table = measure(data.sequences, _core.paper_feature_task(genetic_code), threads)
    is_usual_length = (table["length"] >= MRNA_LENGTHS[0]) & (table["length"] <= MRNA_LENGTHS[1])
    classes = (
        np.flatnonzero(data.is_coding & is_usual_length),
        np.flatnonzero(~data.is_coding & (table["max_orf"] > SHORTEST_CODING_ORF)),
    )
    sample = np.concatenate([c[som_sample(table.matrix[c], SAMPLE_SIZE, seed)] for c in classes])
    rows, labels = table.matrix[sample], data.is_coding[sample]
    chosen = fsc_select(rows, labels, FEATURES)
    cuts = quantile_cuts(rows[:, chosen])
    forest = RandomForestClassifier(TREES, random_state=seed, n_jobs=threads or -1)
    forest.fit(binned(rows[:, chosen], cuts), labels)
    header = {
        "name": "lncrnapred",
        "method": "lncrnapred",
        "features": [table.columns[1 + column] for column in chosen],
        "threshold": 0.5,
        "confident": [0.1, 0.9],
        "both_strands_odds": 1.0,
    }
    typical = {"typical": np.median(rows[:, chosen], axis=0)}
    return Model.from_parts(header, finder | typical | forest_arrays("forest", forest, cuts))
