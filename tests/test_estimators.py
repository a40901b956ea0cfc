import pickle

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lncfast
from lncfast import CodingClassifier, SequenceFeatures
from species import Species


@pytest.fixture(scope="module")
def labelled():
    species = Species(5)
    return species.mrnas(90) + species.lncrnas(90), np.repeat(["coding", "noncoding"], 90)


def test_the_transformer_works_in_a_searched_pipeline(labelled):
    pipeline = make_pipeline(SequenceFeatures(), StandardScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"sequencefeatures__kmer": [1, None]}, cv=3).fit(*labelled)
    assert search.best_params_ == {"sequencefeatures__kmer": None}
    assert pickle.loads(pickle.dumps(search)).score(*labelled) > 0.95


@pytest.mark.parametrize("holder", [list, tuple, np.array, pandas.Series, pandas.DataFrame])
def test_any_column_of_sequences_gives_the_features(holder, example):
    sequences = list(example.values())
    frame = SequenceFeatures(2).set_output(transform="pandas").fit_transform(holder(sequences))
    assert frame.equals(lncfast.features(sequences, kmer=2).to_pandas().drop(columns="id"))


def test_the_transformer_gives_a_models_features(example):
    transformer = clone(SequenceFeatures(model=lncfast.load_model("universal")))
    expected = lncfast.predict(example, strand="forward", with_features=True)
    np.testing.assert_array_equal(transformer.transform(list(example.values())), expected.matrix)
    assert len(transformer.get_feature_names_out()) == expected.matrix.shape[1]


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc"])
def test_the_classifier_is_cross_validated(labelled, scoring):
    scores = cross_val_score(CodingClassifier("rnacon"), *labelled, cv=3, scoring=scoring)
    assert scores.min() > 0.9


def test_a_fitted_classifier_is_pickled_and_cloned(labelled):
    fitted = CodingClassifier("rnacon", variant="k2").fit(*labelled)
    expected = fitted.predict_proba(labelled[0])
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(labelled[0]) == expected).all()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(labelled[0])
    assert (clone(fitted).fit(*labelled).predict_proba(labelled[0]) == expected).all()


@pytest.mark.parametrize(
    ("coding", "other", "named"),
    [(1, 0, None), (True, False, None), ("mRNA", "lncRNA", None), ("coding", "x", None), (0, 1, 0)],
)
def test_labels_of_any_kind_come_back(labelled, coding, other, named):
    sequences, labels = labelled[0], np.repeat([coding, other], 90)
    fitted = CodingClassifier(model="universal", coding_label=named).fit(sequences, labels)
    assert fitted.score(sequences, labels) > 0.95
    assert (fitted.classes_[fitted.predict_proba(sequences).argmax(axis=1)] == labels).mean() > 0.95
    assert list(fitted.predict([""])) == [other]


def test_labels_that_do_not_say_which_is_coding_are_refused(labelled):
    with pytest.raises(lncfast.UsageError, match="coding_label"):
        CodingClassifier().fit(labelled[0], np.repeat(["a", "b"], 90))


WRAPPERS = {
    "soft voting": lambda inner: VotingClassifier([("a", inner)], voting="soft"),
    "hard voting": lambda inner: VotingClassifier([("a", inner)]),
    "stacking": lambda inner: StackingClassifier([("a", inner)], cv=2),
    "one against the rest": OneVsRestClassifier,
    "calibration": lambda inner: CalibratedClassifierCV(inner, cv=2),
}
LABELS = [("coding", "noncoding", None), ("mRNA", "lncRNA", None), ("a", "b", "a"), (0, 1, None)]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize(("coding", "other", "named"), LABELS)
def test_estimators_that_renumber_labels_keep_their_meaning(
    labelled, wrapper, coding, other, named
):
    sequences, labels = labelled[0], np.repeat([coding, other], 90)
    outer = WRAPPERS[wrapper](CodingClassifier(model="universal", coding_label=named))
    assert outer.fit(sequences, labels).score(sequences, labels) > 0.95


@pytest.mark.parametrize("options", [{"model": "universal"}, {"method": "rnacon"}])
def test_cross_validated_probabilities_are_those_of_their_class(labelled, options):
    found = cross_val_predict(CodingClassifier(**options), *labelled, cv=3, method="predict_proba")
    assert roc_auc_score(labelled[1] == "coding", found[:, 0]) > 0.95


def test_a_coding_label_that_renumbering_has_turned_round_is_refused(labelled):
    voting = VotingClassifier([("a", CodingClassifier(model="universal", coding_label=1))])
    with pytest.raises(lncfast.UsageError, match="renumbered"):
        voting.fit(labelled[0], np.repeat([1, 2], 90))


@pytest.mark.parametrize("labels", [["coding", None], [1, np.nan]])
def test_missing_labels_are_refused(labelled, labels):
    with pytest.raises(lncfast.InputError, match="missing labels"):
        CodingClassifier(model="universal").fit(labelled[0][:2], labels)


def test_samples_that_are_not_a_column_of_sequences_are_refused(example):
    for samples in (example, set(example.values()), example["NM_080879"]):
        with pytest.raises(lncfast.InputError, match="a list"):
            SequenceFeatures().transform(samples)
