import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss

from arpm_bench import ARPMClassifier
from arpm_bench.models.arpm.probabilities import fit_sharpness
from tests.models.problems import blobs


@pytest.mark.parametrize("sharpness", [0.3, 2.0])
def test_recovers_the_sharpness_that_drew_the_classes(sharpness):
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 3))
    y = random.multinomial(1, softmax(sharpness * scores, axis=1)).argmax(axis=1)
    assert fit_sharpness(scores, y) == pytest.approx(sharpness, rel=0.1)


def test_perfect_scores_get_laplaces_rule_of_succession():
    y = np.repeat([0, 1], 8)
    assert softmax([fit_sharpness(np.eye(2)[y], y), 0])[0] == pytest.approx(9 / 10, abs=0.005)


@pytest.mark.parametrize("readout", ["wta", "lda"])
def test_probabilities_beat_the_prior_on_new_rows(readout):
    X, y = blobs(n=900, spread=1.5)
    shares = ARPMClassifier(readout=readout, random_state=0).fit(X[:400], y[:400]).predict_proba(X[400:])
    assert log_loss(y[400:], shares) < log_loss(y[400:], [np.bincount(y) / 900] * 500)
