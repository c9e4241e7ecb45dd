from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from arpm_bench import SSVTreeClassifier
from arpm_bench.models.ssv import Tree
from tests.models.problems import blobs, split


def separability(y, left):
    return sum(
        2 * (y[left] == c).sum() * (y[~left] != c).sum() - min((y[left] == c).sum(), (y[~left] == c).sum())
        for c in set(y)
    )


def slow_leaf(X, y, x):
    """The classes of the training rows in x's leaf of the full tree."""
    cuts = [(j, (a + b) / 2) for j in range(X.shape[1]) for a, b in pairwise(np.unique(X[:, j]))]
    if len(set(y)) == 1 or not cuts:
        return y
    j, threshold = max(cuts, key=lambda cut: separability(y, X[:, cut[0]] <= cut[1]))
    side = (X[:, j] <= threshold) == (x[j] <= threshold)
    return slow_leaf(X[side], y[side], x)


def subtrees(tree, node=0):
    """(errors, leaves) of every way to prune."""
    found = {(tree.counts[node].sum() - tree.counts[node].max(), 1)}
    if (left := tree.child[node]) >= 0:
        sides = product(subtrees(tree, left), subtrees(tree, left + 1))
        found |= {(a[0] + b[0], a[1] + b[1]) for a, b in sides}
    return found


@given(st.integers(0, 999), st.integers(2, 4))
def test_the_full_tree_equals_a_slow_recursion_on_tied_values(seed, classes):
    X, y, new = split(seed, n=30, n_test=4, d=2, classes=classes)
    X = X.round()
    expected = [np.bincount(slow_leaf(X, y, x), minlength=classes) for x in new]
    assert_array_equal(Tree.grow(X, y).leaf_counts(new), expected)


@given(st.integers(0, 999), st.sampled_from([0, 0.5, 1, 2, 5]))
def test_pruning_finds_the_smallest_of_the_cheapest_subtrees(seed, cost):
    X, y = blobs(seed, n=40)
    tree = Tree.grow(X, y)
    expected = min(subtrees(tree), key=lambda size: (size[0] + cost * size[1], size[1]))
    pruned = tree.pruned(cost)
    errors = (pruned.leaf_counts(X).argmax(axis=1) != y).sum()
    assert (errors, max(leaves for _, leaves in subtrees(pruned))) == expected


def test_a_cost_of_all_rows_leaves_the_majority_class():
    X, y = blobs()
    assert set(SSVTreeClassifier(len(y)).fit(X, y).predict(X)) == {np.bincount(y).argmax()}


def test_neighbouring_floats_are_split():
    low = np.nextafter(1.0, 2)
    X = np.array([[low], [np.nextafter(low, 2)]])
    assert_array_equal(SSVTreeClassifier(0).fit(X, [0, 1]).predict(X), [0, 1])
