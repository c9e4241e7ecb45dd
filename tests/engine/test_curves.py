"""Each point of a curve is the score of a smaller search, and a longer search goes on from a shorter one."""

import json
from pathlib import Path

import pytest
from scipy.stats import loguniform
from sklearn.datasets import make_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, ParameterSampler, RandomizedSearchCV, cross_val_score

from arpm_bench.engine.curves import search_sizes

FOLDS = KFold(2, shuffle=True, random_state=0)
X, Y = make_regression(40, 15, n_informative=3, noise=60, bias=20, random_state=0)
SPACE = {"alpha": loguniform(0.01, 1000)}
GRID = {"alpha": [100.0, 0.1, 10.0], "fit_intercept": [True, False]}


def study(curves=False, estimator=None, **method):
    config = {"task": "regression", "metric": "r2", "datasets": [{"name": "mine", "X": X, "y": Y}]}
    config["methods"] = {"M": {"estimator": estimator or Ridge(), **method}}
    return config | {"cv": {"splitter": FOLDS, "inner": FOLDS}, "curves": curves}


def curve(results, parameter):
    rows = results.curves[results.curves["parameter"] == parameter]
    return {json.loads(value): of.tolist() for value, of in rows.groupby("value", sort=False)["score"]}


def test_the_curve_of_a_random_search_holds_each_shorter_one(measure):
    results = measure(study(True, grid=SPACE, draws=4))
    found = curve(results, "")
    assert list(found) == [1, 2, 3, 4]
    for draws, scores in found.items():
        search = RandomizedSearchCV(Ridge(), SPACE, n_iter=draws, cv=FOLDS, random_state=0)
        assert scores == pytest.approx(cross_val_score(search, X, Y, cv=FOLDS), abs=1e-6)
    assert found[1] != found[4]


def test_the_curve_of_a_parameter_tunes_the_others_on_the_inner_folds(measure):
    results, without = measure(study(True, grid=GRID)), measure(study(grid=GRID))
    found = curve(results, "alpha")
    assert list(found) == [0.1, 10, 100]
    for alpha, scores in found.items():
        search = GridSearchCV(Ridge(), GRID | {"alpha": [alpha]}, cv=FOLDS)
        assert scores == pytest.approx(cross_val_score(search, X, Y, cv=FOLDS), abs=1e-6)
    assert curve(results, "")[6] == pytest.approx(results.folds["score"].tolist(), abs=1e-6)
    assert results.summary.equals(without.summary)
    assert without.curves.empty


def test_the_best_of_one_parameter_has_its_curve_unasked(measure):
    found = curve(measure(study(grid={"alpha": [0.1, 10]}, select="best")), "alpha")
    assert found[10] == pytest.approx(cross_val_score(Ridge(10), X, Y, cv=FOLDS), abs=1e-6)


def test_a_long_search_is_scored_at_few_sizes():
    sizes = search_sizes(10_000)
    assert sizes[:3] == [1, 2, 3]
    assert sizes[-1] == 10_000
    assert len(set(sizes)) == len(sizes) < 100


class Logged(Ridge):
    """Writes down each alpha that it is fitted with, and fails for the third point of `SPACE`."""

    def __init__(self, alpha=1.0, log=""):
        super().__init__(alpha)
        self.log = log

    def fit(self, X, y):
        with Path(self.log).open("a") as log:
            print(self.alpha, len(y), file=log)
        if 5 < self.alpha < 20:
            raise ValueError("not this one")
        return super().fit(X, y)


@pytest.mark.parametrize("select", ["nested", "once", "best"])
def test_a_longer_search_fits_only_the_new_points(measure, select, tmp_path):
    def run(draws, **flags):
        log.write_text("")
        return measure(study(estimator=Logged(log=str(log)), grid=SPACE, draws=draws, select=select), **flags)

    log = tmp_path / "fits.txt"
    run(2)
    run(3)  # Its one new point fails.
    resumed = run(7)
    fits = [line.split() for line in log.read_text().splitlines()]
    searched = {float(alpha) for alpha, rows in fits if select != "nested" or rows == "10"}
    points = ParameterSampler(SPACE, 7, random_state=0)
    assert searched == {point["alpha"] for point in list(points)[3:]}
    afresh = run(7, fresh=True)
    assert resumed.folds.equals(afresh.folds)
    assert resumed.summary.equals(afresh.summary)
