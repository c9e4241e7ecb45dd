"""The parameters that go beyond the paper."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.preprocessing import scale

from arpm_bench import ARPMClassifier
from tests.models.problems import blobs


def grown(X, y, **options):
    return ARPMClassifier(random_state=0, **options).fit(X, y).network_


def drawn(network):
    """The directions that are not axes."""
    return np.array([node.direction for node in network.intervals if np.count_nonzero(node.direction) > 1])


def test_coarse_to_fine_finds_large_clusters_before_small_ones():
    X, y = blobs(n=200, classes=2)
    coarse, both = (
        [node.covered for node in grown(X, y, eta=3, eta_scales=scales, sigmas=()).intervals]
        for scales in [(4,), (4, 1)]
    )
    assert min(coarse) >= 12
    assert both[: len(coarse)] == coarse
    assert min(both) == 3


def test_kernels_first_grows_them_as_if_there_were_no_projections():
    X, y = blobs(n=150, spread=0.5)
    first, alone, last = (
        [tuple(node.centre) for node in grown(X, y, **options).kernels]
        for options in [{"kernels_first": True}, {"max_directions": 0}, {}]
    )
    assert first == alone != last


def test_an_impure_cluster_votes_with_its_class_shares():
    X, y = np.arange(20.0)[:, None], np.array([0, 0, 0, 0, 1, 0, 0, 0, 0, 0] + [1] * 10)
    model = ARPMClassifier(eta=6, purity=0.8, patience=0, sigmas=()).fit(X, y)
    assert_allclose(model.activations([[4], [15]]), [[0.9, 0.1], [0, 1]])
    assert_allclose(model.set_params(purity=1).fit(X, y).activations([[4], [15]]), [[0, 0], [0, 1]])


@pytest.mark.parametrize("purity", [1.0, 0.8])
def test_the_correlation_filter_keeps_the_intervals_that_correlate_with_their_class(purity):
    X, y = blobs(n=150)

    def correlations(**options):
        network = grown(X, y, margin=False, purity=purity, **options)
        pairs = zip(network.interval_activations(scale(X)).T, network.intervals, strict=True)
        return np.array([np.corrcoef(active, y == node.label)[0, 1] for active, node in pairs])

    on_axes = correlations(patience=0)
    assert on_axes.min() < 0.3 < on_axes.max()
    assert_allclose(correlations(patience=0, min_correlation=0.3), on_axes[on_axes >= 0.3])
    assert correlations(min_correlation=0.3).min() >= 0.3


def test_a_filter_that_no_interval_passes_leaves_the_larger_class():
    X, y = blobs(spread=0.3)
    assert set(ARPMClassifier(margin=False, min_correlation=1, random_state=0).fit(X, y).predict(X)) == {2}


@pytest.mark.parametrize("margin", [True, False])
def test_one_per_direction_keeps_only_the_first_interval_that_a_drawn_direction_gives(margin):
    X, y = blobs(n=200, spread=1.5)
    options = {"margin": margin, "directions": ["uniform"], "eta": 3, "sigmas": ()}
    axes = len(grown(X, y, max_directions=0, **options).intervals)
    every, first = (grown(X, y, one_per_direction=flag, **options) for flag in (False, True))
    assert len(np.unique(drawn(every), axis=0)) < len(drawn(every))
    assert len(np.unique(drawn(first), axis=0)) == len(drawn(first)) > 1
    bounds = [[(node.low, node.high) for node in one.intervals[: axes + 1]] for one in (every, first)]
    assert bounds[0] == bounds[1]


def test_each_kind_of_direction():
    X, y = blobs(n=200, d=6, classes=2, spread=0.7)
    rows = scale(X)
    line = rows[y == 1].mean(axis=0) - rows[y == 0].mean(axis=0)
    uniform, signed, centres, border = (
        drawn(grown(X, y, directions=[name])) for name in ["uniform", "signed", "centres", "border"]
    )
    assert uniform.min() >= 0
    assert 0.3 < (signed < 0).mean() < 0.7
    assert np.abs(signed @ line).mean() < 0.6 * np.linalg.norm(line)
    assert np.abs(centres @ line).mean() > 0.8 * np.linalg.norm(line)
    assert_allclose((border @ rows.T / np.linalg.norm(rows, axis=1)).max(axis=1), 1)


def test_max_directions_bounds_the_search():
    X, y = blobs()
    assert 0 < len(np.unique(drawn(grown(X, y, max_directions=5)), axis=0)) <= 5
    assert len(np.unique(drawn(grown(X, y)), axis=0)) > 5


def test_laplacian_kernels():
    X, y = blobs(spread=0.5)
    model = ARPMClassifier(kernel="laplacian", sigmas=[0.7], intervals_in_h=False, random_state=0).fit(X, y)
    centres = np.array([node.centre for node in model.network_.kernels])
    expected = np.exp(-np.abs(scale(X)[:, None] - centres).sum(axis=2) / 0.7)
    assert_allclose(model.transform(X), np.hstack([scale(X), expected]), atol=1e-12)
    assert len(model.get_feature_names_out()) == 4 + len(centres)


@pytest.mark.parametrize(("kernel", "metric"), [("gaussian", "euclidean"), ("laplacian", "cityblock")])
def test_widths_scaled_to_the_data(kernel, metric):
    X, y = blobs(spread=0.5)
    nodes = grown(X, y, kernel=kernel, sigma_unit="data", sigmas=[0.25], patience=0).kernels
    assert nodes[0].sigma == pytest.approx(np.median(pdist(scale(X), metric)) / 4)


def test_a_narrow_width_does_not_bar_a_wider_one_after_it():
    X, y = blobs(spread=0.5)
    assert len(grown(X, y, sigmas=[1e-4, 0.5]).kernels) == len(grown(X, y, sigmas=[0.5]).kernels) > 0


@pytest.mark.parametrize("candidates", ["border", "sample"])
def test_fewer_kernel_candidates(candidates):
    X, y = blobs(n=400, d=1, classes=2, spread=0)
    X += 3 * y[:, None]
    options = {"sigmas": [0.1], "patience": 0, "max_candidates": 12}
    centres = np.ravel([node.centre for node in grown(X, y, candidates=candidates, **options).kernels])
    assert 0 < len(centres) <= 12 < len(grown(X, y, **options).kernels)
    t = scale(X)[:, 0]
    overlapping = (t[y == 1].min() - 1e-9 <= centres) & (centres <= t[y == 0].max() + 1e-9)
    assert overlapping.all() == (candidates == "border")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"directions": ["diagonal"]}, r"\['diagonal'\]; choose from"),
        ({"eta_scales": []}, "one or more positive numbers"),
        ({"sigmas": [1, 0]}, "sigmas must be positive"),
        ({"purity": 0.5}, "'purity' parameter"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        grown(*blobs(), **options)


def test_the_units_of_the_columns_do_not_matter():
    X, y = blobs()
    model, other = ARPMClassifier(random_state=0), X * [1e6, 1, 1e-3, 7] + 50
    assert_array_equal(model.fit(X, y).predict(X), model.fit(other, y).predict(other))
