"""What the methods have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lncfast.analysis.predict import DEFAULT_MODEL
from lncfast.engine.model import Model, load_model
from lncfast.training.trees import Arrays


@dataclass(frozen=True)
class Fit:
    """A method's model, before its cutoffs are chosen, and what was learnt on the way."""

    model: Model
    held_out: NDArray[Any]
    """Each transcript's probability from a model that saw none of its group."""
    fsc: Mapping[str, float] = field(default_factory=dict)
    importance: Mapping[str, float] = field(default_factory=dict)
    som_counts: Mapping[str, NDArray[np.intp]] = field(default_factory=dict)


def paper_model(
    method: str, features: list[str], rows: NDArray[Any], arrays: Arrays, **settings: object
) -> Model:
    """A model of one of the papers, whose ORFs are found by the default model's finder."""
    header = {
        "name": method,
        "method": method,
        "features": features,
        "threshold": 0.5,
        "confident": [0.1, 0.9],
        "both_strands_odds": 1.0,
        **settings,
    }
    typical = {"typical": np.median(rows, axis=0).astype(np.float32)}
    return Model.from_parts(header, load_model(DEFAULT_MODEL).arrays("orf.") | typical | arrays)
