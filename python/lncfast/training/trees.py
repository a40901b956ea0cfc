"""Lays scikit-learn's trees out as the arrays that the Rust evaluator reads."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

Arrays = dict[str, NDArray[Any]]
Cuts = list[NDArray[Any]]
# The evaluator is several times faster where each feature's splits fit in a byte.
MOST_CUTS = 255


class Tree(NamedTuple):
    """Arrays by node, from the root at 0. A leaf's `feature` is negative."""

    feature: NDArray[Any]
    threshold: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]
    values: NDArray[Any]


def quantile_cuts(rows: NDArray[np.float32]) -> Cuts:
    """For each feature, up to `MOST_CUTS` of its values, evenly spread by rank."""
    shares = np.linspace(0, 1, MOST_CUTS + 2)[1:-1]
    return [np.unique(np.quantile(column, shares, method="lower")) for column in rows.T]


def weighted_cuts(rows: NDArray[np.float32], weights: NDArray[np.float64]) -> Cuts:
    """For each feature, the edges of `MOST_CUTS` bins of equal weight, or of a bin a value."""
    shares = np.linspace(0, 1, MOST_CUTS + 1)[1:-1]

    def edges(column: NDArray[np.float32]) -> NDArray[Any]:
        values = np.unique(column).astype(np.float64)
        if len(values) <= MOST_CUTS:
            return (values[:-1] + values[1:]) / 2
        return np.unique(np.quantile(column, shares, method="inverted_cdf", weights=weights))

    return [edges(column) for column in rows.T]


def binned(rows: NDArray[np.float32], cuts: Cuts) -> NDArray[np.float32]:
    """Each value as the number of its feature's cuts that lie below it."""
    bins = [np.searchsorted(edges, column) for edges, column in zip(cuts, rows.T, strict=True)]
    return np.column_stack(bins).astype(np.float32)


def forest_arrays(name: str, forest: RandomForestClassifier, cuts: Cuts | None = None) -> Arrays:
    """Trees whose sums, over their number, are the forest's probabilities.

    Of two classes only the second is kept. Give `cuts` for a forest fitted on `binned` rows.
    """
    kept = slice(1, None) if forest.n_classes_ == 2 else slice(None)
    trees = []
    for nodes in (estimator.tree_ for estimator in forest.estimators_):
        threshold = _unbinned(nodes.feature, nodes.threshold, cuts)
        values = nodes.value[:, 0, kept]
        trees.append(
            Tree(nodes.feature, threshold, nodes.children_left, nodes.children_right, values)
        )
    return _flatten(name, trees, np.zeros(trees[0].values.shape[1]))


def boosting_arrays(
    name: str, boosting: HistGradientBoostingClassifier, cuts: Cuts | None = None
) -> Arrays:
    """Trees whose sums are the model's `decision_function`. `cuts` are as for a forest."""
    # scikit-learn has no public view of these trees; a test pins the two private names.
    base = boosting._baseline_prediction.ravel()
    trees = []
    for iteration in boosting._predictors:
        for output, nodes in enumerate(predictor.nodes for predictor in iteration):
            feature = np.where(nodes["is_leaf"], -1, nodes["feature_idx"])
            values = np.outer(nodes["value"], np.arange(len(base)) == output)
            threshold = _unbinned(feature, nodes["num_threshold"], cuts)
            trees.append(Tree(feature, threshold, nodes["left"], nodes["right"], values))
    return _flatten(name, trees, base)


def _unbinned(features: NDArray[Any], thresholds: NDArray[Any], cuts: Cuts | None) -> NDArray[Any]:
    if cuts is None:
        return thresholds
    splits = zip(features, thresholds, strict=True)
    return np.array([cuts[feature][int(at)] if feature >= 0 else 0 for feature, at in splits])


def _preorder(tree: Tree) -> list[int]:
    order, waiting = [], [0]
    while waiting:
        order.append(node := waiting.pop())
        if tree.feature[node] >= 0:
            waiting += [int(tree.right[node]), int(tree.left[node])]
    return order


def _flatten(name: str, trees: Iterable[Tree], base: NDArray[Any]) -> Arrays:
    parts, start = [], 0
    for tree in trees:
        order = np.array(_preorder(tree))
        right = start + np.argsort(order)[tree.right[order]]
        parts.append((tree.feature[order], tree.threshold[order], right, tree.values[order]))
        start += len(order)
    feature, exact, following, values = map(np.concatenate, zip(*parts, strict=True))
    is_leaf = feature < 0
    distinct, rows = np.unique(values[is_leaf].astype(np.float32), axis=0, return_inverse=True)
    following[is_leaf] = rows.ravel()
    # Features are float32, so only rounding down leaves every comparison as it was.
    threshold = exact.astype(np.float32)
    threshold = np.where(threshold > exact, np.nextafter(threshold, -np.inf), threshold)
    return {
        f"{name}.feature": np.where(is_leaf, -1, feature).astype(np.int16),
        f"{name}.threshold": np.where(is_leaf, 0, threshold).astype(np.float32),
        f"{name}.next": following.astype(np.int32),
        f"{name}.values": distinct,
        f"{name}.base": base.astype(np.float32),
    }
