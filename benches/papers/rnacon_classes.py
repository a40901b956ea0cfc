"""The experiments of RNAcon's second stage (Panwar et al. 2014). Redraws its figures in docs/."""

import random
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix, matthews_corrcoef
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC

import lncfast
from lncfast.training.classes.labelled_rnas import OTHER, read_labelled_rnas
from timing import print_table

Array = NDArray[Any]
FIGURES = Path(__file__).resolve().parents[2] / "docs" / "figures"
POOL, TRAINING, TESTING = 200, 50, 20
FOREST_REPEATS, TABLE_REPEATS = 100, 5
BINS = 8


def forest() -> RandomForestClassifier:
    return RandomForestClassifier(100, random_state=0)


# WEKA's IBk and SMO scale their inputs, as does its perceptron; libSVM does not.
COUNTERPARTS: dict[str, Callable[[], Any]] = {
    "BayesNet": lambda: make_pipeline(
        KBinsDiscretizer(BINS, encode="ordinal"), CategoricalNB(min_categories=BINS)
    ),
    "NaiveBayes": GaussianNB,
    "MultilayerPerceptron": lambda: make_pipeline(
        StandardScaler(), MLPClassifier((20,), learning_rate_init=0.01, random_state=0)
    ),
    "IBk": lambda: make_pipeline(MinMaxScaler(), KNeighborsClassifier(1)),
    "libSVM": lambda: SVC(gamma="auto"),
    "SMO": lambda: make_pipeline(MinMaxScaler(), SVC(kernel="linear")),
    "RandomForest": forest,
}
# The paper's sensitivities on normalised and on raw graph properties.
PAPER_TABLE_2 = {
    "BayesNet": ("failed", 0.397),
    "NaiveBayes": (0.315, 0.398),
    "MultilayerPerceptron": (0.314, 0.429),
    "IBk": (0.314, 0.407),
    "libSVM": (0.214, 0.056),
    "SMO": (0.283, 0.422),
    "RandomForest": (0.400, 0.433),
}


class Pools:
    """Up to `POOL` RNAs a class to train on, and as many from other clusters to test on."""

    def __init__(self, folder: Path) -> None:
        sides = []
        for file in ("train.fa.gz", "test_known_families.fa.gz"):
            rnas = read_labelled_rnas([folder / file])
            random.Random(0).shuffle(rnas)
            self.names = sorted({rna.label for rna in rnas} - {OTHER})
            sides.append([r for c in self.names for r in [r for r in rnas if r.label == c][:POOL]])
        self.sequences = [rna.sequence for side in sides for rna in side]
        self.labels = np.array([self.names.index(rna.label) for side in sides for rna in side])
        self.is_test = np.arange(len(self.labels)) >= len(sides[0])

    def trials(
        self, rows: Array, classifier: Callable[[], Any], repeats: int
    ) -> tuple[Array, Array]:
        """The true and the called classes of every repeat's test RNAs."""
        rng, truths, calls = np.random.default_rng(0), [], []

        def draw(side: Array, count: int) -> Array:
            members = (np.flatnonzero(side & (self.labels == c)) for c in range(len(self.names)))
            return np.concatenate([rng.choice(own, count, replace=False) for own in members])

        for _ in range(repeats):
            train, test = draw(~self.is_test, TRAINING), draw(self.is_test, TESTING)
            # Constant properties and unconverged perceptrons are part of the protocol.
            with warnings.catch_warnings(action="ignore"):
                calls.append(classifier().fit(rows[train], self.labels[train]).predict(rows[test]))
            truths.append(self.labels[test])
        return np.concatenate(truths), np.concatenate(calls)

    def means(self, rows: Array) -> Array:
        return np.array([rows[self.labels == c].mean(axis=0) for c in range(len(self.names))])


def grid(values: Array, rows: list[str], columns: list[str], title: str) -> tuple[Figure, Any]:
    """Axes with each value printed in its cell."""
    figure = Figure((3.5 + 0.3 * len(columns), 7.5), layout="constrained")
    ax = figure.subplots()
    for (y, x), value in np.ndenumerate(values):
        ax.text(x, y, f"{value:g}" if value else "", ha="center", va="center", size=6)
    ax.set_xticks(range(len(columns)), columns, rotation=90, size=8)
    ax.set_yticks(range(len(rows)), rows, size=8)
    ax.set(title=title, xlim=(-0.6, len(columns) - 0.4), ylim=(len(rows) - 0.4, -0.6))
    return figure, ax


