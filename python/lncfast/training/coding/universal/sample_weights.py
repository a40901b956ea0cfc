"""How much each copy of a transcript counts in training."""

import numpy as np
from numpy.typing import NDArray

from lncfast.training.coding.universal.augment import REMOTE_SHARE, Copies, Kind
from lncfast.training.data.dataset import Dataset

SHORT_ORF = 303
_UNCUT = 8.0
# Of each class's weight. Antisense copies, repeats and random sequence are all non-coding.
_KIND_SHARES = {
    Kind.WHOLE: _UNCUT * (1 - REMOTE_SHARE),
    Kind.REMOTE: _UNCUT * REMOTE_SHARE,
    Kind.FRAGMENT: 1.5,
    Kind.WITH_ERRORS: 1.5,
    Kind.ANTISENSE: 0.3,
    Kind.SHORTENED: 0.1,
    Kind.REPEAT: 0.1,
    Kind.RANDOM: 0.4,
}
# Short proteins are scarce in annotations and the first that a classifier gives up on.
_SHORT_ORF_SHARE = 1.0
# A species counts by this power of its size, and less if it has only one class.
_SIZE_POWER = 0.25
_ONE_CLASS = 0.3


def copy_weights(
    data: Dataset, copies: Copies, longest_orfs: NDArray[np.float32]
) -> NDArray[np.float64]:
    """Weights of mean 1 that balance the classes, the species and the kinds of copy."""
    base = _species_weights(data)[copies.origins]
    weights = np.zeros(len(base))

    def share_out(members: NDArray[np.bool_], share: float, by: NDArray[np.float64]) -> None:
        if members.any():
            weights[members] += share * by[members] / by[members].sum()

    for is_class in (copies.is_coding, ~copies.is_coding):
        for kind, share in _KIND_SHARES.items():
            share_out(is_class & (copies.kinds == kind), share, base)
    is_short = longest_orfs <= SHORT_ORF
    # In a set with hardly any short ORFs, those few must not outweigh the rest.
    extra = min(_SHORT_ORF_SHARE, 2 * _UNCUT * is_short[data.is_coding].mean())
    for kind in (Kind.WHOLE, Kind.REMOTE):
        members = is_short[copies.origins] & copies.is_coding & (copies.kinds == kind)
        share_out(members, extra * _KIND_SHARES[kind] / _UNCUT, np.sqrt(base))
    for is_class in (copies.is_coding, ~copies.is_coding):
        weights[is_class] *= len(weights) / 2 / weights[is_class].sum()
    return weights


def _species_weights(data: Dataset) -> NDArray[np.float64]:
    weights = np.zeros(len(data))
    for species in np.unique(data.species):
        members = data.species == species
        classes = np.unique(data.is_coding[members])
        share = members.sum() ** _SIZE_POWER * (1 if len(classes) == 2 else _ONE_CLASS)
        for is_coding in classes:
            of_class = members & (data.is_coding == is_coding)
            weights[of_class] = share / of_class.sum()
    return weights
