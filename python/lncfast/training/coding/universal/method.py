"""The default method, as `train` calls it."""

import numpy as np

from lncfast.training.coding.fitting import Fit
from lncfast.training.coding.universal.fit import fit_universal
from lncfast.training.data.dataset import Dataset
from lncfast.training.settings import Settings


def fit(data: Dataset, settings: Settings) -> Fit:
    """A feature's importance is its share of all the trees' splits."""
    model, held_out = fit_universal(data, settings)
    names = model.header["features"]
    nodes = np.concatenate([a for name, a in model.arrays().items() if name.endswith(".feature")])
    counts = np.bincount(nodes[nodes >= 0], minlength=len(names))
    shares = (counts / max(int(counts.sum()), 1)).tolist()
    return Fit(model, held_out, importance=dict(zip(names, shares, strict=True)))