def bubbles(ax: Any, values: Array, **style: Any) -> Any:
    y, x = np.indices(values.shape)
    return ax.scatter(x, y, (20 * values / values.max()) ** 2, edgecolors="grey", **style)


def draw(pools: Pools, trimers: Any, graph: Any, confusion: Array, lengths: Array) -> None:
    names, figures = pools.names, {}
    sensitivity = confusion.diagonal() / confusion.sum(axis=1)
    shares = (100 * pools.means(trimers.matrix).astype(float)).round(1)
    words = [word.replace("T", "U") for word in trimers.columns[1:]]
    figures["trimers"], ax = grid(shares, names, words, "Mean 3-mer composition, in percent")
    bubbles(ax, shares, color="lightsteelblue")
    relative = MinMaxScaler().fit_transform(pools.means(graph.matrix).astype(float)).round(2)
    title = "Mean graph properties, scaled from 0 to 1 across the classes"
    figures["properties"], ax = grid(relative, names, graph.columns[1:], title)
    colours = np.repeat(sensitivity, relative.shape[1])
    dots = bubbles(ax, relative, c=colours, cmap="summer", vmin=0, vmax=1)
    figures["properties"].colorbar(dots, label="Sensitivity")
    figures["confusion"], ax = grid(confusion, names, names, "True class (rows) and called class")
    ax.imshow(confusion, cmap="Greens", vmax=1.4 * confusion.max(), aspect="auto")
    figures["length"] = Figure((7, 5), layout="constrained")
    ax = figures["length"].subplots()
    ax.scatter(lengths, sensitivity)
    ax.set(xlabel="Mean length (nt)", ylabel="Sensitivity", ylim=(0, 1), xlim=(0, 620))
    for name, *place in zip(names, lengths, sensitivity, strict=True):
        ax.annotate(name, place, (4, 2), textcoords="offset points", size=7)
    for name, figure in figures.items():
        figure.savefig(FIGURES / f"rnacon-{name}.png", dpi=80, metadata={"Software": None})


def main(data: Path) -> None:
    pools = Pools(data / "rna_classes")
    graph = lncfast.graph_properties(pools.sequences)
    kmers = [lncfast.features(pools.sequences, kmer=k) for k in (1, 2, 3)]
    truths, calls = pools.trials(graph.matrix, forest, FOREST_REPEATS)
    confusion = confusion_matrix(truths, calls)
    sensitivity, precision = (confusion.diagonal() / confusion.sum(axis=axis) for axis in (1, 0))
    lengths = pools.means(np.array([len(sequence) for sequence in pools.sequences]))
    print_table(
        ["RNAcon's forest", "Paper", "Ours"],
        [
            ["Sensitivity", 0.433, sensitivity.mean()],
            ["MCC", 0.40, matthews_corrcoef(truths, calls)],
            ["Correlation with length", -0.343, np.corrcoef(lengths, sensitivity)[0, 1]],
        ],
    )
    rows = zip(pools.names, lengths, sensitivity, precision, strict=True)
    print_table(["Class", "Mean length", "Sensitivity (QD)", "Precision (QM)"], rows)
    draw(pools, kmers[2], graph, confusion, lengths)

    scaler = MinMaxScaler((-1, 1)).fit(graph.matrix[~pools.is_test])
    inputs = [
        *(100 * table.matrix for table in kmers),
        scaler.transform(graph.matrix),
        graph.matrix,
    ]
    table = []
    for name, classifier in COUNTERPARTS.items():
        trials = (pools.trials(rows, classifier, TABLE_REPEATS) for rows in inputs)
        table.append([name, *(np.mean(a == b) for a, b in trials), *PAPER_TABLE_2[name]])
    ours = ["1-mers", "2-mers", "3-mers", "Graph, normalised", "Graph, raw"]
    print_table(["Table 2", *ours, "Paper, normalised", "Paper, raw"], table)
