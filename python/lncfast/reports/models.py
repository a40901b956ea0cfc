"""The reports of `train` and `evaluate`."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from lncfast import plots
from lncfast.analysis.attribution import describe_feature, shuffling_importance
from lncfast.analysis.evaluate import Evaluation, FeatureSample
from lncfast.engine.model import Model
from lncfast.reports.page import Page
from lncfast.training.classes.labelled_rnas import OTHER
from lncfast.training.classes.trainer import ClassTraining
from lncfast.training.coding.lncrnapred.fsc import fsc_scores
from lncfast.training.coding.methods import METHODS
from lncfast.training.coding.trainer import Training

_BOXES = 6


def evaluation_report(evaluation: Evaluation, model: Model) -> bytes:
    """The page for an evaluation that kept its features."""
    page = Page(f"Evaluation of {model.name}")
    page.warnings(evaluation.notes)
    page.notes(evaluation.notes)
    _add_accuracy(page, evaluation)
    if sample := evaluation.features:
        scores = fsc_scores(sample.rows, sample.is_coding).tolist()
        _add_features(page, model, sample, dict(zip(sample.names, scores, strict=True)))
    return page.to_bytes()


def training_report(training: Training) -> bytes:
    """The page for a model that was just trained."""
    model = training.model
    page = Page(f"Training of {model.name}")
    page.text(f"Method {model.method}. Figures and curves come from cross-validation.")
    if training.made_up_noncoding:
        page.text("The non-coding set was made up, so specificity on real lncRNAs may differ.")
    for note in training.notes:
        page.text(f"{note[0].upper()}{note[1:]}.")
    _add_accuracy(page, training.evaluation)
    if sample := training.evaluation.features:
        axis = METHODS[model.method].importance_axis
        _add_features(
            page, model, sample, training.fsc, training.importance if axis else None, axis
        )
    if training.som_counts:
        page.heading("Sampling")
    for label, counts in training.som_counts.items():
        caption = "Transcripts at each neuron. Each neuron gives its share of the training sample."
        page.plot(caption, plots.som_map, counts, label)
    return page.to_bytes()


def class_training_report(training: ClassTraining) -> bytes:
    """The page for a model of classes."""
    model, rnas, likeliest, is_named = training
    classes = [*model.header["classes"], OTHER]
    truth = np.array([classes.index(rna.label) for rna in rnas])
    counts = np.zeros((len(classes), len(classes)), int)
    np.add.at(counts, (truth, np.where(is_named, likeliest, -1)), 1)
    right = counts.diagonal() / counts.sum(axis=1)
    given = Counter(rna.label for rna in rnas if not rna.is_decoy)
    page = Page(f"Training of {model.name}")
    page.text("Figures come from cross-validation. Shuffled copies of the RNAs count as other.")
    page.tiles(
        {
            "classes": f"{len(classes) - 1}",
            "RNAs": f"{given.total():,}",
            "mean sensitivity": f"{right[:-1].mean():.2%}",
            "other left unnamed": f"{right[-1]:.2%}",
        }
    )
    caption, is_wide = "Shaded by the share of each true class.", len(classes) > 8
    page.plot(caption, plots.confusion, counts, classes, wide=is_wide)
    page.plot("The RNAs given.", plots.counts, given)
    return page.to_bytes()


def _add_accuracy(page: Page, evaluation: Evaluation) -> None:
    rates = ("sensitivity", "specificity", "accuracy")
    figures = {name: f"{getattr(evaluation, name):.2%}" for name in rates}
    figures |= {"MCC": f"{evaluation.mcc:.4f}", "AUC": f"{evaluation.auc:.4f}"}
    page.tiles(figures | {"cutoff": f"{evaluation.threshold:.3g}"})
    if evaluation.unscored:
        page.text(f"Left out as unscored: {evaluation.unscored:,}.")
    page.plot("The positive class is coding.", plots.roc, evaluation)
    caption = "On the diagonal, a probability means what it says. Bars are 95% intervals."
    page.plot(caption, plots.calibration, evaluation)
    page.plot("Shaded by the share of each true class.", plots.confusion, evaluation.confusion)
    labels = np.where(evaluation.is_coding, "coding", "noncoding")
    by_truth = {"label": labels, "coding_probability": evaluation.probabilities}
    page.plot("By true class.", plots.distribution, by_truth, "coding_probability")


def _add_features(
    page: Page,
    model: Model,
    sample: FeatureSample,
    fsc: Mapping[str, float],
    importance: Mapping[str, float] | None = None,
    axis: str = "",
) -> None:
    """`importance` is measured on the sample, unless the training has measured it."""
    page.heading("Features")
    if not importance:
        importance, unit = shuffling_importance(model, sample.rows)
        axis = f"mean change in {unit}"
    page.plot("What happens when a feature is shuffled.", plots.importance, importance, axis)
    page.plot("How well each feature parts the classes on its own.", plots.fsc, fsc)
    best = sorted(sample.names, key=lambda name: -fsc[name])[:_BOXES]
    page.plot("The features with the highest FSC.", plots.feature_boxes, sample, best, wide=True)
    weightiest = sorted(importance, key=lambda name: -importance[name])[:_BOXES]
    page.facts({name: describe_feature(model, name) for name in [*weightiest, *best]})
