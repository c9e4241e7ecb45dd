"""Random forests and extra trees, without scikit-learn's set-up for each tree.

On a small table, most of a forest's time goes to cloning and checking each tree. Here that is done once, and
the trees come straight from scikit-learn's own builder. The builder is private, so every fit starts with a
pilot: the public estimator grows the first two trees, and unless ours are the same, it grows them all.
"""

import warnings
from collections.abc import Iterator, Sequence
from math import ceil
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from arpm_bench.models.arrays import Floats, Singles

_PILOT_TREES = 2
_FEWEST_TREES = 10
_MOST_ROWS_A_TREE = 50
"""With more rows than this for each tree, the pilot can cost more than the set-up that is saved."""
_MOST_ROWS_FOR_THREADS = 2_000
"""With more rows than this, a forest that asks for threads can gain more from them."""
_LARGEST_INT = np.iinfo(np.int32).max
_TREE_ARRAYS = ("children_left", "feature", "threshold", "missing_go_to_left", "value")


class QuickForest(BaseEstimator):
    """A forest of scikit-learn's that fits and predicts sooner, with the same bits.

    Parameters
    ----------
    forest : estimator
        An unfitted random forest or extra trees, for either task.

    Attributes
    ----------
    public_ : estimator
        The pilot, or the whole forest if scikit-learn had to fit it.
    trees_ : list or None
        The bare trees, or None if scikit-learn had to fit the forest.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.ensemble import RandomForestClassifier
    >>> X, y = load_wine(return_X_y=True)
    >>> QuickForest(RandomForestClassifier(random_state=0)).fit(X, y).predict(X[:2])
    array([0, 0])
    """

    def __init__(self, forest: Any) -> None:
        self.forest = forest

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the trees, or leave that to scikit-learn."""
        try:
            grown = _suits(self.forest, X, y) and self._grow(X, y, sample_weight)
        except Exception:  # If the input is at fault, the public fit says so in its own words.
            grown = False
        if not grown:
            self.trees_: list[Any] | None = None
            self.public_ = clone(self.forest).fit(X, y, sample_weight=sample_weight)
        if is_classifier(self.forest):
            self.classes_ = self.public_.classes_
        if self.forest.oob_score and not grown:
            setattr(self, self._oob_name, getattr(self.public_, self._oob_name))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the forest's label or value for each row."""
        if self.trees_ is None:
            return self.public_.predict(X)
        (means,) = self.means(X, [len(self.trees_)])
        return self.classes_[means.argmax(axis=1)] if is_classifier(self.forest) else means

    @available_if(lambda self: is_classifier(self.forest))
    def predict_proba(self, X: Any) -> Floats:
        """Return the forest's probabilities: (rows, classes)."""
        if self.trees_ is None:
            return self.public_.predict_proba(X)
        return self.means(X, [len(self.trees_)])[0]

    def means(self, X: Any, sizes: Sequence[int]) -> Floats:
        """Return the mean of the first trees, for each size: (sizes, rows), or (sizes, rows, classes)."""
        trees = self.trees_ or [member.tree_ for member in self.public_.estimators_]
        return self._for_task(_means(trees, self.public_._validate_X_predict(X), sizes))

    def get_metadata_routing(self) -> Any:
        """Ask a pipeline for what the forest asks for."""
        return self.forest.get_metadata_routing()

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.forest)

    @property
    def _oob_name(self) -> str:
        return "oob_decision_function_" if is_classifier(self.forest) else "oob_prediction_"

    def _for_task(self, leaves: Floats) -> Floats:
        """Drop the axis of the classes, which has one entry in regression."""
        return leaves if is_classifier(self.forest) else leaves[..., 0]

    def _grow(self, X: Any, y: Any, sample_weight: Any) -> bool:
        """Grow the trees with the builder. Returns whether they are surely scikit-learn's."""
        self.public_ = clone(self.forest).set_params(n_estimators=_PILOT_TREES, n_jobs=None)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Some inputs do not have OOB scores")
            self.public_.fit(X, y, sample_weight=sample_weight)
        weighted = sample_weight is not None or getattr(self.forest, "class_weight", None) is not None
        if weighted and not hasattr(self.public_, "_sample_weight"):
            return False  # An older release, which weighs in another way. Two trees might not show that.
        rows = self.public_._validate_X_predict(X)
        grown = _grow_trees(self.public_, rows, y, self.forest.n_estimators)
        votes = _OutOfBag(rows, self.public_.estimators_[0].tree_.max_n_classes)
        self.trees_ = []
        for tree, weights in grown:
            self.trees_.append(tree)
            if self.forest.oob_score:
                votes.add(tree, weights)
            if len(self.trees_) == _PILOT_TREES and not self._equals_pilot(self.trees_, X, votes):
                return False
        if self.forest.oob_score:
            setattr(self, self._oob_name, self._for_task(votes.means()))
            return bool(votes.counts.all())  # scikit-learn warns of a row that every tree drew.
        return True

    def _equals_pilot(self, trees: Sequence[Any], X: Any, votes: "_OutOfBag") -> bool:
        """Whether the trees so far, their mean and their out-of-bag votes are the pilot's."""
        pilot = self.public_
        pairs = [
            (getattr(tree, name), getattr(member.tree_, name))
            for tree, member in zip(trees, pilot.estimators_, strict=True)
            for name in _TREE_ARRAYS
        ]
        theirs = pilot.predict_proba(X) if is_classifier(pilot) else pilot.predict(X)
        pairs.append((self._for_task(_means(trees, votes.rows, [len(trees)])[0]), theirs))
        if pilot.oob_score:
            pairs.append((self._for_task(votes.means()), getattr(pilot, self._oob_name)))
        return all(np.array_equal(*pair) for pair in pairs)


