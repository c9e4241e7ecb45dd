"""What a config's values become, and what is said of a name that is not known."""

import re
from collections import OrderedDict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from arpm_bench import InputError
from arpm_bench.config.loading import load_experiment
from arpm_bench.config.yaml_file import read_document

NB = {"estimator": "sklearn.naive_bayes.GaussianNB"}


class Holder(ClassifierMixin, BaseEstimator):
    def __init__(self, value=None):
        self.value = value

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[:, 0]


@pytest.mark.parametrize(
    "value",
    [
        pd.Series([0.5, 0.3, 0.2], index=[1, 0, 2]),
        pd.Index(["a", "b"]),
        np.eye(2, dtype=np.float32),
        (1, (2, 3), np.arange(2)),
        range(3),
        Path("a/b"),
        OrderedDict(b=1, a=2),
        {"inner": np.arange(2)},
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_live_value_reaches_the_estimator_as_it_is(value):
    for keys in ({"params": {"value": value}}, {"grid": {"value": [value]}}):
        study = {"datasets": ["iris"], "methods": {"M": {"estimator": Holder(), **keys}}}
        method = load_experiment(study).methods_on("iris")["M"]
        assert repr(method.build(method.points[0]).value) == repr(value)


@pytest.mark.parametrize("axis", [np.arange(1, 3), pd.Series([1, 2]), range(1, 3), (1, 2)])
def test_any_sequence_is_an_axis(axis):
    study = {"datasets": ["iris"], "methods": {"M": {"estimator": Holder(), "grid": {"value": axis}}}}
    assert load_experiment(study).methods_on("iris")["M"].points == [{"value": 1}, {"value": 2}]


def test_a_word_stays_text_wherever_the_schema_takes_text(tmp_path):
    (tmp_path / "c.yaml").write_text("""
        note: 2020
        published: {part: 0.10, table: 01, tolerance: {0.50: 0.50}}
        quick: {methods: [1.10]}
        datasets: [007, {weight: 1.0, skip: 1, generator: {test: 5, params: {name: 5}}}]
        methods: {params: {latex: 1.0, per_task: {regression: {seeds: 2, params: {name: no}}}}}
    """)
    assert read_document(tmp_path / "c.yaml").values == {
        "note": "2020",
        "published": {"part": "0.10", "table": "01", "tolerance": {"0.50": 0.5}},
        "quick": {"methods": ["1.10"]},
        "datasets": ["007", {"weight": "1.0", "skip": 1, "generator": {"test": 5, "params": {"name": 5}}}],
        "methods": {
            "params": {"latex": "1.0", "per_task": {"regression": {"seeds": 2, "params": {"name": False}}}}
        },
    }


def message_for(**keys):
    with pytest.raises(InputError) as error:
        load_experiment({"datasets": ["iris"], "methods": {"M": NB}} | keys)
    return str(error.value)


@pytest.mark.parametrize(
    "name", ["mape", "rmsle", "smape", "nrmse", "f2", "f1_micro", "recall_weighted", "mase"]
)
def test_no_hint_leads_to_another_metric(name):
    assert "Did you mean" not in message_for(metric=name)


@pytest.mark.parametrize(
    ("name", "meant"), [("rsme", "rmse"), ("auc", "roc_auc"), ("neg_log_loss", "log_loss")]
)
def test_a_slip_or_another_name_leads_to_the_metric(name, meant):
    assert f'Did you mean "{meant}"?' in message_for(metric=name)


@pytest.mark.parametrize(
    ("name", "task", "dataset"),
    [
        ("mape", "regression", "yacht"),
        ("f1_micro", "classification", "iris"),
        ("roc_auc_ovo", "classification", "iris"),
    ],
)
def test_the_entry_that_a_hint_offers_loads(tmp_path, name, task, dataset):
    entry = re.search(r"write (\{.*\})", message_for(metric=name))[1]
    text = f"task: {task}\ndatasets: [{dataset}]\nmethods: {{M: {{standard: knn}}}}\nmetric: {entry}"
    (tmp_path / "c.yaml").write_text(text)
    metric = load_experiment(tmp_path / "c.yaml").metric_for(dataset)
    assert (metric.name, metric.higher_is_better) == (name, name != "mape")


def test_no_hint_leads_to_another_key():
    assert "give the data set a `weight`" in message_for(methods={"M": NB | {"fit_params": {}}})
    assert "Did you mean" not in message_for(methods={"M": NB | {"predict_params": {}}})
    assert 'Did you mean "grid"?' in message_for(methods={"M": NB | {"param_grid": {}}})
