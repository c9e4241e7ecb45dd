"""Placing a method among published columns, from the command line and from Python."""

import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.naive_bayes import GaussianNB

from arpm_bench import rank, run
from arpm_bench.config.contender import Contender
from arpm_bench.errors import InputError
from arpm_bench.report.placement import ordinal

NB = "sklearn.naive_bayes.GaussianNB"
CONFIG = """
task: mixed
metric: {binary: accuracy, multiclass: accuracy}
datasets: [iris, wine, yacht, fourclass, glass, {path: own.csv, task: classification}]
cv: {folds: 3, repeats: 1}
methods:
  Oracle: {estimator: not_installed.Oracle, optional: true}
published: {path: paper.csv, rivals: true, values: accuracy}
"""
PAPER = """dataset,Oracle,Coin
iris,99.9,30.0
wine,99.9,30.0
yacht,0.1,90.0
fourclass,10.0,50.0
own,100.0,5.0
"""
MINE = """
from sklearn.naive_bayes import GaussianNB

class Classifier(GaussianNB):
    def fit(self, X, y):
        assert X.shape[1] != 13, "too wide"
        return super().fit(X, y)
"""
READER = """
def read(text):
    for method in ("NB", "Other"):
        yield {"dataset": "iris", "method": method, "figure": 95.0}
        yield {"dataset": "wine", "method": method, "figure": 50.0, "imputed": method == "NB"}
"""


@pytest.fixture(autouse=True)
def benchmark(tmp_path, monkeypatch, shared_worker):
    monkeypatch.chdir(tmp_path)
    own = "x,class\n" + "".join(f"{row * 7 % 401}.5,{'ab'[row % 2]}\n" for row in range(400))
    for name, text in {"bench.yaml": CONFIG, "paper.csv": PAPER, "mine.py": MINE, "own.csv": own}.items():
        (tmp_path / name).write_text(text)


def test_a_classifier_and_a_regressor_are_placed_on_the_sets_that_can_be_had():
    results = rank("bench.yaml", GaussianNB(), DummyRegressor(), name="Mine", jobs=1)
    board = results.leaderboard[["method", "source", "mean_rank", "datasets"]]
    assert board.values.tolist() == [
        ["Oracle", "published", 1, 4],
        ["Mine", "measured", 2, 4],
        ["Coin", "published", 3, 4],
    ]
    assert results.answer.startswith("Mine comes 2nd of 3 on 4 of bench's 5 data sets. It takes 6 data sets")
    assert "no rerun column shows that they can be compared" in results.answer
    assert "may not be the authors'" in results.answer
    assert "for want of a download: fourclass" in results.answer


def test_a_lone_regressor_runs_on_the_regressions():
    assert rank("bench.yaml", DummyRegressor(), jobs=1).summary["dataset"].tolist() == ["yacht"]


def test_a_lone_classifier_sits_out_a_file_that_turns_out_to_be_a_regression(tmp_path):
    (tmp_path / "own.csv").write_text("x,size\n" + "".join(f"{row},{row}.5\n" for row in range(60)))
    (tmp_path / "bench.yaml").write_text(CONFIG.replace(", task: classification", ""))
    assert rank("bench.yaml", GaussianNB(), datasets=["iris", "own"], jobs=1).standings.datasets == ["iris"]
    with pytest.raises(InputError, match="a task that GaussianNB cannot do"):
        rank("bench.yaml", GaussianNB(), datasets="own", jobs=1)


def test_six_data_sets_give_an_interval_and_name_the_rivals(tmp_path):
    names = ["iris", "wine", "glass", "heart", "sonar", "liver"]
    (tmp_path / "six.csv").write_text("dataset,Oracle,Coin\n" + "".join(f"{x},99.9,9.9\n" for x in names))
    config = {"datasets": names, "cv": {"folds": 3, "repeats": 1}, "published": "six.csv"}
    answer = rank(config | {"methods": {"Coin": {"standard": "knn"}}}, GaussianNB(), jobs=1).answer
    assert "2nd of 3 (95% interval: 2nd to 2nd)" in answer
    assert "It beats Coin; loses to Oracle." in answer
    assert "same metric and units" not in answer


@pytest.mark.parametrize("figures", ["800,900", "0.08,0.09"])
def test_published_figures_in_other_units_draw_a_warning(tmp_path, figures):
    (tmp_path / "paper.csv").write_text(f"dataset,Oracle,Coin\nyacht,{figures}\niris,99.9,30.0\n")
    assert "same metric and units" in rank("bench.yaml", DummyRegressor(), jobs=1).answer


