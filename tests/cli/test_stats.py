import json

import pandas as pd
import pytest

from arpm_bench.results.folder import write_folder
from tests import made_up

ERRORS = "dataset,A,B,C\na,1,2,3\nb,1,3,2\nc,2,1,3\nd,1,2,3\ne,1,,2\n"


def test_json_for_a_table_of_errors(call, tmp_path):
    (tmp_path / "t.csv").write_text(ERRORS)
    done = call("stats", "t.csv", "--json", "--lower-is-better", "--control", "A")
    found = json.loads(done.stdout)
    assert (found["n"], found["mean_ranks"]) == (4, {"A": 1.25, "B": 2, "C": 2.75})
    # 12 N / (k (k + 1)) * sum (R - 2)^2, then 3 chi2 / (8 - chi2), and q = 2.343 from Demšar's Table 5.
    statistics = [found[key] for key in ("friedman_chi2", "iman_davenport_f", "nemenyi_cd")]
    assert statistics == pytest.approx([4.5, 13.5 / 3.5, 2.343 * 0.5**0.5], abs=1e-3)
    assert found["pairs"][1]["p"] == pytest.approx(1 / 16)


def ranks(done):
    return json.loads(done.stdout)["mean_ranks"]


@pytest.mark.parametrize(
    "header",
    [
        "| | CA ↓ | AD ↑ | YE ↓ | HI ↑ |\n|-|-|-|-|-|",
        "| | ca | ad | ye | hi |\n|-|-|-|-|-|\n| metric | rmse | acc | rmse | acc |",
    ],
)
def test_each_data_set_has_its_own_direction(call, tmp_path, header):
    (tmp_path / "t.md").write_text(
        f"{header}\n"
        "| Net | 0.50 | 0.85 | 8.9 | 0.72 |\n"
        "| Trees | 0.43 | 0.87 | 8.8 | 0.73 |\n"
        "| Linear | 0.72 | 0.82 | 9.5 | 0.64 |\n",
        encoding="utf-8",
    )
    assert ranks(call("stats", "t.md", "--json")) == {"Trees": 1, "Net": 2, "Linear": 3}


def test_out_writes_the_leaderboard(call, tmp_path):
    (tmp_path / "t.csv").write_text("dataset,A,B\na,1.5,3.0\nb,2.0,8.0\n")
    call("stats", "t.csv", "--lower-is-better", "--out", "out")
    board = pd.read_csv(tmp_path / "out" / "leaderboard.csv")
    assert board[["method", "improvability"]].to_numpy().tolist() == [["A", 0], ["B", 0.625]]


def test_out_never_replaces_the_table_that_is_read(call, tmp_path):
    (tmp_path / "leaderboard.csv").write_text(ERRORS)
    done = call("stats", "leaderboard.csv", "--out", ".")
    assert (done.returncode, (tmp_path / "leaderboard.csv").read_text()) == (2, ERRORS)
    assert not (tmp_path / "table.tex").exists()


@pytest.fixture
def folders(tmp_path):
    runs = {
        "accuracy": made_up.results({"a": [90, 80], "b": ["failed", 70]}),
        "losses": made_up.losses({"c": [1, 2], "d": [3, 4]}),
        "third": made_up.results({"a": [85], "b": [60]}, methods="C", published={"a": [85], "b": [60]}),
        "again": made_up.results({"a": [91, 80]}),
        "auc": made_up.results({"a": [90, 80]}, methods="CD", metric="roc_auc"),
    }
    for name, results in runs.items():
        write_folder(results, tmp_path / name, {})


def test_folders_are_ranked_together_and_a_failed_cell_is_last(call, folders):
    assert ranks(call("stats", "accuracy", "losses", "accuracy/", "--json")) == {"A": 1.25, "B": 1.75}
    assert ranks(call("stats", "accuracy", "third", "--json")) == {"A": 2, "B": 2, "C": 2}
    assert ranks(call("stats", "accuracy", "losses", "--ignore", "b", "--json")) == {"A": 1, "B": 2}


def test_the_published_column_has_the_rivals_that_were_not_run(call, tmp_path):
    scores = {"a": [90, 80], "b": [90, 80]}
    results = made_up.results(scores, published={"a": [70, 80], "b": [70, 80]}, rivals={"New": [95, 75]})
    write_folder(results, tmp_path / "run", {})
    assert ranks(call("stats", "run", "--column", "published", "--json")) == {"A": 3, "B": 1.5, "New": 1.5}


def test_a_failed_cell_is_last_in_the_corrected_column_too(call, tmp_path):
    entries = {key: {"grid": {"C": [1, 2]}, "select": "best"} for key in "AB"}
    scores = {"a": [90, 80, 99], "b": ["failed", 70, "failed"]}
    write_folder(made_up.results(scores, "ABC", entries=entries), tmp_path / "run", {})
    assert ranks(call("stats", "run", "--column", "corrected", "--json")) == {"A": 1.5, "B": 1.5}


@pytest.mark.parametrize(
    ("other", "problem"),
    [
        ("again", '"A", with other scores on a'),
        ("auc", "roc_auc, not accuracy"),
        (".", "not a results folder"),
    ],
)
def test_folders_that_contradict_each_other_are_refused(call, folders, other, problem):
    done = call("stats", "accuracy", other)
    assert done.returncode == 2
    assert problem in " ".join(done.stderr.split())


def test_methods_whose_gaps_leave_no_full_row_are_named(call, tmp_path):
    (tmp_path / "t.csv").write_text("dataset,A,B,C,D\na,1.5,2.5,3.5,\nb,1.5,3.5,,2.5\n")
    assert "--ignore: C, D." in " ".join(call("stats", "t.csv").stderr.split())


def test_a_column_that_equals_the_largest_class_of_known_data_is_noted(call, tmp_path):
    (tmp_path / "t.csv").write_text("dataset,SVM,Mine\nIris,33.3,96.0\nWine,39.9,97.2\nother,70.5,80.1\n")
    note = " ".join(call("stats", "t.csv").stderr.split())
    assert "of SVM is just what always answering the largest class gets on 2 of 2 data sets" in note
