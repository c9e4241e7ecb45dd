"""The commands that start from a paper's table."""

import json
from pydoc import locate

import pytest
import yaml
from typer.testing import CliRunner

from arpm_bench.cli.main import app
from arpm_bench.config.loading import load_experiment
from arpm_bench.config.stand_ins import stand_in
from arpm_bench.errors import InputError
from arpm_bench.results.encoding import encode
from tests import made_up

PAPER = r"""\begin{table}\caption{Test error (\%)}\begin{tabular}{lrrr}
Method & Glass & Pima & Mine: 2 \\
no & $22.0 \pm 1.5$ & 0.8 & 3 \\
k-NN (k=3) & 20.6 & 24.2 & -- \\
\end{tabular}\end{table}"""


@pytest.fixture
def invoke(tmp_path, monkeypatch, quiet_again):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "paper.tex").write_text(PAPER)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_table_prints_only_csv_and_says_how_on_standard_error(invoke):
    done = invoke("table", "paper.tex")
    assert done.stdout == "dataset,no,k-NN (k=3)\nGlass,22.0,20.6\nPima,0.8,24.2\nMine: 2,3,\n"
    assert "2 methods (no, k-NN (k=3)) in the rows" in done.stderr
    assert invoke("table", "paper.tex", "--methods-in-columns").stdout.startswith("dataset,Glass,Pima")


def test_a_config_from_a_table_loads_with_stand_ins_and_rivals(invoke, tmp_path):
    invoke("init", "--from", "paper.tex")
    path = tmp_path / "experiment.yaml"
    text = path.read_text(encoding="utf-8")
    assert [entry["name"] for entry in yaml.safe_load(text)["datasets"]] == ["glass_plain", "diabetes"]
    assert "768 rows, 8 features, 2 classes" in text
    assert "a stand-in" in text
    experiment = load_experiment(path)
    assert (experiment.config.metric, experiment.rivals) == ("error", ("no",))
    assert experiment.config.methods["k-NN (k=3)"].params == {"n_neighbors": 3}
    figures = {key: (figure.mean, figure.sd) for key, figure in experiment.figures.items()}
    assert (figures["glass_plain", "no"], figures["diabetes", "no"]) == ((22, 1.5), (0.8, None))
    with pytest.raises(InputError, match="exists already"):
        invoke("init", "--from", "paper.tex")

    kept = [line for line in text.splitlines() if "glass_plain" not in line]
    path.write_text("\n".join(kept), encoding="utf-8")
    assert {dataset for dataset, _ in load_experiment(path).figures} == {"diabetes"}


def test_a_table_of_several_metrics_gives_a_mixed_study(invoke, tmp_path):
    (tmp_path / "t.csv").write_text("dataset,metric,RF,Ours\niris,acc,0.951,0.97\nyacht,RMSE,1.1,0.9\n")
    invoke("init", "--from", "t.csv")
    experiment = load_experiment(tmp_path / "experiment.yaml")
    assert [figure.mean for figure in experiment.figures.values()] == [95.1, 97, 1.1, 0.9]
    assert experiment.methods_on("yacht", "regression")["RF"].estimator.endswith("RandomForestRegressor")


@pytest.mark.parametrize(
    ("name", "estimator"),
    [
        ("C4.5", "DecisionTreeClassifier"),
        ("CART", "DecisionTreeClassifier"),
        ("k-NN", "KNeighborsClassifier"),
        ("Random Forest", "RandomForestClassifier"),
        ("SVM (linear)", "SVC"),
        ("Bagging", "BaggingClassifier"),
        ("Deep SVM", None),
        ("NN", None),
    ],
)
def test_only_a_usual_name_gets_a_stand_in(name, estimator):
    keys = stand_in(name, "classification")
    assert (keys and type(locate(keys["estimator"])(**keys.get("params", {}))).__name__) == estimator


def test_a_misclassification_rate_is_an_error_rate(invoke, tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER.replace("Test error", "Mean misclassification rates"))
    invoke("init", "--from", "paper.tex")
    assert yaml.safe_load((tmp_path / "experiment.yaml").read_text(encoding="utf-8"))["metric"] == "error"


def test_stats_writes_the_diagram_and_the_table(invoke, tmp_path):
    (tmp_path / "t.csv").write_text("dataset,A,B,C\na,1.5,2.5,3.5\nb,1.5,3.5,2.5\nc,2.5,1.5,3.5\n")
    invoke("stats", "t.csv", "--out", "ranks")
    assert (tmp_path / "ranks" / "ranks.pdf").read_bytes().startswith(b"%PDF")
    assert "3.5" in (tmp_path / "ranks" / "table.tex").read_text()


def test_stats_on_a_results_folder_keeps_its_methods_and_its_direction(invoke, tmp_path):
    results = made_up.losses({"a": [1, 2], "b": [3, 4], "Total": [5, 6]}, methods=("Mean", "N"))
    (tmp_path / "run").mkdir()
    for name, content in encode(results).items():
        (tmp_path / "run" / name).write_bytes(content)
    found = json.loads(invoke("stats", "run", "--json").stdout)
    assert (found["n"], found["mean_ranks"]) == (3, {"Mean": 1, "N": 2})


def test_a_name_that_the_locale_lacks_is_printed(cli, tmp_path):
    text = "dataset,Forêt,SVM\nŁódź,91.5,90.1\nwine,97.1,95.2\n"
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    assert cli("table", "t.csv", PYTHONIOENCODING="ascii").stdout == text
