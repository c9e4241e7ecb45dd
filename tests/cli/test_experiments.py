"""`run`, `grid` and `check` on real, small experiments. Only the workers are separate processes."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import arpm_bench
from arpm_bench.cli.main import main

CONFIG = """\
datasets: [iris]
cv: {folds: 5}
methods:
  Tree: {estimator: sklearn.tree.DecisionTreeClassifier, params: {max_depth: 4}}
published: paper.csv
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys, shared_worker, quiet_again):
    """The exit code, and both outputs with their line breaks undone."""
    monkeypatch.chdir(tmp_path)
    Path("c.yaml").write_text(CONFIG)
    Path("paper.csv").write_text("dataset,Tree\niris,94.7")

    def run(*arguments):
        jobs = ["--jobs", "1"] * (arguments[0] not in ("init", "report"))
        monkeypatch.setattr(sys, "argv", ["arpm-bench", *arguments, *jobs])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, " ".join("".join(capsys.readouterr()).split())

    return run


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


NAN = """
from sklearn.dummy import DummyClassifier
class Nan(DummyClassifier):
    def predict(self, X):
        return [float("nan")] * len(X)
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        ("paper.csv", "94.7", "84.7", "iris / Tree: higher, which is better: measured 9"),
        (
            "c.yaml",
            "max_depth: 4",
            "max_depth: 1",
            "iris / Tree: lower, which is worse: measured 66.67, published 94.70",
        ),
        (
            "c.yaml",
            "sklearn.tree.DecisionTreeClassifier, params: {max_depth: 4}",
            "nan.Nan",
            "iris / Tree: no score",
        ),
        ("c.yaml", "[iris]", "[iris, bank]", "bank / Tree: the data set is unavailable"),
        (
            *("c.yaml", "cv:", "deviations: [{dataset: iris, method: Tree, verdict: lower, reason: x}]\ncv:"),
            "iris / Tree: match",
        ),
        ("c.yaml", "published: paper.csv", "", "the whole run: nothing was compared"),
        (
            "c.yaml",
            "cv:",
            "claims: [{says: x, threshold: {method: Tree, at_least: 99}}]\ncv:",
            'claim 1, "x": fails',
        ),
    ],
)
def test_the_gate_fails_and_names_the_cell(command, file, old, new, finding):
    Path("nan.py").write_text(NAN)
    edit(file, old, new)
    code, output = command("check", "c.yaml", "--junit", "junit.xml")
    assert code == 1
    assert f"fail {finding}".lower() in output.lower()
    assert ElementTree.parse("junit.xml").getroot().get("failures") == "1"


def test_against_alone_is_a_regression_test(command):
    edit("c.yaml", "published: paper.csv", "")
    assert command("run", "c.yaml", "--out", "before")[0] == 0
    assert command("check", "c.yaml", "--against", "before")[0] == 0
    assert command("check", "c.yaml", "--against", "before", "--out", "before")[0] == 2
    assert command("check", "c.yaml", "--out", "o", "--junit", "o/junit.xml")[0] == 2
    assert "other splits" in command("check", "c.yaml", "--against", "before", "--seed", "1")[1]
    edit("c.yaml", "max_depth: 4", "max_depth: 1")
    code, output = command("check", "c.yaml", "--against", "before")
    assert code == 1
    assert "FAIL iris / Tree: measured 66.67, reference" in output
    assert "Tree reference drift" in output
    assert "params.max_depth: was 4, is 1" in output
    assert command("check", "c.yaml", "--against", "before", "--max-drift", "40")[0] == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("c.yaml --against nowhere", "not a results folder"),
        ("no.yaml", "no.yaml"),
        ("c.yaml --typo", "not understood"),
    ],
)
def test_a_check_that_ends_in_an_error_leaves_no_green_junit_file(command, words, message):
    Path("junit.xml").write_text('<testsuites failures="0" errors="0"/>')
    assert command("check", *words.split(), "--junit=junit.xml")[0] == 2
    assert message in ElementTree.parse("junit.xml").find(".//error").get("message")


CRASH = """
from sklearn.dummy import DummyClassifier
class Crash(DummyClassifier):
    def fit(self, X, y):
        return {}["no such key"]
