import json

import numpy as np
import pytest
from sklearn import metrics

import lncfast
from helpers import cli, fasta, refusal, reverse_complement


@pytest.fixture
def sets(example):
    return [{n: s for n, s in example.items() if n.startswith(kind)} for kind in ("NM_", "NR_")]


@pytest.fixture
def files(sets, tmp_path):
    for name, records in zip(("coding", "noncoding"), sets, strict=True):
        (tmp_path / name).write_text(fasta(records))
    return ["--coding", tmp_path / "coding", "--noncoding", tmp_path / "noncoding"]


@pytest.mark.parametrize("threshold", [0, 0.3, 0.5, 1])
def test_the_figures_are_those_of_scikit_learn(threshold):
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.3
    probabilities = (0.7 * random.random(500) + 0.3 * truth).round(1)
    found, calls = lncfast.Evaluation(truth, probabilities, threshold), probabilities >= threshold
    assert found.confusion == tuple(metrics.confusion_matrix(~truth, ~calls).ravel())
    assert found.sensitivity == metrics.recall_score(truth, calls)
    assert found.specificity == metrics.recall_score(~truth, ~calls)
    assert found.accuracy == metrics.accuracy_score(truth, calls)
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, calls))
    assert found.mcc == pytest.approx(metrics.matthews_corrcoef(truth, calls))
    assert found.auc == pytest.approx(metrics.roc_auc_score(truth, probabilities))


def test_the_confusion_matrix_counts_the_labels_of_predict(sets):
    calls = [list(lncfast.predict(records, strand="forward").label) for records in sets]
    expected = [labels.count(label) for labels in calls for label in ("coding", "noncoding")]
    found = lncfast.evaluate({**sets[0], "empty": "", "unknown": "N" * 300}, sets[1])
    assert (list(found.confusion), found.unscored) == (expected, 2)


def test_a_threshold_equal_to_a_printed_probability_calls_it_coding(sets):
    for probability in lncfast.predict(sets[0]).coding_probability[:8]:
        threshold = float(f"{probability:.6f}")
        calls = lncfast.predict(sets[0], threshold=threshold).label
        found = lncfast.evaluate(*sets, threshold=threshold)
        assert found.confusion.true_positives == (calls == "coding").sum()


def test_both_classes_are_read_on_the_same_strands(sets):
    backwards = [reverse_complement(sequence) for sequence in sets[0].values()]
    found, both = (lncfast.evaluate(backwards, sets[1], strand=s) for s in ("auto", "both"))
    assert found.sensitivity > 0.8
    assert list(found.probabilities) == list(both.probabilities)


def test_features_are_kept_on_request(sets):
    sample = lncfast.evaluate(*sets, model="lncrnapred", with_features=True).features
    assert list(sample.is_coding) == [True] * 24 + [False] * 16
    column = sample.rows[:24, sample.names.index("max_orf")]
    assert list(column) == list(lncfast.features(sets[0]).max_orf)


def test_text_and_json_name_the_positive_class(files):
    expected = lncfast.evaluate(files[1], files[3])
    assert json.loads(cli("evaluate", *files, "--json").stdout) == expected.to_dict()
    assert expected.to_dict()["positive_class"] == "coding"
    text = " ".join(cli("evaluate", *files).stdout.decode().split())
    assert "positive class coding" in text
    assert f"sensitivity {expected.sensitivity:.2%}" in text
    assert text.endswith("coding {} {} noncoding {} {}".format(*expected.confusion))


def test_swapped_and_empty_sets_are_named(files):
    swapped = cli("evaluate", "--coding", files[3], "--noncoding", files[1], "-q")
    assert b"swapped" in swapped.stderr
    files[3].write_text("")
    assert "the non-coding set has no sequence" in refusal("evaluate", *files)
