import json
import sys
from pathlib import Path

import jsonschema
import pytest
from sklearn.model_selection import ParameterGrid

from arpm_bench import InputError
from arpm_bench.config.downloaded_tables import downloaded_tables
from arpm_bench.config.extends import bundled_names, find_config
from arpm_bench.config.flags import Flags
from arpm_bench.config.grids import Range, count_points, grid_points
from arpm_bench.config.json_schema import schema_text
from arpm_bench.config.loading import load_experiment
from arpm_bench.config.starter import write_starter
from arpm_bench.config.yaml_file import read_document
from arpm_bench.locations import CONFIGS
from arpm_bench.user_code.modules import gather

MKDIR = "{estimator: os.mkdir, params: {path: made}}"
GOOD = """\
datasets:
  - wine
cv: {folds: 5}
methods:
  kNN:
    estimator: sklearn.neighbors.KNeighborsClassifier
    params: {p: 1}
    grid:
      n_neighbors: [1, 3]
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, **flags):
        Path("c.yaml").write_text(text, encoding="utf-8")
        return load_experiment("c.yaml", Flags(**flags))

    return run


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cv:", "vc:", 'c.yaml:3: unknown key "vc"'),
        ("folds", "fold", 'c.yaml:3: unknown key "fold". Did you mean "folds"?'),
        ("params", "parms", 'c.yaml:7: method "kNN": unknown key "parms". Did you mean "params"?'),
        ("- wine", "- wien", 'c.yaml:2: unknown data set "wien". Did you mean "wine"?'),
        ("- wine", "- {name: wine, lable: W}", 'c.yaml:2: unknown key "lable". Did you mean "label"?'),
        ("- wine", "- wine4\n  - r2-small", 'c.yaml:3: there are two data sets called "wine4"'),
        ("  - wine\n", "", "c.yaml:1: datasets is empty"),
        ("\n  - wine", " wine", "c.yaml:1: datasets must be a list"),
        ("folds: 5", "folds: 1", 'c.yaml:3: folds cannot be "1". It must be greater than or equal to 2'),
        (
            "cv: {folds: 5}",
            "metric: acuracy",
            'c.yaml:3: there is no metric "acuracy". Did you mean "accuracy"?',
        ),
        ("cv: {folds: 5}", "control: knn", 'c.yaml:3: the config has no method "knn". Did you mean "kNN"?'),
        (
            "cv: {folds: 5}",
            "extends: tabel2",
            'c.yaml:3: extends: no config "tabel2". Did you mean "table2"?',
        ),
        ("cv: {folds: 5}", "extends: c.yaml", 'c.yaml:3: "c.yaml" extends this config in turn'),
        (
            "Classifier",
            "Clasifier",
            ':6: method "kNN": sklearn.neighbors has no "KNeighborsClasifier". Did you',
        ),
        (
            ".neighbors",
            ".neighbours",
            ':6: method "kNN": sklearn has no "neighbours". Did you mean "neighbors"',
        ),
        ("sklearn.", "sklern.", 'no module "sklern". Did you mean "sklearn"?'),
        ("sklearn.neighbors.", "", 'Did you mean "sklearn.neighbors.KNeighborsClassifier"?'),
        ("Classifier", "Regressor", "KNeighborsRegressor is not a classifier"),
        (
            "    estimator: sklearn.neighbors.KNeighborsClassifier\n",
            "",
            ':5: method "kNN": the key "estimator" is',
        ),
        (
            "n_neighbors",
            "n_neighbours",
            ':9: method "kNN": KNeighborsClassifier has no parameter "n_neighbours". Did',
        ),
        ("p: 1", "wieghts: distance", ':7: method "kNN": KNeighborsClassifier has no parameter "wieghts"'),
        (
            "p: 1",
            "weights: far",
            ":7: method \"kNN\": The 'weights' parameter of KNeighborsClassifier must be",
        ),
        ("[1, 3]", "[1, 0]", ":9: method \"kNN\": The 'n_neighbors' parameter"),
        ("[1, 3]", "[]", ':9: method "kNN": n_neighbors is empty'),
        ("[1, 3]", "3", ':9: method "kNN": n_neighbors must be a list'),
        ("[1, 3]", "{from: 5, to: 1}", ':9: method "kNN": the range from 5 to 1 is empty'),
        ("[1, 3]", "{from: 1, to: 5, stpe: 2}", 'unknown key "stpe". Did you mean "step"?'),
        (
            "cv: {folds: 5}",
            "deviations: [{dataset: iris, method: kNN, verdict: lower, reason: x}]",
            'no data set "iris"',
        ),
        (
            "cv: {folds: 5}",
            "claims: [{says: x, spearman: {x: d, y: KNN}}]",
            ':3: the config has no method or fact "KNN"',
        ),
        ("cv: {folds: 5}", "claims: [{says: x}]", ":3: a claim takes exactly one of"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_the_nearest_valid_name(load, old, new, message):
    with pytest.raises(InputError) as error:
        load(GOOD.replace(old, new))
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_an_empty_optional_key_is_unset_and_quoted_digits_are_a_number(load):
    experiment = load(GOOD.replace("{p: 1}", "").replace("5", '"5"') + "title:\nclaims:").config
    assert (experiment.methods["kNN"].params, experiment.cv.folds, experiment.title) == ({}, 5, "")


def test_all_mistakes_in_the_keys_come_at_once(load):
    with pytest.raises(InputError) as error:
        load(GOOD.replace("wine", "wien").replace("folds", "fold").replace("params", "parms") + "control: x")
    lines = str(error.value).splitlines()
    assert lines[0] == "the config has 3 mistakes:"
    assert [line.split(":")[1] for line in lines[1:]] == ["2", "3", "7"]


@pytest.mark.parametrize(
    "method",
    [
        MKDIR,
        "{estimator: logging.FileHandler, params: {filename: made}}",
        f"{{estimator: arpm_bench.R2Classifier, params: {{estimator: {MKDIR}}}}}",
        f"{{estimator: arpm_bench.R2Classifier, grid: {{estimator: [{MKDIR}]}}}}",
    ],
)
def test_what_is_no_estimator_is_refused_uncalled(load, method):
    with pytest.raises(InputError, match="is not a scikit-learn estimator"):
        load(f"datasets: [wine]\nmethods: {{M: {method}}}")
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = (", r"SyntaxError: .*mine.py, line 1"),
        ("\nimport not_installed", r"No module named 'not_installed' \(at mine.py:2\)"),
        ("import sys\nsys.exit(3)", r"SystemExit: 3 \(at mine.py:2\)"),
        ("class Mien: pass", 'Did you mean "Mien"'),
    ],
)
def test_a_broken_file_beside_the_config(load, source, message):
    Path("mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        load("datasets: [wine]\nmethods: {M: {estimator: mine.Mine}}")
    assert "mine" not in sys.modules


def test_extends_merges_mappings_replaces_lists_and_removes_nulls(load):
    study = load(
        "extends: table2\ndatasets: [wine]\ncv: {repeats: 2}\n"
        "methods:\n  SSV: null\n  SVM(G): {grid: {C: [1], gamma: null}}\n  no: {estimator: sklearn.svm.SVC}"
    )
    experiment = study.config
    assert (experiment.cv.folds, experiment.cv.repeats) == (10, 2)
    assert "SSV" not in experiment.methods
    assert list(experiment.methods)[-1] == "no"
    assert (experiment.methods["SVM(G)"].grid, experiment.methods["SVM(G)"].scale) == ({"C": [1]}, "standard")
    assert study.figures["wine", "NB"].mean == 98.3
    assert len(experiment.claims[0].datasets) == 8, "the paper's claims stay about the paper's sets"


def test_none_is_a_value_and_another_table_has_its_own_source(load):
    Path("p.csv").write_text("dataset,NB\nwine,91.5")
    Path("base.yaml").write_text(GOOD.replace("p: 1", "p: 1, n_jobs: 2"))
    study = load("extends: base.yaml\nmethods: {kNN: {params: {p: null, n_jobs: None}}}")
    assert study.config.methods["kNN"].params == {"n_jobs": None}
    for entry in ("p.csv", "{path: p.csv}"):
        assert load(f"extends: table2\npublished: {entry}").config.published.source is None


def test_only_what_a_class_leads_to_counts_as_its_imports(tmp_path):
    files = {"mine.py": "import helper, yaml", "helper.py": "import rich", "plot.py": "import matplotlib"}
    (tmp_path / "yaml").mkdir()
    for name, source in (files | {"yaml/setup.py": ""}).items():
        (tmp_path / name).write_text(source)
    code = gather(tmp_path, ["mine"])
    assert (set(code.files), code.imports - code.modules) == (set(files), {"yaml", "rich"})


def test_paths_are_relative_to_the_file_that_gives_them(load):
    Path("paper").mkdir()
    Path("paper/base.yaml").write_text(GOOD.replace("- wine", "- t.csv") + "published: p.csv")
    Path("paper/p.csv").write_text("dataset,kNN\nt,91.5")
    study = load("extends: paper/base.yaml\npublished: {tolerance: 2}")
    assert study.config.datasets[0].path == (Path("paper/t.csv"),)
    assert study.figures["t", "kNN"].mean == 91.5


def test_an_unknown_published_row_is_an_error_however_the_run_is_narrowed(load):
    Path("p.csv").write_text("dataset,kNN\nwine,91.5\nwhine,80")
    with pytest.raises(InputError, match='no data set "whine"'):
        load(GOOD + "published: p.csv", datasets=["wine"])


def test_a_users_file_is_never_judged_against_the_papers_set_of_that_name(load):
    assert load("extends: table2", datasets=["wine.csv"]).config.datasets[0].name == "wine.csv"
    assert "wine" in load("extends: table2\ndatasets: [wine.csv]").config.published.not_comparable


def test_flags_narrow_the_run_and_say_how_they_change_the_protocol():
    flags = Flags(["cleveland", "r2-large", "my.csv"], ["SSV", "NB"], "y", repeats=1, seed=0)
    study = load_experiment("table2", flags)
    sources = study.config.datasets
    assert [source.label or source.name for source in sources] == [
        "Heart",
        "pendigits",
        "satimage",
        "segment",
        "my",
    ]
    assert [source.target for source in sources] == [None] * 4 + ["y"]
    assert list(study.config.methods) == ["NB", "SSV"]
    assert study.protocol_changes == ("repeats 1, not 10",)


def test_published_accuracies_are_not_compared_with_another_metric(load):
    for study in (load("extends: table2", metric="mcc"), load("extends: table2\nmetric: mcc")):
        assert (study.figures, study.config.published, study.config.claims) == ({}, None, ())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (Flags(methods=["knn"]), 'Did you mean "kNN"'),
        (Flags(datasets=["wien"]), 'Did you mean "wine"'),
        (Flags(datasets=["parity21"]), "parity1 to parity20"),
        (Flags(metric="auc"), "roc_auc"),
        (Flags(repeats=0), "1 or more"),
        (Flags(seed=-1), "from 0 to"),
        (Flags(target="y"), "Give the file with --dataset"),
    ],
)
def test_bad_flags(flags, message):
    with pytest.raises(InputError, match=message):
        load_experiment("table2", flags)


def test_each_narrowing_has_its_own_folder():
    assert Flags().suffix() == ""
    assert Flags(["wine"], repeats=1).suffix() == "-wine-repeats1"
    alike = [Flags(methods=[name]).suffix() for name in ("R2*SVM", "R2_SVM", "R2/SVM", "../..", "x" * 300)]
    assert len(set(alike)) == 5
    assert all(Path(f"t{suffix}").name == f"t{suffix}" and len(suffix) < 80 for suffix in alike)


def test_a_mapping_may_hold_only_an_estimator_as_one():
    with pytest.raises(InputError, match=r"pathlib\.Path is not a scikit-learn estimator"):
        load_experiment({"datasets": ["wine"], "methods": {"M": {"estimator": Path}}})


def test_ranges_and_the_order_of_points():
    def values(**keys):
        return Range.model_validate({key.strip("_"): value for key, value in keys.items()}).values()

    assert repr(values(base=2, from_=-3, to=3, step=2)) == "[0.125, 0.5, 2.0, 8.0]"
    assert repr(values(base=2, from_=0, to=2)) == "[1, 2, 4]"
    assert values(from_=0.1, to=0.3, step=0.1) == [0.1, 0.2, 0.3]
    assert values(from_=0.1, to=2.0, count=8)[::7] == [0.1, 2.0]
    grid = {"b": [1, 2], "a": ["x", "y", "z"]}
    assert grid_points(grid) == list(ParameterGrid(grid))


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_config_loads_and_fits_the_schema(name):
    if name not in downloaded_tables():  # tests/test_papers.py loads those.
        assert load_experiment(name).config_name == name
    jsonschema.validate(read_document(find_config(name)).values, json.loads(schema_text()))


def test_the_r2_grids_have_the_papers_sizes():
    methods = load_experiment("r2").config.methods.values()
    assert [count_points(method.grid) for method in methods] == [640] * 5 + [294, 35, 14]


def test_the_shipped_schema_is_current_and_catches_mistakes(tmp_path):
    assert (CONFIGS / "arpm-bench.schema.json").read_text(encoding="utf-8") == schema_text(), (
        "run `make docs`"
    )
    schema = json.loads(write_starter(tmp_path / "e.yaml").read_text())
    values = read_document(tmp_path / "e.yaml").values
    jsonschema.validate(values, schema)
    for wrong in (
        {"cv": {"fold": 3}},
        {"metric": {"object": "a.b", "better": "less"}},
        {"methods": {"M": {"scale": "z"}}},
        {"datasets": [{"pth": 1}]},
    ):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(values | wrong, schema)
    with pytest.raises(InputError, match="exists already"):
        write_starter(tmp_path / "e.yaml")
