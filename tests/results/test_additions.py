"""What a results folder holds beyond the tables of version 0.1."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arpm_bench
from arpm_bench.analysis.gate import judge
from arpm_bench.errors import InputError
from arpm_bench.results.folder import read_results, require_whole, write_folder
from tests import made_up

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "format-1"


def stored(results, folder, **options):
    write_folder(results, folder, {}, **options)
    return read_results(folder)


def test_infinity_and_nan_read_back_from_strict_json(tmp_path):
    params = {"C": math.inf, "low": -math.inf, "missing": math.nan, "text": 'Infinity "NaN"'}
    results = stored(made_up.results({"a": [80]}, "A", entries={"A": {"params": params}}), tmp_path)
    assert results.manifest["config"]["methods"]["A"]["params"] == params
    json.loads((tmp_path / "manifest.json").read_text(), parse_constant=pytest.fail)


def test_a_released_folder_gets_the_new_tables_derived_or_empty():
    results = read_results(FORMAT_1 / "results")
    require_whole(results, FORMAT_1 / "results")
    assert results.metrics["mean"].equals(results.summary["mean"])
    assert set(results.metrics["metric"]) == {"accuracy"}
    assert results.summary["exact"].isna().all()
    assert (len(results.readings), len(results.predictions)) == (0, 0)
    assert [results.record.cell("iris", method).tuned_on_test for method in ("NB", "kNN")] == [False, True]
    assert results.record.datasets["iris"].protocol == "2 x 3-fold stratified cross-validation"


def test_a_released_folder_serves_as_a_reference(measure):
    judgement = judge(measure(FORMAT_1 / "study.yaml"), against=read_results(FORMAT_1 / "results"))
    assert [drift.change for drift in judgement.drifts.values()] == pytest.approx([0] * 6)
    assert not [change for change in judgement.changes if change.startswith(("cv.", "NB ", "kNN ", "iris "))]


LABELS = {"text": ["=1", "'=b", "NA"], "digits": ["1", "2", "x"], "whole": [-1, 1, 5], "flags": [False, True]}


@pytest.fixture(scope="module")
def predicted(tmp_path_factory):
    X = np.random.default_rng(0).normal(size=(30, 2))
    config = {
        "datasets": [
            {"name": name, "X": X, "y": pd.Series(labels * 15)[:30]} for name, labels in LABELS.items()
        ],
        "methods": {"NB": {"estimator": "sklearn.naive_bayes.GaussianNB"}},
        "cv": {"folds": 2, "repeats": 2},
        "also": ["brier"],
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARPM_BENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        return arpm_bench.run(config, jobs=1)


def test_predictions_are_in_the_datas_own_labels_and_give_the_scores(predicted):
    table = predicted.predictions
    for name, labels in LABELS.items():
        rows = table[table["dataset"] == name]
        assert rows["truth"].tolist() == [labels[row % len(labels)] for row in rows["row"]]
        assert rows[[f"probability_{label}" for label in labels]].sum(axis=1).to_numpy() == pytest.approx(1)
    hits = (table["truth"] == table["prediction"]).groupby(
        [table["dataset"], table["repeat"], table["fold"]], sort=False
    )
    assert (100 * hits.mean()).tolist() == pytest.approx(predicted.folds["score"].tolist())


def test_predictions_are_stored_only_on_request(predicted, tmp_path):
    again = stored(predicted, tmp_path, predictions=True)
    pd.testing.assert_frame_equal(again.predictions, predicted.predictions, check_exact=True)
    assert list(map(type, again.predictions["truth"])) == list(map(type, predicted.predictions["truth"]))
    assert stored(again, tmp_path).predictions.empty
    assert not (tmp_path / "predictions.csv").exists()


def test_damaged_predictions_are_named(predicted, tmp_path):
    stored(predicted, tmp_path, predictions=True)
    path = tmp_path / "predictions.csv"
    path.write_text(path.read_text().replace(",NA,", ",other,", 1))
    with pytest.raises(InputError, match=r'predictions.csv:\d+: "other" cannot be in the column'):
        _ = read_results(tmp_path).predictions
