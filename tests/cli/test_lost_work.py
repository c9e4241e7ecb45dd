"""No command replaces a file that it reads, or one of another kind than it writes."""

from pathlib import Path

import pytest

CONFIG = "datasets: [iris]\ncv: {folds: 3}\nmethods:\n  NB: {estimator: sklearn.naive_bayes.GaussianNB}\n"
TABLE = r"""\begin{tabular}{lrrr}
Data set & A & B & C \\
iris & 90 & 91 & 92 \\
wine & 80 & 82 & 81 \\
\end{tabular}
"""


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "words",
    [
        "check study.yaml --junit study.yaml",
        "check study.yaml --junit pom.xml",
        "check study.yaml --junit pom.xml --no-such-flag",
        "stats table.tex --out .",
        "stats scores.tex --out .",
        "explain weka-iris --method Tree --figure notes.svg",
        "figure moons --runs 1 --out notes.svg",
        "figure moons --runs 1 --out paper.pdf",
        "init new.yaml",
    ],
)
def test_a_users_file_is_not_replaced(call, words):
    write("study.yaml", CONFIG)
    write("table.tex", TABLE)
    write("scores.tex", TABLE)
    write("paper.pdf", "%PDF-1.5\n")
    write("pom.xml", "<project/>")
    write("notes.svg", "Not a picture")
    write("arpm-bench.schema.json", "My notes")
    before = contents()
    assert call(*words.split()).returncode == 2
    assert contents() == before


def test_a_results_folder_that_holds_an_input_is_not_replaced(call):
    assert call("run", write("study.yaml", CONFIG), "--jobs", "1", "--out", "old").returncode == 0
    write("study.yaml", CONFIG + "published: {path: old/summary.csv, column: mean}\n")
    before = contents()
    refused = call("run", "study.yaml", "--jobs", "1", "--out", "old")
    assert (refused.returncode, "the command reads this" in refused.stderr) == (2, True)
    assert contents() == before


def test_replacing_the_results_of_another_config_is_said(call):
    first, second = write("a/study.yaml", CONFIG), write("b/study.yaml", CONFIG)
    for _ in range(2):
        assert "Replaced" not in call("run", first, "--jobs", "1").stderr
    said = call("run", second, "--jobs", "1").stderr
    assert "warning: Replaced the results of a/study.yaml in results/study: NB on iris." in said
