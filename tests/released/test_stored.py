"""Configs and results folders that a release wrote give what they gave."""

from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
import sklearn

from arpm_bench.report.folder import read_results
from arpm_bench.results.folder import read_whole

FIXTURES = Path(__file__).parent.parent / "fixtures"
STORED = sorted(path.name for path in FIXTURES.glob("format-*"))

TELLS_ITS_SEED = """
import warnings
from sklearn.dummy import DummyClassifier

class Tells(DummyClassifier):
    def fit(self, X, y):
        warnings.warn(str(self.random_state))
        return super().fit(X, y)
"""


@pytest.mark.parametrize("name", STORED)
def test_a_stored_config_gives_its_stored_tables(measure, name):
    if name == "format-2" and sklearn.__version__.startswith("1.6."):
        pytest.skip("This release's LDA gives other probabilities than those that were stored.")
    folder = FIXTURES / name / "results"
    both = measure(FIXTURES / name / "study.yaml"), read_results(folder)
    for path in set(folder.glob("*.csv")) - {folder / "times.csv"}:
        stored = pd.read_csv(path).dropna(axis="columns", how="all")
        stored = stored.drop(columns="detail", errors="ignore")  # Prose may be reworded.
        for results in both:
            found = pd.read_csv(StringIO(getattr(results, path.stem).to_csv()))[stored.columns]
            pd.testing.assert_frame_equal(found, stored, obj=path.name)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_folder_opens_whole_and_has_its_comparisons(name):
    results = read_whole(FIXTURES / name / "results")
    methods = list(results.record.config.methods)
    assert sorted(results.leaderboard["method"]) == sorted([*methods, *results.record.rivals])
    assert (list(results.leans["method"]), len(results.margins)) == (methods, len(results.leaderboard) - 1)
    assert list(results.summary["metric"]) == [results.metric_of(name).name for name, _ in results.cells]


def test_model_seeds_keep_their_values(measure, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tells.py").write_text(TELLS_ITS_SEED)
    results = measure(
        {
            "datasets": ["iris"],
            "cv": {"folds": 2, "repeats": 2, "seed": 7},
            "methods": {"Tells": {"estimator": "tells.Tells", "seeds": 2}},
        }
    )
    seeds = {int(warning["message"].split()[-1]) for warning in results.manifest["warnings"]}
    first_repeat = {1041839916, 494242859, 1014427442, 1723801345}
    assert seeds == first_repeat | {184785996, 2129588347, 291303631, 925832518}
