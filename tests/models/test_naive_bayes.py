import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from sklearn.neighbors import KernelDensity

from arpm_bench import KernelNB
from arpm_bench.models.naive_bayes import log_density
from tests.models.problems import split


@given(st.integers(0, 999), st.sampled_from([0.01, 0.3, 5.0]), st.sampled_from([1.0, 1e4]))
def test_log_density_equals_its_formula_even_far_from_every_sample(seed, h, distance):
    random = np.random.default_rng(seed)
    samples, X = random.normal(size=(3, 17)), distance * random.normal(size=(5, 3))
    expected = (logsumexp(norm.logpdf(X[:, :, None], samples, h), axis=2) - np.log(17)).sum(axis=1)
    assert_allclose(log_density(samples, X, h), expected, rtol=1e-10)


def test_probabilities_are_bayes_rule_on_scikit_learns_densities():
    X, y, new = split()

    def log_joint(rows):
        density = KernelDensity(bandwidth=2 / np.sqrt(len(rows)))
        by_feature = [density.fit(rows[:, [j]]).score_samples(new[:, [j]]) for j in range(X.shape[1])]
        return np.log(len(rows) / len(X)) + sum(by_feature)

    expected = softmax(np.column_stack([log_joint(X[y == k]) for k in range(3)]), axis=1)
    assert_allclose(KernelNB(bandwidth=2).fit(X, y).predict_proba(new), expected, atol=1e-6)
