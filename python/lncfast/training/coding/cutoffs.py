"""Chooses a model's cutoff and confidence band from held-out probabilities."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

CONFIDENT_ODDS = 9.0
ALWAYS_CONFIDENT = 0.95
"""No user would understand that a higher probability is unsure."""
_STEPS = np.linspace(-6, 6, 601)
# In log-odds. Even where held-out classes never meet, a call this near the cutoff is unsure.
_NARROWEST_HALF_BAND = 0.5


class Cutoffs(NamedTuple):
    """The least probability that is called coding, and the ends of the unsure band."""

    threshold: float
    confident: tuple[float, float]


def choose_cutoffs(
    is_coding: NDArray[np.bool_],
    probabilities: NDArray[Any],
    margin: float = 0,
) -> Cutoffs:
    """The cutoff of least balanced error, and the points past which a call is 9 to 1 right.

    Each class counts the same, whatever its size.
    `margin` raises the cutoff and the top of the band, in log-odds.
    """
    odds = logit(np.clip(probabilities.astype(np.float64), expit(_STEPS[0]), expit(_STEPS[-1])))
    # The error curves are smoothed, more so for small sets, or a few transcripts would decide.
    blur = 1.2 * min(is_coding.sum(), (~is_coding).sum()) ** -0.2
    is_below = expit((_STEPS[:, None] - _STEPS) / blur)
    places = np.abs(_STEPS[0] - odds) / (_STEPS[1] - _STEPS[0])
    coding, noncoding = (
        is_below @ np.bincount(places[own].round().astype(int), minlength=len(_STEPS)) / own.sum()
        for own in (is_coding, ~is_coding)
    )

    def cheapest(cost_of_false_coding: float) -> float:
        return float(_STEPS[np.argmin(coding + cost_of_false_coding * (1 - noncoding))])

    middle = cheapest(1)
    low = min(cheapest(1 / CONFIDENT_ODDS), middle - _NARROWEST_HALF_BAND)
    high = max(cheapest(CONFIDENT_ODDS), middle + _NARROWEST_HALF_BAND)
    threshold, low, high = expit([middle + margin, low, high + margin]).round(3).tolist()
    return Cutoffs(threshold, (low, max(threshold, min(high, ALWAYS_CONFIDENT))))
