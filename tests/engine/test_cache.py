"""Anything that can change a result recomputes it, and nothing else does."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest

from arpm_bench import InputError, api
from arpm_bench.engine.cache import Cache
from arpm_bench.engine.task.task import Outcome

BAYES = {"estimator": "sklearn.naive_bayes.GaussianNB"}
KNN = {
    "estimator": "sklearn.neighbors.KNeighborsClassifier",
    "params": {"p": 2, "weights": "uniform"},
    "grid": {"n_neighbors": [1, 5]},
}
CONFIG = {"datasets": ["iris"], "cv": {"folds": 3, "repeats": 2}, "methods": {"NB": BAYES, "kNN": KNN}}
OUTCOME = Outcome.of(
    {"labels": np.arange(600).reshape(2, -1)},
    chosen=None,
    exact=True,
    seconds=1.5,
    warnings={"é": 2},
    failed_points={},
)


def cached(config, **flags):
    return list(api.dry_run(config, **flags)[1].values())


def with_knn(**changes):
    return CONFIG | {"methods": {"NB": BAYES, "kNN": KNN | changes}}


def test_what_is_recomputed(measure):
    assert cached(CONFIG) == [0, 0]
    measure(CONFIG)
    assert cached(CONFIG | {"title": "Other", "methods": {"renamed": KNN, "NB": BAYES}}) == [6, 6]
    assert cached(with_knn(params={"weights": "uniform", "p": 2})) == [6, 6]
    assert cached(CONFIG, repeats=3) == [6, 6]
    assert cached(with_knn(seeds=2)) == [6, 6]
    assert cached(CONFIG, metric="mcc") == [6, 0]
    assert cached(CONFIG, metric="roc_auc") == [0, 0]
    assert cached(CONFIG, seed=1) == [0, 0]
    assert cached(CONFIG | {"cv": {"folds": 3, "repeats": 2, "inner_folds": 4}}) == [6, 0]
    assert cached(CONFIG | {"datasets": [{"name": "iris", "drop": ["1"]}]}) == [0, 0]
    for change in (
        {"scale": "minmax"},
        {"select": "best"},
        {"params": {"p": 1}},
        {"grid": {"n_neighbors": [5, 1]}},
    ):
        assert cached(with_knn(**change)) == [6, 0]


def test_another_metric_picks_its_own_best_point_from_cached_predictions(measure):
    config = CONFIG | {"methods": {"kNN": KNN | {"select": "best", "grid": {"p": [1, 2]}}}}
    measure(config)
    assert cached(config, metric="kappa") == [6]


def test_an_outcome_comes_back_whole():
    cache = Cache()
    cache.write("job", "task", OUTCOME)
    assert cache.read("job") == {"task": OUTCOME}
    assert cache.read("job")["task"].predictions()["labels"][1, -1] == 599
    assert cache.read("other") == {}
    cache.close()


@pytest.mark.parametrize("damage", ["garbage", "cut", "other table"])
def test_a_damaged_cache_is_set_aside_and_rebuilt(damage, caplog):
    cache = Cache()
    cache.write("job", "task", OUTCOME)
    cache.close()
    content = cache.path.read_bytes()
    if damage == "other table":
        connection = sqlite3.connect(cache.path)
        connection.executescript("DROP TABLE outcomes; CREATE TABLE outcomes (x)")
        connection.close()
    else:
        damaged = {"garbage": b"x" * 9000, "cut": content[:5000]}
        cache.path.write_bytes(damaged[damage])
    with caplog.at_level("INFO", "arpm_bench"):
        assert cache.read("job") == {}
    assert "set aside" in caplog.text
    assert cache.path.with_name("tasks.sqlite.damaged").exists()
    cache.write("job", "task", OUTCOME)
    assert cache.read("job") == {"task": OUTCOME}
    cache.close()


def test_a_damaged_row_costs_its_own_task_alone(measure):
    measure(CONFIG)
    with closing(sqlite3.connect(Cache().path, isolation_level=None)) as connection:
        connection.execute("UPDATE outcomes SET packed = x'00' WHERE rowid = 1")
    assert cached(CONFIG) == [5, 6]
    measure(CONFIG)
    assert cached(CONFIG) == [6, 6]


def test_a_point_that_is_always_invalid_is_a_result(measure):
    config = with_knn(grid={"n_neighbors": [5, 500]})
    assert "cannot win" in measure(config).manifest["warnings"][0]["message"]
    assert cached(config) == [6, 6]


def test_the_results_that_were_used_longest_ago_go_when_the_cache_is_full(monkeypatch):
    large = Outcome.of({"values": np.random.default_rng(0).random(40_000)})  # 0.3 MB

    def run(*, reads=(), writes=()):
        with closing(Cache()) as cache:
            for job in writes:
                cache.write(job, "task", large)
            found = [job for job in reads if cache.read(job)]
            cache.trim()
        return found

    monkeypatch.setenv("ARPM_BENCH_CACHE_MB", "1.2")
    for job in "abc":
        run(writes=job)
    run(reads="a")
    run(writes="d")
    assert Cache().path.stat().st_size < 1.2e6
    assert {"a", "d"} <= set(run(reads="abcd")) <= {"a", "c", "d"}
    run(writes="efghi")
    assert run(reads="adefghi") == list("efghi"), "a run that is larger than the limit can still resume"
    monkeypatch.setenv("ARPM_BENCH_CACHE_MB", "2 GB")
    with pytest.raises(InputError, match="Give a number of megabytes"):
        Cache()


def test_cache_info_and_clear(measure, call):
    measure(CONFIG)
    assert "Tasks:     12 " in call("cache", "info").stdout
    assert "Removed 12 tasks" in call("cache", "clear").stdout
    assert cached(CONFIG) == [0, 0]


FLAKY = """
from pathlib import Path
from sklearn.naive_bayes import GaussianNB

class Flaky(GaussianNB):
    def fit(self, X, y):
        if self.var_smoothing < Path(__file__).with_name("limit").stat().st_size:
            raise RuntimeError("out of memory")
        return super().fit(X, y)
"""


def test_failures_are_not_cached_and_fresh_leaves_nothing_old_to_resume_from(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flaky.py").write_text(FLAKY)
    method = {"estimator": "flaky.Flaky", "grid": {"var_smoothing": [1e-9, 1.5]}, "select": "best"}
    config = CONFIG | {"methods": {"M": method}}
    for limit, fresh, kept in ((1, False, 0), (0, False, 6), (2, True, 0)):
        (tmp_path / "limit").write_text("x" * limit)
        assert measure(config, fresh=fresh).summary["status"][0] == ("failed" if limit == 2 else "ok")
        assert cached(config) == [kept]


def test_a_note_is_no_task_and_a_damaged_one_is_absent():
    with closing(Cache()) as cache:
        cache.write_note("lengths", [4, 8])
        assert (cache.read_note("lengths"), cache.usage().tasks) == ([4, 8], 0)
        with closing(sqlite3.connect(cache.path)) as file, file:
            file.execute("UPDATE notes SET value = ?", [b"[4, 9]"])
        assert cache.read_note("lengths") is None
