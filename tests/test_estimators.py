import pickle

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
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
