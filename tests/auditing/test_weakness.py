"""When a repair clearly improves a rival."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from arpm_bench.auditing.weakness import gain_of
from arpm_bench.metrics import METRICS
from arpm_bench.results.cells import Cell, FoldScore, SplitFacts

NOISE = np.tile([-1.0, 1.0], 5)


def cell(scores, metric="accuracy", rows=200):
    folds = tuple(FoldScore(0, fold, score, {}) for fold, score in enumerate(scores))
    splits = SplitFacts("s", "", rows, 1 / 9 if len(folds) > 1 else None)
    return Cell("d", "m", folds=folds, splits=splits, metric=METRICS[metric])


def pair(gain, noise=0.0, before=70.0, **keys):
    return cell(np.full(10, before), **keys), cell(before + gain + noise * NOISE, **keys)


def test_on_one_data_set_it_is_the_corrected_t_test():
    least = stats.t.ppf(0.99, 9) * math.sqrt((1 / 10 + 1 / 9) * np.var(4 * NOISE, ddof=1))
    assert gain_of([pair(least * 1.01, noise=4)], relative=False).is_clear
    assert not gain_of([pair(least * 0.99, noise=4)], relative=False).is_clear


@pytest.mark.parametrize(
    ("pairs", "clear"),
    [
        ([pair(28, 3), *[pair(0, 3)] * 5], True),
        ([pair(0.5)] * 8, False),
        ([pair(-9, 1)] * 3, False),
        ([(cell([70]), cell([90]))], True),
        ([(cell([70]), cell([75]))], False),
        ([(cell([70]), cell([73 + step / 10])) for step in range(5)], True),
        ([(cell([70]), replace(cell([]), status="failed"))], False),
        ([(replace(cell([]), status="failed"), cell([70]))], True),
    ],
    ids=[
        "in one set",
        "too small",
        "worse",
        "one split",
        "one split, by luck",
        "in every set",
        "failed",
        "revived",
    ],
)
def test_a_gain_must_be_large_and_sure(pairs, clear):
    assert gain_of(pairs, relative=False).is_clear == clear


def test_a_loss_gains_a_share_of_its_error():
    gain = gain_of([pair(-2, 0.1, before=10, metric="rmse")], relative=True)
    assert (gain.size, gain.is_clear) == (pytest.approx(0.2), True)


def test_a_relative_gain_is_averaged_and_capped_as_a_margin_is():
    pairs = [pair(gain, before=10, metric="rmse") for gain in (-5, -5, -5, 20)]
    assert gain_of(pairs, relative=True).size == pytest.approx(1 - stats.gmean([0.5, 0.5, 0.5, 3]))
    gain = gain_of([pair(1, before=0, metric="rmse"), pair(0, before=0, metric="rmse")], relative=True)
    assert (gain.size, gain.capped) == (pytest.approx(1 - 10**0.5), ("d",))


def test_a_relative_gain_on_one_data_set_has_the_corrected_t_test_too():
    least = stats.t.ppf(0.99, 9) * math.sqrt((1 / 10 + 1 / 9) * np.var(2 * NOISE, ddof=1))
    assert gain_of([pair(-least * 1.01, 2, before=10, metric="rmse")], relative=True).is_clear
    assert not gain_of([pair(-least * 0.99, 2, before=10, metric="rmse")], relative=True).is_clear


def test_no_gain_is_measured_from_a_wrong_perfect_figure():
    gain = gain_of([pair(-2, 0.1, before=10, metric="rmse")], relative=True, wrong_perfect=["rmse"])
    assert (math.isnan(gain.size), gain.is_clear) == (True, False)
