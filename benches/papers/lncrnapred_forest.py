"""The experiments of LncRNApred (Pian et al. 2016). As there, the positive class is lncRNA."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC

import lncfast
from lncfast.training.coding.lncrnapred.fit import (
    SAMPLE_SIZE,
    SHORTEST_CODING_ORF,
    eligible,
    fit_forest,
)
from lncfast.training.coding.lncrnapred.fsc import permutation_importance
from lncfast.training.coding.lncrnapred.som import SOM_SIDE, sample_clusters
from lncfast.training.settings import Settings
from shipping import SPECIES, panel
from timing import print_table
from transcripts import read_transcripts

Rows = NDArray[Any]
SEEDS = range(5)
CLUSTERS = SOM_SIDE**2
# Ward's method needs every distance, so the other rows join their nearest neighbour's cluster.
WARD_ROWS = 4000
HIDDEN_NODES = 300
VOTERS = 21

PAPER_TABLE_1 = {"random": 90.8, "k-means": 91.8, "hierarchical": 92.0, "SOM": 92.9}
PAPER_TABLE_2 = {
    4: (91.0, 89.1),
    5: (91.2, 90.2),
    10: (91.5, 90.7),
    15: (92.4, 90.9),
    20: (92.6, 91.0),
    25: (93.1, 91.6),
    30: (93.4, 92.5),
    35: (93.2, 92.1),
    40: (93.1, 92.0),
    45: (93.4, 92.2),
    50: (93.3, 92.3),
    55: (93.4, 92.1),
    60: (93.2, 92.4),
    86: (92.9, 92.3),
}
PAPER_TABLE_3 = {"human": (93.4, 92.5, 0.857), "mouse": (95.3, 93.5, 0.888)}
PAPER_OTHER_SPECIES = (97.8, "", "")
PAPER_FIGURE_8 = {"forest": "0.9738", "SVM": "0.9621", "V-ELM": "0.9649"}
PAPER_FEATURES = (  # noqa: SIM905
    "max_orf rmax_orf length snr CG CGG GC CCG GCG CGC GCC G gc TCG CGA A GGC TAG CC TCT CCC C T "
    "TAA GG TA ATA ACG CGT AT"
).split()


def ward_clusters(rows: Rows, seed: int) -> Rows:
    rows = scale(rows.astype(np.float64))
    some = np.random.default_rng(seed).permutation(rows)[:WARD_ROWS]
    clusters = AgglomerativeClustering(CLUSTERS).fit_predict(some)
    return KNeighborsClassifier(1).fit(some, clusters).predict(rows)


CLUSTERINGS: dict[str, Callable[[Rows, int], Rows]] = {
    "random": lambda rows, _: np.zeros(len(rows), np.intp),
    "k-means": lambda rows, seed: KMeans(CLUSTERS, random_state=seed).fit_predict(
        scale(rows.astype(np.float64))
    ),
    "hierarchical": ward_clusters,
    "SOM": lambda rows, seed: lncfast.som_clusters(rows, seed=seed),
}


class Human:
    """The features of the human transcripts for training, and of the human test panel."""

    def __init__(self, data: Path) -> None:
        train, test = (
            read_transcripts(data / "transcripts" / part, "human")[0] for part in ("train", "test")
        )
        table = lncfast.features(list(train.sequences))
        self.names, self.rows, self.labels = table.columns[1:], table.matrix, train.is_coding
        self.pools = eligible(table, train.is_coding).values()
        self.test_rows = lncfast.features(list(test.sequences)).matrix
        self.test_labels = test.is_coding

    def sample(self, clustering: str, seed: int) -> tuple[Rows, Rows]:
        drawn = [
            pool[sample_clusters(CLUSTERINGS[clustering](self.rows[pool], seed), SAMPLE_SIZE, seed)]
            for pool in self.pools
        ]
        return self.rows[np.concatenate(drawn)], self.labels[np.concatenate(drawn)]

    def forest(self, sample: tuple[Rows, Rows], seed: int, features: int = 30) -> Rows:
        """Sn, Sp and balanced accuracy on the test panel, in percent."""
        forest = fit_forest(*sample, Settings(seed=seed), features)
        return rates(lncfast.Evaluation(self.test_labels, forest.probabilities(self.test_rows)))


def rates(found: lncfast.Evaluation) -> Rows:
    return 100 * np.array([found.specificity, found.sensitivity, found.balanced_accuracy])


def tenths(values: Rows) -> list[str]:
    return [f"{value:.1f}" for value in values]


def table_1(human: Human) -> list[tuple[Rows, Rows]]:
    """Returns the SOM's samples, on which the other experiments build."""
    print(f"### Table 1: how the sample is drawn (mean of {len(SEEDS)} seeds)\n")
    lines = []
    for name, theirs in PAPER_TABLE_1.items():
        samples = [human.sample(name, seed) for seed in SEEDS]
        found = np.array([human.forest(samples[seed], seed) for seed in SEEDS])
        lines.append([name, *tenths(found.mean(axis=0)), f"{found[:, 2].std(ddof=1):.2f}", theirs])
    print_table(["Sampling", "Sn", "Sp", "Balanced accuracy", "Its SD", "Paper's accuracy"], lines)
    return samples


