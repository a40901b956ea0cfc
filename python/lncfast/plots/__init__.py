"""The plots of the web page and the reports. Each returns a matplotlib figure.

All but `transcript` and `feature_boxes` take `ax` to draw into axes of yours.
They need the extra `plots`.
"""

# ruff: noqa: E402
from lncfast.engine.optional_libraries import require_extra

require_extra("plots", "plotting")

from lncfast.plots.calls import counts, distribution
from lncfast.plots.canvas import to_svg
from lncfast.plots.models import (
    calibration,
    confusion,
    feature_boxes,
    fsc,
    importance,
    roc,
    som_map,
)
from lncfast.plots.structures import structure
from lncfast.plots.transcripts import coding_score, orfs, spectrum, transcript, weights

__all__ = [
    "calibration",
    "coding_score",
    "confusion",
    "counts",
    "distribution",
    "feature_boxes",
    "fsc",
    "importance",
    "orfs",
    "roc",
    "som_map",
    "spectrum",
    "structure",
    "to_svg",
    "transcript",
    "weights",
]