def test_a_failed_cell_takes_last_place_and_the_folder_has_the_leaderboard(call, tmp_path):
    done = call("rank", "bench.yaml", "mine.Classifier", "--max-rows", 200, "--jobs", 1)
    assert done.returncode == 1
    assert "To fit: mine on 3 of bench's 5 data sets" in done.stderr
    assert "mine failed on wine, and takes last place there." in " ".join(done.stdout.split())
    folder = tmp_path / "results" / "bench-mine-200rows"
    own = pd.read_csv(folder / "leaderboard.csv").set_index("method").loc["mine"]
    assert (own["mean_rank"], own["datasets"], own["imputed"]) == (2.5, 2, 1)
    assert (folder / "figures" / "leaderboard.pdf").is_file()
    again = run(folder, jobs=1).leaderboard.set_index("method").loc["mine"]
    assert again["elo"] == pytest.approx(own["elo"])


def test_a_dry_run_says_what_it_would_download_and_writes_nothing(call, tmp_path):
    done = call("rank", "bench.yaml", NB, "--dry-run")
    assert "To download: 1 data set (fourclass)." in done.stdout
    assert not (tmp_path / "results").exists()


def test_with_no_estimator_the_published_columns_are_rated_alone(call, tmp_path):
    done = call("rank", "bench.yaml", "--out", "board")
    assert done.stdout.startswith("The published figures of 2 methods on bench's 5 data sets.")
    assert pd.read_csv(tmp_path / "board" / "leaderboard.csv")["win_rate"].tolist() == [0.8, 0.2]
    assert len(rank("table2").leaderboard) == 8


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (["beyond", NB], {}, "no published table"),
        (["bench.yaml", NB, NB, NB], {}, "there are 3 estimators"),
        (["bench.yaml", "sklearn.dummy.DummyRegressor", NB], {}, "classifier"),
        (["bench.yaml", NB], {"name": "Oracle"}, "already has a column"),
        (["bench.yaml", NB], {"name": "coin"}, "already has a column"),
        (["bench.yaml"], {"name": "Mine"}, "describe an estimator"),
        (["table2", NB], {"max_rows": 10}, "every data set has more rows"),
        (["table2", NB], {"metric": "mcc"}, "of another metric"),
        (["table2", NB], {"datasets": "iris"}, "no data set has published figures"),
        (["table2", "absent.Model"], {}, 'method "Model": no module .* in the working folder'),
        (["table2", NB], {"input": "cooked"}, "prepared or raw"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(arguments, keywords, message):
    with pytest.raises(InputError, match=message):
        rank(*arguments, **keywords)


def test_the_direction_of_a_files_figures_follows_its_target(tmp_path):
    (tmp_path / "sizes.csv").write_text("x,size\n1,0.5\n2,1.5\n3,4.5\n")
    (tmp_path / "errors.csv").write_text("dataset,Far,Near\nsizes,9.5,2.5\n")
    methods = {"Far": {"standard": "linear"}}
    config = {"task": "mixed", "datasets": ["sizes.csv"], "methods": methods, "published": "errors.csv"}
    assert rank(config).leaderboard["method"].tolist() == ["Near", "Far"]


def test_default_names_and_ordinals():
    pairs = [["a.NetClassifier"], ["a.NetClassifier", "a.NetRegressor"], ["a.b.Classifier"], [GaussianNB()]]
    assert [Contender.of(pair, None).name for pair in pairs] == ["NetClassifier", "Net", "b", "GaussianNB"]
    assert list(map(ordinal, [1, 2, 3, 4, 11, 22, 113])) == [
        "1st",
        "2nd",
        "3rd",
        "4th",
        "11th",
        "22nd",
        "113th",
    ]


def test_a_column_is_rerun_beside_the_method_and_a_figure_that_was_filled_in_is_not_its_own(tmp_path):
    (tmp_path / "reader.py").write_text(READER)
    published = {"path": "paper.csv", "reader": "reader.py"}
    config = {"datasets": ["iris", "wine"], "cv": {"folds": 3, "repeats": 1}, "published": published}
    results = rank(config | {"methods": {"NB": {"estimator": NB}}}, GaussianNB(), methods=["NB"], jobs=1)
    assert results.cells["wine", "NB"].verdict == "not comparable"
    assert results.long.query("source == 'published' and method == 'NB'")["dataset"].tolist() == ["iris"]
    assert "as far as the rerun columns reproduce" in results.answer
