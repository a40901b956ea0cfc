"""Trains RNAcon's first stage (Panwar et al. 2014): SVMs on k-mer shares."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from lncfast import _core
from lncfast.engine.model import Model
from lncfast.training.coding.fitting import Fit, paper_model
from lncfast.training.data.dataset import Dataset, measure
from lncfast.training.interrupts import fit_in_a_process, interruptible
from lncfast.training.settings import Settings
from lncfast.training.trees import Arrays

SELECTED = "ACG CCG CGA CGC CGG CGT CTA GCG GGG GTA TAA TAC TAG TCG".split()  # noqa: SIM905
# The paper's 0.01, which is for percentages.
TRIMER_GAMMA = 100.0
COST = 6.0
NONCODING_WEIGHT = 2.0
# An SVM's time grows with the square of its rows, and with their width.
MOST_PER_CLASS = 10_000
MOST_PER_CLASS_IF_WIDE = 3_000
_CACHE_MEGABYTES = 500
# An SVM costs rows**2 * (features + _KERNEL_COST) multiplications; _MOST_WORK_HERE of them take a
# few seconds.
_KERNEL_COST = 100
_MOST_WORK_HERE = 4e9


class FittedSvm(NamedTuple):
    """An SVM's arrays, and the score of each row from an SVM that saw none of its fold."""

    arrays: Arrays
    held_out: NDArray[np.float32]


def composition(
    sequences: NDArray[np.object_], variant: str, threads: int | None
) -> tuple[list[str], NDArray[np.float32]]:
    """The names and rows of one SVM's features, without tails."""
    k = 3 if variant == "selected" else int(variant.removeprefix("k"))
    table = measure(sequences, _core.kmer_task(k, trimmed=True), threads)
    if variant == "selected":
        return SELECTED, np.column_stack([table[name] for name in SELECTED])
    return table.columns[1:], table.matrix


def fit_svm(name: str, rows: NDArray[np.float32], is_coding: NDArray[np.bool_]) -> Arrays:
    """The arrays of an SVM whose scores are positive for coding."""
    spread = max(float(rows.var(axis=0).sum()), 1e-9)
    gamma = TRIMER_GAMMA if name == "k3" else 1 / spread
    weights = {False: NONCODING_WEIGHT, True: 1}
    svm = SVC(C=COST, gamma=gamma, class_weight=weights, cache_size=_CACHE_MEGABYTES)
    # libsvm ignores signals, but a short fit ends sooner than another process would start.
    is_short = len(rows) ** 2 * (rows.shape[1] + _KERNEL_COST) < _MOST_WORK_HERE
    svm = svm.fit(rows, is_coding) if is_short else fit_in_a_process(svm, rows, is_coding)
    parts = {
        "vectors": svm.support_vectors_,
        "weights": svm.dual_coef_,
        "gamma": [gamma],
        "bias": svm.intercept_,
    }
    return {f"{name}.{part}": np.array(values, np.float32) for part, values in parts.items()}


def svm_scores(name: str, arrays: Arrays, rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """The core's scores."""
    file = Model.from_parts({}, arrays).file
    return interruptible(file.svm_scores, name, rows)


def fit_machine(
    name: str, rows: NDArray[np.float32], data: Dataset, settings: Settings, most: int | None = None
) -> FittedSvm:
    """Fits and cross-validates one SVM, on at most `most` rows of each class."""
    most = most or (MOST_PER_CLASS if rows.shape[1] <= 64 else MOST_PER_CLASS_IF_WIDE)
    folds, sample = data.folds(settings.folds, settings.seed), data.sample(most, settings.seed)
    held_out = np.zeros(len(data), np.float32)
    for fold in np.unique(folds):
        settings.step(f"cross-validating the SVM {name}, fold {fold + 1} of {settings.folds}")
        seen = sample[folds[sample] != fold]
        arrays = fit_svm(name, rows[seen], data.is_coding[seen])
        held_out[folds == fold] = svm_scores(name, arrays, rows[folds == fold])
    settings.step(f"fitting the SVM {name}")
    return FittedSvm(fit_svm(name, rows[sample], data.is_coding[sample]), held_out)


def fit_rnacon(
    data: Dataset, settings: Settings, variant: str = "k3", most: int | None = None
) -> Fit:
    """One SVM, or for `hybrid` five and a sixth on their held-out scores."""
    machines = [f"k{k}" for k in range(1, 6)] if variant == "hybrid" else [variant]
    features: list[str] = []
    arrays: Arrays = {}
    scores: list[NDArray[Any]] = []
    medians = []
    for name in machines:
        names, rows = composition(data.sequences, name, settings.threads)
        machine = fit_machine(name, rows, data, settings, most)
        features += names
        arrays |= machine.arrays
        scores.append(machine.held_out)
        medians.append(np.median(rows, axis=0, keepdims=True))
    if len(machines) > 1:
        machine = fit_machine("stack", np.column_stack(scores), data, settings, most)
        arrays |= machine.arrays
    last = machine.held_out.astype(np.float64)[:, None]
    curve = LogisticRegression(class_weight="balanced").fit(last, data.is_coding)
    arrays["calibration"] = np.array([curve.coef_[0, 0], curve.intercept_[0]], np.float32)
    model = paper_model("rnacon", features, np.hstack(medians), arrays, machines=machines)
    return Fit(model, curve.predict_proba(last)[:, 1])
