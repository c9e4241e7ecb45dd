"""The benchmarks of the verdicts and of `explain` store their counts, and the manual's words follow those."""

import json
from collections import Counter

import numpy as np
import pytest

from benchmarks import calibration, planted


@pytest.fixture(autouse=True)
def stored_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr(calibration, "STORED", tmp_path / "calibration.json")
    monkeypatch.setattr(planted, "STORED", tmp_path / "planted.json")


def counted(failed, passed):
    return {"honest": 100, "honest_failed": failed, "others": 200, "others_passed": passed}


def calibration_table(counts, drifted):
    calibration.STORED.write_text(json.dumps({"counts": counts, "drifted": drifted}), encoding="utf-8")
    return calibration.table("all")


def test_a_calibration_counts_each_pair_of_runs_on_other_seeds(monkeypatch):
    X = np.random.default_rng(0).normal(size=(40, 2))
    methods = {name: calibration.METHODS["regression"][name] for name in ("ridge", "tree")}
    protocols = {
        "10 folds": calibration.Protocol("folds", runs=2, splits=2),
        "1 hold-out": calibration.Protocol("holdout", runs=3, splits=1, test=0.3),
    }
    monkeypatch.setattr(calibration, "SETS", {"regression": ["line"]})
    monkeypatch.setattr(calibration, "METHODS", {"regression": methods})
    monkeypatch.setattr(calibration, "PROTOCOLS", protocols)
    monkeypatch.setattr(calibration, "read", lambda *_: (X, X.sum(axis=1)))
    calibration.main()
    row = json.loads(calibration.STORED.read_text(encoding="utf-8"))["counts"]["rmse"]
    pairs = {protocol: (count["honest"], count["others"]) for protocol, count in row.items()}
    assert pairs == {"10 folds": (4, 4), "pooled": (4, 4), "1 hold-out": (12, 12), "drift": (2, 2)}


def test_what_misses_the_aim_or_drifts_is_named():
    row = {"1 hold-out": counted(3, 100), "given": counted(2, 20), "drift": counted(5, 0)}
    table, words = calibration_table({"rmse": row}, {"tree on yacht": ["rmse"]})
    assert table.rows == [["rmse", "-", "-", "-", "3.0 / 50", "2.0 / 10", "-", "5.0 / 0"]]
    assert "It is missed by rmse (1 hold-out, 3.0%)." in words
    assert "out of 100 honest reruns" in words
    assert "tree on yacht (rmse)" in words


def test_a_calibration_without_a_miss_says_so():
    _, words = calibration_table({"rmse": {"1 hold-out": counted(0, 100)}}, {})
    assert "Every entry meets it." in words
    assert "no honest rerun exceeds the limit" in words


def test_only_the_reported_studies_are_stored(monkeypatch):
    tallies = {question: Counter({True: 9, False: 1335}) for question in planted._ROWS}
    monkeypatch.setattr(planted, "measured", lambda _: ({}, {}))
    monkeypatch.setattr(planted, "count", lambda *_: tallies)
    planted.main("fixing")
    assert not planted.STORED.exists()
    planted.main("reported")
    (table,) = planted.table("all")
    assert {entry.text for row in table.entries for entry in row[1:]} == {"0.7% (9 of 1,344)"}