"""


def test_the_traceback_is_in_junit_and_under_verbose(command):
    Path("crash.py").write_text(CRASH)
    edit("c.yaml", "sklearn.tree.DecisionTreeClassifier, params: {max_depth: 4}", "crash.Crash")
    line = 'return {}["no such key"]'
    assert line not in command("check", "c.yaml", "--junit", "junit.xml")[1]
    assert line in ElementTree.parse("junit.xml").find(".//failure").text
    assert line in command("run", "c.yaml", "--verbose")[1]


def test_the_gate_from_python(command, caplog):
    arpm_bench.run("c.yaml", out="before", jobs=1)
    arpm_bench.check("c.yaml", against="before", jobs=1).raise_if_failed()
    assert "1 of 1 published cell reproduces" in arpm_bench.read_results("before")._repr_html_()
    Path("crash.py").write_text(CRASH)
    edit("c.yaml", "sklearn.tree.DecisionTreeClassifier, params: {max_depth: 4}", "crash.Crash")
    with pytest.raises(AssertionError, match="iris / Tree: no score"):
        arpm_bench.check("c.yaml", against="before", jobs=1).raise_if_failed()
    assert "Failed, Tree on iris" in caplog.text


def test_report_merges_runs_on_the_same_splits(command):
    edit("c.yaml", "methods:", "methods:\n  NB: {estimator: sklearn.naive_bayes.GaussianNB}")
    for words in ("--method Tree --out a", "--method NB --out b", "--method NB --seed 1 --out c"):
        command("run", "c.yaml", *words.split())
    assert command("report", "a", "b", "--out", "both")[0] == 0
    assert pd.read_csv("both/summary.csv")["method"].tolist() == ["Tree", "NB"]
    assert "c cannot be merged with a" in command("report", "a", "c", "--out", "both")[1]
    assert "--out" in command("report", "a", "b")[1]
    assert "would replace" in command("report", "a", "b", "--out", "b")[1]


def test_a_new_paper_needs_no_code(command):
    code, output = command("check", "weka-iris")
    assert (code, "Check passed. Compared 1 cell" in output) == (0, True)


def test_offline_a_run_takes_the_sets_that_it_has(command):
    edit("c.yaml", "[iris]", "[bank, iris]")
    code, output = command("run", "c.yaml")
    assert (code, "Running without bank" in output, "datasets fetch" in output) == (0, True, True)
    assert command("check", "c.yaml", "--skip-unavailable")[0] == 0
    assert command("run", "c.yaml", "--dataset", "iris", "--dataset", "bank")[0] == 2
    edit("c.yaml", "[bank, iris]", "[bank]")
    edit("paper.csv", "iris", "bank")
    assert command("run", "c.yaml")[0] == 2
    assert command("check", "c.yaml", "--skip-unavailable")[0] == 1


def test_explain_says_its_cost_first_and_ends_with_lines_that_pass_the_check(command):
    edit("paper.csv", "94.7", "33.3")
    edit("c.yaml", "paper.csv", "{path: paper.csv, values: accuracy}")
    code, output = command("explain", "c.yaml", "--method", "Tree", "--dry-run")
    assert (code, "0 are cached" in output, "largest class" in output) == (0, True, True)
    code, output = command(
        "explain", "c.yaml", "--method", "Tree", "--reading", "majority-class", "--figure", "f.svg"
    )
    assert (code, "only a lead" in output, 'reading: "majority-class"' in output) == (0, True, True)
    assert "majority-class" in Path("f.svg").read_text()
    found = arpm_bench.explain("c.yaml", "Tree", readings=["majority-class"])
    Path("c.yaml").write_text(Path("c.yaml").read_text() + found.yaml)
    assert command("check", "c.yaml", "--all-readings")[0] == 0


def test_a_dry_run_counts_and_runs_nothing(command):
    code, output = command("grid", "r2svm", "--dry-run")
    assert code == 0
    assert "R2SVM 640 180 115,200 0" in output
    assert "--dataset r2-all adds pendigits, satimage and segment" in output
    assert not Path("results").exists()
    assert 'Did you mean "r2svm"' in command("grid", "r2smv")[1]


def test_grid_shows_the_best_point_and_what_matters(command):
    code, output = command("grid", "r2elm", "--dataset", "iris")
    assert code == 0
    assert all(word in output for word in ("recurrent", "fit_c", "alpha", "depth"))
    folder = Path("results/grid-r2elm-iris")
    summary, grid = pd.read_csv(folder / "summary.csv", index_col="method"), pd.read_csv(folder / "grid.csv")
    assert grid.groupby("method").size().to_dict() == {"R2ELM": 640, "SVM": 14, "SVM+RBF": 294}
    assert summary["mean"]["R2ELM"] == pytest.approx(grid[grid["method"] == "R2ELM"]["mean"].max())
    assert (summary["corrected"] < summary["mean"]).all()


def test_the_starter_config_runs_as_it_is(command):
    assert command("init")[0] == 0
    assert command("check", "experiment.yaml")[0] == 0


def test_a_failing_grid_point_cannot_win(measure):
    knn = {"estimator": "sklearn.neighbors.KNeighborsClassifier", "grid": {"n_neighbors": [100, 500, 5]}}
    methods = {
        "nested": knn,
        "best": knn | {"select": "best"},
        "none": knn | {"grid": {"n_neighbors": [400, 500]}},
    }
    results = measure({"datasets": ["iris"], "cv": {"folds": 5}, "methods": methods})
    assert results.summary["point"].tolist() == ['{"n_neighbors": 5}'] * 2 + [""]
    assert results.grid["mean"].isna().tolist() == [False, True, False]
    assert "n_neighbors" in results.summary["reason"][2]


def test_help_imports_no_heavy_library():
    code = "import sys, arpm_bench.cli.main; print(*{'numpy', 'pydantic', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_version(cli):
    assert cli("--version").stdout == f"arpm-bench {arpm_bench.__version__}\n"


@pytest.mark.parametrize(("words", "offer"), [("run tabl", "table2"), ("run x --dataset cle", "cleveland")])
def test_shell_completion(cli, words, offer):
    asked = {"COMP_WORDS": f"arpm-bench {words}", "COMP_CWORD": str(len(words.split()))}
    assert cli(_ARPM_BENCH_COMPLETE="complete_bash", **asked).stdout.split() == [offer]


def test_a_script_needs_no_main_guard(tmp_path):
    config = {"datasets": ["iris"], "methods": {"NB": {"estimator": "sklearn.naive_bayes.GaussianNB"}}}
    (tmp_path / "s.py").write_text(f"import arpm_bench\nprint(arpm_bench.run({config}, jobs=1).folds.shape)")
    output = subprocess.check_output([sys.executable, "s.py"], cwd=tmp_path, text=True)
    assert (output, [path.name for path in tmp_path.iterdir()]) == ("(10, 6)\n", ["s.py"])
