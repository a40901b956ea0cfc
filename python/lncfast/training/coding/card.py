"""A trained model's card."""

from collections.abc import Iterable
from textwrap import indent

import numpy as np

from lncfast import _core
from lncfast.analysis.evaluate import Evaluation
from lncfast.engine.model import Model
from lncfast.training.data.dataset import Dataset

MADE_UP_CAVEAT = (
    "The non-coding transcripts were made from the mRNAs. Only the sensitivity was measured on "
    "real ones: expect a lower specificity on real lncRNAs."
)


def expectation(model: Model, held_out: Evaluation, made_up_noncoding: bool) -> str:
    """What to expect of new transcripts like those of training, as plain text."""
    low, high = model.header["confident"]
    is_sure = (held_out.probabilities <= low) | (held_out.probabilities >= high)
    is_right = (held_out.probabilities >= held_out.threshold) == held_out.is_coding
    band = f"Calls from {low:g} to {high:g} get low confidence: {1 - is_sure.mean():.1%} of all."
    if is_sure.any():
        band += f" Of the others, {is_right[is_sure].mean():.1%} are right."
    return "\n\n".join([str(held_out), band, *[MADE_UP_CAVEAT] * made_up_noncoding])


def write_card(model: Model, data: Dataset, notes: Iterable[str], expected: str) -> str:
    """Markdown. It holds no date, so the same training gives the same bytes."""
    header = model.header
    rows = [
        f"| {kind} | {own.sum():,} | {len(np.unique(data.groups[own])):,} |"
        for kind, own in (("coding", data.is_coding), ("non-coding", ~data.is_coding))
    ]
    parts = [
        f"# {model.name}",
        f"Method `{model.method}`, {len(header['features']):,} features, genetic code "
        f"{header['genetic_code']}, seed {header['seed']}, lncfast {_core.__version__}.",
        "## Training data",
        "\n".join(["| Class | Transcripts | Unrelated groups |", "|---|---|---|", *rows]),
        "\n".join(f"- {note}" for note in notes),
        "## Expected accuracy",
        "From cross-validation that keeps each group on one side.",
        indent(expected, "    "),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
