"""scikit-learn estimators whose samples are sequences."""

import os
from collections.abc import Mapping, Set
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from lncfast.analysis.features import Features
from lncfast.analysis.predict import Prediction
from lncfast.engine.containers import unpack
from lncfast.engine.job import Job, Work
from lncfast.engine.model import ModelLike, load_model
from lncfast.engine.sources import Sources, is_one_sequence
from lncfast.engine.table import Table
from lncfast.errors import InputError, UsageError
from lncfast.training.coding.methods import DEFAULT_METHOD, check_method
from lncfast.training.coding.trainer import train_on_sets
from lncfast.training.settings import Settings

# Between two classes' mean coding probabilities. Real mRNAs and lncRNAs are about 0.8 apart.
_CLEAR_GAP = 0.5


def _sequences(samples: Any) -> list[Any]:
    """From a list, an array, a series or a table of one column."""
    if isinstance(samples, (str, bytes, os.PathLike)) or is_one_sequence(samples):
        raise InputError("X is one sequence or path; pass a list of sequences")
    if isinstance(samples, (Mapping, Set)) and not isinstance(samples, Table):
        raise InputError(f"X is a {type(samples).__name__}; pass its sequences as a list")
    return list(unpack(samples)[1])


def _two_classes(labels: NDArray[Any]) -> NDArray[Any]:
    try:
        classes = np.unique(labels)
    except TypeError:
        raise InputError("y has missing labels, or labels of several types; drop those") from None
    if classes.dtype.kind == "f" and np.isnan(classes).any():
        raise InputError("y has missing labels; drop those rows")
    if len(classes) != 2:
        raise InputError(f"y has {len(classes)} classes; give coding and non-coding")
    return classes


class _OnSequences(BaseEstimator):  # type: ignore[misc]
    threads: int | None

    def _run(self, work: Work, samples: Any) -> Table:
        return Job(Sources.of_sequences(_sequences(samples)), work, self.threads).table()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.input_tags.two_d_array = False
        return tags


class SequenceFeatures(TransformerMixin, _OnSequences):  # type: ignore[misc]
    """Sequences to LncRNApred's 89 features, the shares of one `kmer`, or a `model`'s features."""

    def __init__(
        self,
        kmer: int | None = None,
        *,
        model: ModelLike | None = None,
        genetic_code: int | None = None,
        threads: int | None = None,
    ) -> None:
        self.kmer = kmer
        self.model = model
        self.genetic_code = genetic_code
        self.threads = threads

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _work(self) -> Work:
        if self.model is None:
            return Features(genetic_code=self.genetic_code or 1, kmer=self.kmer)
        if self.kmer is not None:
            raise UsageError("give kmer or model, not both")
        return Prediction(self.model, "forward", genetic_code=self.genetic_code, with_features=True)

    def fit(self, X: Any, y: object = None) -> Self:
        """Checks the parameters: there is nothing to learn."""
        self._work().task()
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        """A row for each sequence."""
        return self._run(self._work(), X).matrix

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The columns' names."""
        return np.array(self._run(self._work(), []).matrix_columns, object)


class CodingClassifier(ClassifierMixin, _OnSequences):  # type: ignore[misc]
    """Trains as `lncfast.train` does, or applies a ready `model`. Sequences are read as given.

    The coding class is `"coding"`, `"mRNA"` or `"protein_coding"`, or else the greater of two
    numbers or booleans, unless `coding_label` names it. Of the integers 0 and 1, it is the one
    whose sequences look more coding: scikit-learn's own tools renumber any labels so, by their
    alphabetical order, before they call `fit`.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        variant: str | None = None,
        model: ModelLike | None = None,
        coding_label: object = None,
        genetic_code: int | None = None,
        random_state: int = 0,
        threads: int | None = None,
    ) -> None:
        self.method = method
        self.variant = variant
        self.model = model
        self.coding_label = coding_label
        self.genetic_code = genetic_code
        self.random_state = random_state
        self.threads = threads

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Sets `classes_` and `model_`, which `save` writes for the command line."""
        sequences, labels = _sequences(X), column_or_1d(y)
        check_consistent_length(sequences, labels)
        classes = _two_classes(labels)
        if classes.dtype.kind in "iu" and classes.tolist() == [0, 1]:
            place = self._place_by_sequences(sequences, labels)
        else:
            place = self._place_by_name(classes.tolist())
        if self.model is not None:
            self.model_ = load_model(self.model)
        else:
            coding, noncoding = (
                Sources.of_sequences([sequences[row] for row in np.flatnonzero(labels == label)])
                for label in (classes[place], classes[1 - place])
            )
            check_method(self.method, self.variant)
            settings = Settings(self.genetic_code or 1, self.random_state, self.threads)
            self.model_ = train_on_sets(
                coding, noncoding, settings, self.method, self.variant
            ).model
        self.classes_, self.coding_index_ = classes, place
        return self

    def _place_by_sequences(self, sequences: list[Any], labels: NDArray[Any]) -> int:
        calls = self._run(Prediction(strand="forward", genetic_code=self.genetic_code), sequences)
        coding = np.nan_to_num(calls["coding_probability"])
        means = [coding[labels == label].mean() for label in (0, 1)]
        if self.coding_label not in (0, 1):
            return int(means[1] >= means[0])
        named = int(self.coding_label == 1)
        if means[1 - named] > means[named] + _CLEAR_GAP:
            raise UsageError(
                f"coding_label is {named}, but the sequences of class {1 - named} are the coding "
                "ones; scikit-learn may have renumbered the labels, so leave coding_label out"
            )
        return named

    def _place_by_name(self, classes: list[Any]) -> int:
        if self.coding_label is not None:
            is_coding = [label == self.coding_label for label in classes]
        elif isinstance(classes[0], str):
            is_coding = [label.lower() in ("coding", "mrna", "protein_coding") for label in classes]
        else:
            is_coding = [False, True]
        if sum(is_coding) != 1:
            raise UsageError(f"set coding_label to the one of {classes} that is coding")
        return is_coding.index(True)

    def _calls(self, samples: Any) -> Table:
        check_is_fitted(self)
        work = Prediction(self.model_, "forward", genetic_code=self.genetic_code)
        return self._run(work, samples)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A column for each of `classes_`. An empty or mostly ambiguous sequence is non-coding."""
        coding = np.nan_to_num(self._calls(X)["coding_probability"].astype(np.float64))
        return np.column_stack([1 - coding, coding] if self.coding_index_ else [coding, 1 - coding])

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each sequence, at the model's own cutoff."""
        is_coding = self._calls(X)["label"] == "coding"
        places = np.where(is_coding, self.coding_index_, 1 - self.coding_index_)
        return np.asarray(self.classes_[places])