def _suits(forest: Any, X: Any, y: Any) -> bool:
    """Whether the builder alone can grow this forest, and would be quicker."""
    plain = (
        isinstance(forest.random_state, Integral)
        and forest.ccp_alpha == 0
        and forest.monotonic_cst is None
        and getattr(forest, "class_weight", None) != "balanced_subsample"
        and not callable(forest.oob_score)
        and not forest.verbose
    )
    if not plain or sparse.issparse(X) or np.ndim(y) != 1:
        return False
    forest._validate_params()  # The pilot has another size and no threads, so it cannot check those.
    if forest.n_jobs not in (None, 1) and len(y) > _MOST_ROWS_FOR_THREADS:
        return False
    return forest.n_estimators >= max(_FEWEST_TREES, len(y) / _MOST_ROWS_A_TREE)


def _grow_trees(pilot: Any, rows: Singles, y: Any, size: int) -> Iterator[tuple[Any, Floats | None]]:
    """Yield each tree of a forest that begins as the pilot does, and how much each row weighs in it."""
    member = pilot.estimators_[0]
    n = len(rows)
    # How pickle makes an empty tree of this shape. The arguments differ between releases.
    make_tree, shape, *_ = member.tree_.__reduce__()
    codes = np.searchsorted(pilot.classes_, y) if is_classifier(pilot) else y
    target = np.array(codes, dtype=np.float64).reshape(n, 1)
    gaps = member._compute_missing_values_in_feature_mask(rows)
    weights = getattr(pilot, "_sample_weight", None)  # With class weights multiplied in.
    chances = None if weights is None else weights / np.sum(weights)
    generator = np.random.RandomState(pilot.random_state)
    for seed in generator.randint(_LARGEST_INT, size=size).tolist():
        if pilot.bootstrap:
            generator.seed(seed)  # This is many times quicker than a new generator.
            drawn = _draw(generator, n, pilot._n_samples_bootstrap, chances)
            weights = np.bincount(drawn, minlength=n).astype(np.float64)
        generator.seed(seed)
        tree = make_tree(*shape)
        total = n if weights is None else weights.sum()
        _builder(member, generator, n, total).build(tree, rows, target, weights, gaps)
        yield tree, weights


def _draw(generator: np.random.RandomState, n: int, size: int, chances: Floats | None) -> NDArray[Any]:
    """Draw a bootstrap sample of the rows."""
    if chances is None:
        return generator.randint(0, n, size)
    return generator.choice(n, size, p=chances)


def _builder(member: Any, generator: np.random.RandomState, n: int, total_weight: float) -> Any:
    """Make the builder of a tree with this member's parameters, on n rows."""
    from sklearn.tree import _classes as private

    least_leaf = _count(member.min_samples_leaf, n)
    least_split = max(_count(member.min_samples_split, n), 2 * least_leaf)
    least_weight = member.min_weight_fraction_leaf * total_weight
    if member.criterion in private.CRITERIA_CLF:
        criterion = private.CRITERIA_CLF[member.criterion](1, member.tree_.n_classes.copy())
    else:
        criterion = private.CRITERIA_REG[member.criterion](1, n)
    splitter = private.DENSE_SPLITTERS[member.splitter](
        criterion, member.max_features_, least_leaf, least_weight, generator, None
    )
    limits = (splitter, least_split, least_leaf, least_weight, member.max_depth or _LARGEST_INT)
    if member.max_leaf_nodes is None:
        return private.DepthFirstTreeBuilder(*limits, member.min_impurity_decrease)
    return private.BestFirstTreeBuilder(*limits, member.max_leaf_nodes, member.min_impurity_decrease)


def _count(rows: Any, n: int) -> int:
    """Turn a number of rows, or a share of n, into a number."""
    return int(rows) if isinstance(rows, int | np.integer) else ceil(rows * n)


def _means(trees: Sequence[Any], rows: Singles, sizes: Sequence[int]) -> Floats:
    """Average the first trees, in the order in which scikit-learn adds them up: (sizes, rows, classes)."""
    total = np.zeros((rows.shape[0], trees[0].max_n_classes))
    means = {}
    for size, tree in enumerate(trees, 1):
        total += tree.predict(rows)
        if size in sizes:
            means[size] = total / size
    return np.array([means[size] for size in sizes])


class _OutOfBag:
    """For each training row, the votes of the trees that did not draw it."""

    def __init__(self, rows: Singles, classes: int) -> None:
        self.rows = rows
        self.total = np.zeros((len(rows), classes))
        self.counts = np.zeros(len(rows), dtype=np.int64)

    def add(self, tree: Any, weights: Floats | None) -> None:
        left_out = np.flatnonzero(weights == 0)
        self.total[left_out] += tree.predict(self.rows[left_out])
        self.counts[left_out] += 1

    def means(self) -> Floats:
        return self.total / np.maximum(self.counts, 1)[:, None]