def table_2(human: Human, samples: list[tuple[Rows, Rows]]) -> None:
    print("### Table 2: the number of features (mean of 2 seeds)\n")
    lines = []
    for count, theirs in PAPER_TABLE_2.items():
        found = np.mean([human.forest(samples[seed], seed, count) for seed in SEEDS[:2]], axis=0)
        lines.append([count, *tenths(found), *tenths(theirs)])
    print_table(["Features", "Sn", "Sp", "Balanced accuracy", "Paper's Sn", "Paper's Sp"], lines)


def table_3(data: Path) -> None:
    print("### Table 3: the shipped model on each species\n")
    lines = []
    for species in SPECIES:
        found = lncfast.evaluate(*panel(data, species), model="lncrnapred", strand="forward")
        theirs = PAPER_TABLE_3.get(species, PAPER_OTHER_SPECIES)
        lines.append([species, *tenths(rates(found)), f"{found.mcc:.3f}", *theirs])
    ours = ["Species", "Sn", "Sp", "Balanced accuracy", "MCC"]
    print_table([*ours, "Paper's Sn", "Paper's Sp", "Paper's MCC"], lines)


def voting_elm(rows: Rows, labels: Rows, new: Rows) -> Rows:
    """The share of votes for coding, from networks whose hidden layers are random."""
    random, votes = np.random.default_rng(0), []
    for _ in range(VOTERS):
        weights = random.uniform(-1, 1, (rows.shape[1], HIDDEN_NODES))
        biases = random.uniform(-1, 1, HIDDEN_NODES)
        output = np.linalg.lstsq(expit(rows @ weights + biases), 2.0 * labels - 1)[0]
        votes.append(expit(new @ weights + biases) @ output > 0)
    return np.mean(votes, axis=0)


def figure_8(human: Human, rows: Rows, labels: Rows) -> None:
    print("### Fig 8: three classifiers on one sample\n")
    forest = fit_forest(rows, labels, Settings())
    scaler = StandardScaler().fit(rows[:, forest.columns])
    seen, new = (scaler.transform(part[:, forest.columns]) for part in (rows, human.test_rows))
    grid = {"C": [0.5, 2, 8, 32, 128], "gamma": [0.001, 0.004, 0.015, 0.06]}
    svm = GridSearchCV(SVC(), grid, scoring="roc_auc", cv=3).fit(seen, labels)
    probabilities = {
        "forest": forest.probabilities(human.test_rows),
        "SVM": expit(svm.decision_function(new)),
        "V-ELM": voting_elm(seen, labels, new),
    }
    lines = []
    for name, own in probabilities.items():
        ruled = np.where(human.test_rows[:, 0] < SHORTEST_CODING_ORF, 0, own)
        found = lncfast.Evaluation(human.test_labels, ruled)
        lines.append([name, tenths(rates(found))[2], f"{found.auc:.4f}", PAPER_FIGURE_8[name]])
    print_table(["Classifier", "Balanced accuracy", "AUC", "Paper's AUC"], lines)
    print(f"The SVM's best settings: {svm.best_params_}\n")


def features(human: Human, rows: Rows, labels: Rows) -> None:
    print("### Figs 5 and 9: FSC scores and out-of-bag permutation importance\n")
    forest, scores = fit_forest(rows, labels, Settings()), lncfast.fsc_scores(rows, labels)
    chosen = [human.names[column] for column in forest.columns]
    importance = permutation_importance(forest.trees, forest.inputs(rows), labels)
    lines = [
        [
            rank + 1,
            f"{chosen[rank]} {scores[forest.columns[rank]]:.2f}",
            PAPER_FEATURES[rank],
            f"{chosen[place]} {importance[place]:.3f}",
        ]
        for rank, place in enumerate(np.argsort(-importance)[:10])
    ]
    print_table(["Rank", "FSC", "Paper's list", "Importance"], lines)
    print("Only in our 30:", *(name for name in chosen if name not in PAPER_FEATURES))
    print("Only in the paper's 30:", *(name for name in PAPER_FEATURES if name not in chosen))
    snr = human.rows[:, human.names.index("snr")]
    print(
        f"Mean SNR: {snr[human.labels].mean():.2f} in mRNAs (paper: 7.43), "
        f"{snr[~human.labels].mean():.2f} in lncRNAs (paper: 2.06)"
    )
    is_short = human.test_rows[human.test_labels, 0] < 300
    print(f"Test mRNAs whose longest complete ORF is under 300 nt: {is_short.mean():.1%}")
    missed = forest.probabilities(human.test_rows[human.test_labels]) < 0.5
    print(f"Missed: {missed[is_short].mean():.1%} of those, else {missed[~is_short].mean():.1%}\n")


def main(data: Path) -> None:
    print("## LncRNApred\n")
    human = Human(data)
    samples = table_1(human)
    table_2(human, samples)
    table_3(data)
    figure_8(human, *samples[0])
    features(human, *samples[0])
