"""What an audit would run. Nothing is fitted here."""

import pytest
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge, RidgeClassifierCV, SGDClassifier
from sklearn.model_selection import GridSearchCV, KFold, RepeatedKFold, ShuffleSplit, TimeSeriesSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import RobustScaler, StandardScaler
from sklearn.svm import SVC

from arpm_bench.api.auditing import plan_with
from arpm_bench.api.options import Options
from arpm_bench.auditing.repairs import families
from arpm_bench.config.grids import drawn_points
from arpm_bench.models.standard import Logistic


def plan(rival=None, flags=None, **keys):
    methods = {"Mine": {"standard": "linear", "grid": None}} | ({} if rival is None else {"R": rival})
    return plan_with({"datasets": ["iris"], "methods": methods} | keys, "Mine", (), Options.of(**flags or {}))


@pytest.mark.parametrize(
    ("rival", "scaled", "searched"),
    [
        (SVC(), True, {"C", "gamma"}),
        (SVC(kernel="linear"), True, {"C"}),
        (Logistic(), True, {"C"}),
        ({"estimator": "sklearn.svm.SVC", "scale": "minmax"}, False, {"C", "gamma"}),
        ({"estimator": "sklearn.svm.SVC", "grid": {"C": [1, 2]}}, True, set()),
        (make_pipeline(RobustScaler(), SVC()), False, {"svc__C", "svc__gamma"}),
        (GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}), True, set()),
        (RandomForestClassifier(500), False, {"max_features", "min_samples_leaf"}),
        (
            make_pipeline(make_column_transformer(("passthrough", [0])), SVC()),
            False,
            {"svc__C", "svc__gamma"},
        ),
        ({"standard": "svm"}, False, set()),
        (GaussianNB(), False, set()),
    ],
)
def test_a_rival_gets_the_repairs_that_it_needs(rival, scaled, searched):
    configured, *repaired = (one for one in plan(rival).rivals if one.kind != "standard")
    assert len(repaired) == (scaled or bool(searched))
    before, after = (one.trials["iris"].job.method for one in (configured, (repaired or [configured])[0]))
    assert (after.scale != before.scale, after.varied - before.varied) == (scaled, searched)


@pytest.mark.parametrize(
    ("rival", "is_named"),
    [
        (GaussianNB(), True),
        (SGDClassifier(), True),
        ({"estimator": "sklearn.linear_model.SGDClassifier", "grid": {"alpha": [0.1, 1]}}, False),
        (RidgeClassifierCV(), False),
        (SVC(), False),
    ],
)
def test_a_note_names_every_rival_that_stays_untuned(rival, is_named):
    assert any("R is not tuned" in note for note in plan(rival).notes) == is_named


def test_a_scaled_target_is_not_scaled_input():
    rival = TransformedTargetRegressor(Ridge(), transformer=StandardScaler())
    repaired = plan(rival, task="regression", datasets=["yacht"]).rivals[1].trials["yacht"].job.method
    assert (repaired.scale, repaired.varied) == ("standard", {"regressor__alpha"})


def test_every_family_names_classes_that_exist_and_a_space_that_they_take():
    from sklearn.utils import all_estimators

    classes = dict(all_estimators())
    elsewhere = {"CalibratedSVC", "Logistic", "LinearSVM", "ELMClassifier"}
    for family in families():
        for name in set(family.classes) - elsewhere:
            if not name.startswith(("XGB", "LGBM")):
                model = classes[name]()
                for point in drawn_points(family.search_space(model), 3, 0):
                    model.set_params(**point)._validate_params()


@pytest.mark.parametrize(
    ("cv", "flags", "count", "departures"),
    [
        ({"folds": 3, "repeats": 4}, {}, 3, ["1 of the 4 repeats"]),
        ({"folds": 3, "repeats": 4}, {"repeats": 2}, 6, []),
        ({"holdout": 0.2, "repeats": 30}, {}, 10, ["10 of the 30 hold-outs"]),
        ({"holdout": 0.2, "repeats": 4}, {}, 4, []),
        ({"splitter": RepeatedKFold(n_splits=3, n_repeats=5)}, {}, 3, ["the first 3 of"]),
        ({"splitter": ShuffleSplit(30)}, {}, 10, ["the first 10 of"]),
        ({"splitter": KFold(15, shuffle=True)}, {}, 15, []),
    ],
)
def test_it_takes_one_repeat_or_ten_holdouts_and_says_so(cv, flags, count, departures):
    planned = plan(cv=cv, flags=flags)
    assert {len(entrant.trials["iris"].job.splits.each) for entrant in planned.entrants} == {count}
    own = [text for text in planned.departures if " of " in text]
    assert [text[: len(start)] for text, start in zip(own, departures, strict=True)] == departures


def test_a_configs_own_inner_splitter_is_kept():
    planned = plan(cv={"inner": {"splitter": TimeSeriesSplit(2)}}, task="regression", datasets=["yacht"])
    job = planned.rivals[0].trials["yacht"].job
    assert job.fits == 10 * (10 * 2 + 1)
    assert "the config's inner splitter" in planned.searches
