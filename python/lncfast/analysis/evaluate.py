"""How well a model's calls match known labels. The positive class is coding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lncfast.analysis.predict import Prediction
from lncfast.engine.job import Job, Progress
from lncfast.engine.model import load_model
from lncfast.engine.notes import Note, notes_and_warnings, warn
from lncfast.engine.sources import Sources
from lncfast.errors import InputError

SAMPLE_ROWS = 2000
# A coding set is a mixture if more than this share is oriented, and more than it is not.
_MIXED = 0.1
_RATES = ("sensitivity", "specificity", "accuracy", "balanced_accuracy")


class Confusion(NamedTuple):
    """Counts of transcripts. A true positive is a coding one that is called coding."""

    true_positives: int
    false_negatives: int
    false_positives: int
    true_negatives: int


class FeatureSample(NamedTuple):
    """A model's features of up to `SAMPLE_ROWS` transcripts of each class."""

    names: list[str]
    rows: NDArray[np.float32]
    is_coding: NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Labels beside probabilities, and the figures that follow. `str()` gives them as text."""

    is_coding: NDArray[np.bool_]
    probabilities: NDArray[np.floating[Any]]
    threshold: float = 0.5
    model: str = ""
    """The model's name."""
    unscored: int = 0
    """Empty or mostly ambiguous records, which no figure counts."""
    features: FeatureSample | None = None
    notes: Sequence[Note] = ()
    """How the strands were read, and any warnings."""

    @property
    def confusion(self) -> Confusion:
        called = self.probabilities >= self.threshold
        cells = np.bincount(2 * ~self.is_coding + ~called, minlength=4)
        return Confusion(*cells.tolist())

    @property
    def sensitivity(self) -> float:
        """The share of coding transcripts that are called coding."""
        return self.confusion.true_positives / int(self.is_coding.sum())

    @property
    def specificity(self) -> float:
        """The share of non-coding transcripts that are called non-coding."""
        return self.confusion.true_negatives / int((~self.is_coding).sum())

    @property
    def accuracy(self) -> float:
        cells = self.confusion
        return (cells.true_positives + cells.true_negatives) / sum(cells)

    @property
    def balanced_accuracy(self) -> float:
        """The mean of sensitivity and specificity, which the classes' sizes do not move."""
        return (self.sensitivity + self.specificity) / 2

    @property
    def mcc(self) -> float:
        """Matthews' correlation coefficient; 0 where every call is the same."""
        tp, fn, fp, tn = self.confusion
        return (tp * tn - fp * fn) / math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn) or 1)

    @property
    def auc(self) -> float:
        """The chance that a coding transcript outscores a non-coding one; a tie counts half."""
        coding = self.probabilities[self.is_coding]
        others = np.sort(self.probabilities[~self.is_coding])
        beaten = others.searchsorted(coding, "left") + others.searchsorted(coding, "right")
        return float(beaten.mean() / 2 / len(others))

    def to_dict(self) -> dict[str, Any]:
        """The figures, as `lncfast evaluate --json` prints them."""
        return {
            "model": self.model,
            "positive_class": "coding",
            "threshold": self.threshold,
            **{name: getattr(self, name) for name in (*_RATES, "mcc", "auc")},
            "confusion": self.confusion._asdict(),
            "unscored": self.unscored,
            **notes_and_warnings(self.notes),
        }

    def __str__(self) -> str:
        tp, fn, fp, tn = self.confusion
        figures = {
            "model": self.model,
            "positive class": "coding",
            "cutoff": f"{self.threshold:g}",
            **{name.replace("_", " "): f"{getattr(self, name):.2%}" for name in _RATES},
            "MCC": f"{self.mcc:.4f}",
            "AUC": f"{self.auc:.4f}",
            "unscored": f"{self.unscored:,} (left out)" if self.unscored else "",
        }
        matrix = [
            ("", "called coding", "called noncoding"),
            ("coding", f"{tp:,}", f"{fn:,}"),
            ("noncoding", f"{fp:,}", f"{tn:,}"),
        ]
        lines = [f"{name:<19}{value}" for name, value in figures.items() if value]
        return "\n".join([*lines, "", *(f"{a:<10}{b:>15}{c:>18}" for a, b, c in matrix)])

    def __repr__(self) -> str:
        return f"<lncfast.Evaluation: balanced accuracy {self.balanced_accuracy:.2%}>"


def compare(
    coding: Sources,
    noncoding: Sources,
    work: Prediction,
    threads: int | None,
    progress: Progress | None,
) -> Evaluation:
    """Calls both sets, reading the non-coding one on the strands that the coding one needs."""
    model = load_model(work.model)
    probabilities, samples, names, unscored = [], [], [], 0
    notes: list[Note] = []
    for kind, source in (("coding", coding), ("non-coding", noncoding)):
        job = Job(source, work, threads, progress=progress, is_subjob=True)
        parts: list[NDArray[np.float32]] = []
        rows: list[NDArray[np.float32]] = []
        for table in job.tables():
            is_scored = ~np.isnan(table["coding_probability"])
            unscored += int((~is_scored).sum())
            parts.append(table["coding_probability"][is_scored])
            if work.with_features and len(rows) < SAMPLE_ROWS:
                names = model.header["features"]
                rows.extend(table.matrix[is_scored][: SAMPLE_ROWS - len(rows)])
        if not any(map(len, parts)):
            raise InputError(f"the {kind} set has no sequence to score; check its file")
        notes += job.notes
        if work.strand == "auto":
            # Reading each class in its own way would give the model a hint of the label.
            share = job.counts["both_strands"] / job.counts["records"]
            work = replace(work, strand="both" if share > 0.5 else "forward")
            notes.append(_note_on_noncoding_set(work.strand, share))
        probabilities.append(np.concatenate(parts))
        samples.append(rows)
    sample = FeatureSample(names, np.array(samples[0] + samples[1]), labels_of(*samples))
    found = Evaluation(
        labels_of(*probabilities),
        np.concatenate(probabilities),
        work.cutoff,
        model.name,
        unscored,
        sample if work.with_features else None,
        notes,
    )
    if found.auc < 0.5:
        notes.append(Note.warning(model.name, "it does worse than chance; are the sets swapped?"))
    for note in notes:
        if note.is_warning:
            warn(note)
    return found


def _note_on_noncoding_set(strand: str, share_on_both: float) -> Note:
    name, how = "the non-coding set", "on both strands" if strand == "both" else "forward"
    if _MIXED < share_on_both < 1 - _MIXED:
        return Note.warning(
            name,
            f"{share_on_both:.0%} of the coding set is not oriented, and this set is read {how}; "
            "evaluate oriented and unstranded files apart, or pass --strand",
        )
    return Note(name, strand, f"it is read {how}, like the coding set")


def labels_of(coding: Any, noncoding: Any) -> NDArray[np.bool_]:
    """`is_coding` for one collection followed by the other."""
    return np.repeat([True, False], [len(coding), len(noncoding)])
