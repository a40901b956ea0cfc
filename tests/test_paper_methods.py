"""The core's forest and SVMs against scikit-learn's, and the papers' sampling and selection."""

import itertools
import os
from collections import Counter

import numpy as np
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.svm import SVC

import lncfast
from helpers import EXAMPLE, cli, refusal, reverse_complement, rows
from lncfast.training.coding import rnacon
from lncfast.training.coding.fitting import paper_model
from lncfast.training.coding.lncrnapred.fit import fit_forest
from lncfast.training.coding.lncrnapred.fsc import permutation_importance
from lncfast.training.coding.lncrnapred.som import sample_clusters
from lncfast.training.data.dataset import Dataset
from lncfast.training.settings import Settings
from lncfast.training.trees import forest_arrays
from species import Species


@pytest.fixture(scope="module")
def data():
    species = Species(4)
    sequences = np.array(species.mrnas(80) + species.lncrnas(80), object)
    return Dataset(sequences, np.arange(160) < 80, np.arange(160), np.zeros(160, int))


def shares(sequence, k):
    windows = (sequence[at : at + k] for at in range(len(sequence) - k + 1))
    counts = Counter(window for window in windows if set(window) <= set("ACGT"))
    names = map("".join, itertools.product("ACGT", repeat=k))
    return {name: counts[name] / max(counts.total(), 1) for name in names}


@pytest.mark.parametrize("k", range(1, 6))
def test_kmer_shares_are_those_of_sliding_windows(k, example):
    sequences = ["", "ACG", "TTACGNNACGTARCGTACAAAA", *list(example.values())[:3]]
    table = lncfast.features([s.lower().replace("t", "u") for s in sequences], kmer=k)
    assert table.columns == ["id", *shares("", k)]
    expected = [list(shares(sequence, k).values()) for sequence in sequences]
    np.testing.assert_allclose(table.matrix, expected, rtol=1e-6)


def test_the_command_tabulates_kmers(example):
    first = rows(cli("features", EXAMPLE, "--kmer", 4).stdout)[0]
    expected = shares(example[first.pop("id")], 4)
    assert {name: float(text) for name, text in first.items()} == pytest.approx(expected, abs=1e-6)
    assert "from 1 to 5" in refusal("features", EXAMPLE, "--kmer", 6, status=2)


def test_the_forest_gives_the_probabilities_of_scikit_learn(data, example):
    table = lncfast.features(list(data.sequences))
    # Wrong labels make deep trees and middling probabilities.
    labels = data.is_coding ^ (np.arange(len(data)) % 4 == 0)
    forest = fit_forest(table.matrix, labels, Settings(threads=1))
    names = [table.columns[1 + column] for column in forest.columns]
    arrays = forest_arrays("forest", forest.trees, forest.cuts)
    model = paper_model("lncrnapred", names, table.matrix[:, forest.columns], arrays)
    edge = [f"ATG{'GCC' * codons}TAA" for codons in (15, 16)]
    sequences = [*edge, *example.values(), *data.sequences]
    found = lncfast.predict(sequences, model=model, strand="forward").coding_probability
    expected = forest.probabilities(lncfast.features(sequences).matrix)
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert found[0] == 0 < found[1]


def paper_svm(percentages, labels, gamma=None):
    gamma = gamma or 1 / percentages.var(axis=0).sum()
    return SVC(C=6, gamma=gamma, class_weight={False: 2, True: 1}).fit(percentages, labels)


@pytest.mark.parametrize("variant", ["k1", "k3", "k5", "selected", "hybrid"])
def test_the_svms_give_the_scores_of_scikit_learn(variant, data, example):
    settings = Settings(threads=1, folds=2)
    model = rnacon.fit_rnacon(data, settings, variant).model
    sequences = np.array(list(example.values()), object)
    scores, held_out = [], []
    for name in model.header["machines"]:
        seen, new = (rnacon.composition(s, name, 1)[1] for s in (data.sequences, sequences))
        svm = paper_svm(100 * seen, data.is_coding, 0.01 if name == "k3" else None)
        scores.append(svm.decision_function(100 * new))
        held_out.append(rnacon.fit_machine(name, seen, data, settings).held_out)
    if variant == "hybrid":
        stack = paper_svm(np.column_stack(held_out), data.is_coding)
        scores = [stack.decision_function(np.column_stack(scores))]
    slope, intercept = model.arrays()["calibration"]
    found = lncfast.predict(example, model=model, strand="forward").coding_probability
    np.testing.assert_allclose(found, expit(slope * scores[0] + intercept), atol=2e-3)
    assert len(model.header["features"]) == {"k1": 4, "k3": 64, "k5": 1024, "selected": 14}.get(
        variant, 1364
    )


def test_rnacon_is_unmoved_by_tails_strands_and_instruction_sets(example):
    def probabilities(sequences, strand):
        return list(lncfast.predict(sequences, model="rnacon", strand=strand).coding_probability)

    plain = list(example.values())
    assert probabilities([s + "A" * 80 for s in plain], "forward") == probabilities(
        plain, "forward"
    )
    assert probabilities(map(reverse_complement, plain), "both") == probabilities(plain, "both")
    tables = {
        cli("predict", EXAMPLE, "-m", "rnacon", env={**os.environ, "LNCFAST_SIMD": level}).stdout
        for level in ("avx512", "avx2", "baseline")
    }
    assert len(tables) == 1


@pytest.mark.parametrize(
    "settings",
    [{"machines": []}, {"machines": ["k3", "k3"]}, {"features": ["A"]}, {"features": []}],
)
def test_an_svm_model_that_makes_no_sense_is_refused(settings):
    with pytest.raises(lncfast.ModelError, match="damaged"):
        lncfast.predict("ACGT", model=lncfast.load_model("rnacon").changed(**settings))


def test_each_cluster_gives_its_share_rounded_up():
    clusters = np.repeat([0, 1, 2], [905, 94, 1])
    assert list(np.bincount(clusters[sample_clusters(clusters, 100)])) == [91, 10, 1]


def test_a_som_sample_covers_rare_kinds_of_row():
    points = np.random.default_rng(0).normal(size=(2000, 3))
    points[:5] += 30
    chosen = lncfast.som_sample(points, 20)
    assert 20 <= len(set(chosen)) == len(chosen) <= 20 + 64
    assert chosen[0] < 5


def test_fsc_follows_equation_13():
    points, labels = np.array([[0, 1, 5], [2, 3, 5], [7, 2, 5], [11, 4, 5]]), ["a", "a", "b", "b"]
    assert lncfast.fsc_scores(points, labels) == pytest.approx([8 / 3, 1 / 2, 0])
    assert list(lncfast.fsc_select(points[:, ::-1], labels, 2)) == [2, 1]
    assert SelectKBest(lncfast.fsc_scores, k=1).fit(points, labels).get_support()[0]


def test_only_a_column_that_tells_has_importance():
    points = np.random.default_rng(0).random((400, 3), np.float32)
    labels = points[:, 1] > 0.5
    forest = RandomForestClassifier(30, max_features=None, random_state=0).fit(points, labels)
    assert permutation_importance(forest, points, labels) == pytest.approx([0, 0.5, 0], abs=0.03)
