"""Mixed studies, metrics of one's own, standard methods and rivals, as far as loading goes."""

from pathlib import Path
from typing import get_args

import pytest
from scipy import stats
from sklearn.metrics import make_scorer, max_error
from sklearn.model_selection import ParameterSampler

from arpm_bench import InputError
from arpm_bench.config.extends import find_config
from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import load_experiment
from arpm_bench.config.schema import StandardName
from arpm_bench.config.standard import STANDARD_FILE
from arpm_bench.config.yaml_file import read_document

NB = "{estimator: sklearn.naive_bayes.GaussianNB}"
MIXED = "task: mixed\ndatasets: [sonar, wine, yacht]\nmethods: {M: {standard: linear}}\n"
KINDS = {"sonar": "binary", "wine": "multiclass", "yacht": "regression"}
MAPE = "{object: sklearn.metrics.mean_absolute_percentage_error, name: mape, needs: values, better: lower}"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, **flags):
        Path("c.yaml").write_text(text, encoding="utf-8")
        return load_experiment("c.yaml", Flags(**flags))

    return run


def metrics_of(experiment):
    return [experiment.metric_for(name, kind).name for name, kind in KINDS.items()]


@pytest.mark.parametrize(
    ("text", "flags", "expected"),
    [
        (MIXED, {}, ["roc_auc", "log_loss", "rmse"]),
        (MIXED + "metric: accuracy", {}, ["accuracy", "accuracy", "rmse"]),
        (MIXED + "metric: {binary: f1, regression: mae}", {}, ["f1", "log_loss", "mae"]),
        (MIXED + f"metric: {MAPE}", {}, ["roc_auc", "log_loss", "mape"]),
        (MIXED.replace("yacht", "{name: yacht, metric: r2}"), {}, ["roc_auc", "log_loss", "r2"]),
        (MIXED.replace("yacht", "{name: yacht, metric: r2}"), {"metric": "mcc"}, ["mcc", "mcc", "r2"]),
        (
            MIXED.replace("yacht", "{name: yacht, metric: r2}"),
            {"metric": "mae"},
            ["roc_auc", "log_loss", "mae"],
        ),
        (MIXED + f"metric: {{regression: mape}}\nalso: [{MAPE}]", {}, ["roc_auc", "log_loss", "mape"]),
        (MIXED + f"also: [{MAPE}]", {"metric": "mape"}, ["roc_auc", "log_loss", "mape"]),
    ],
)
def test_the_nearest_key_gives_a_data_set_its_metric(load, text, flags, expected):
    assert metrics_of(load(text, **flags)) == expected


def test_a_further_metric_is_computed_where_it_fits(load):
    experiment = load(MIXED + f"also: [f1, log_loss, {MAPE}]")
    further = {name: [one.name for one in experiment.also_for(name, kind)] for name, kind in KINDS.items()}
    assert further == {"sonar": ["f1", "log_loss"], "wine": [], "yacht": ["mape"]}


def test_a_scorer_may_be_the_metric_argument():
    study = {"task": "regression", "datasets": ["yacht"], "methods": {"M": {"standard": "linear"}}}
    flags = Flags.of(metric=make_scorer(max_error, greater_is_better=False))
    metric = load_experiment(study, flags).metric_for("yacht", "regression")
    assert (metric.name, metric.better, metric.needs) == ("max_error", "lower", "values")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MIXED + "metric: {binary: rmse}", "c.yaml:4: rmse is a metric of regression"),
        (MIXED + "metric: {binry: f1}", 'c.yaml:4: unknown key "binry". Did you mean "binary"?'),
        (MIXED.replace("wine", "{name: wine, metric: mae}"), "c.yaml:2: mae is a metric of regression"),
        (MIXED + "also: [{object: sklearn.metrics.max_error, needs: values}]", "which figures are `better`"),
        (MIXED + f"also: [{MAPE}, {MAPE.replace('lower', 'higher')}]", 'two metrics are called "mape"'),
        (f"datasets: [{{name: yacht, task: regression}}]\nmethods: {{M: {NB}}}", "Set `task: mixed`"),
        (MIXED.replace("linear", "forrest"), 'standard cannot be "forrest". Did you mean "forest"?'),
        (MIXED.replace("linear", "svm, estimator: a.B"), "`standard` stands in place of `estimator`"),
        (MIXED.replace("linear", "svm, per_task: {regresion: {}}"), 'Did you mean "regression"?'),
        (MIXED.replace("linear", "svm, latex: '$k-NN'"), "must come in pairs"),
        (MIXED.replace("linear", "svm, latex: 'A & B'"), "after a backslash"),
        (MIXED + "curves: [N]", 'c.yaml:4: the config has no method "N"'),
        (MIXED + "deviations: [{method: M, verdict: lower, measured: 1, reason: x}]", "add its `dataset`"),
    ],
)
def test_a_mistake_in_a_study_is_named(load, text, message):
    with pytest.raises(InputError) as error:
        load(text)
    assert message in str(error.value)


def test_per_task_comes_before_per_dataset(load):
    experiment = load("""
        task: mixed
        datasets: [wine, yacht, concrete]
        methods:
          Tree:
            estimator: sklearn.tree.DecisionTreeClassifier
            params: {max_depth: 1, min_samples_leaf: 2}
            per_task: {regression: {estimator: sklearn.tree.DecisionTreeRegressor, params: {max_depth: 2}}}
            per_dataset: {yacht: {params: {max_depth: 3}}}
    """)
    kinds = {"wine": "multiclass", "concrete": "regression", "yacht": "regression"}
    assert [repr(experiment.methods_on(*one)["Tree"].build({})) for one in kinds.items()] == [
        "DecisionTreeClassifier(max_depth=1, min_samples_leaf=2)",
        "DecisionTreeRegressor(max_depth=2, min_samples_leaf=2)",
        "DecisionTreeRegressor(max_depth=3, min_samples_leaf=2)",
    ]


def test_a_method_is_refused_only_on_the_data_sets_that_it_does_not_suit(load):
    experiment = load(MIXED.replace("standard: linear", "estimator: sklearn.svm.LinearSVC"))
    assert list(experiment.methods_on("sonar", "binary")) == ["M"]
    with pytest.raises(InputError, match=r'c\.yaml:3: method "M" on wine: log_loss needs predict_proba'):
        experiment.methods_on("wine", "multiclass")
    with pytest.raises(InputError, match=r"on yacht: LinearSVC is not a regressor.*per_task"):
        experiment.methods_on("yacht", "regression")


def test_every_standard_name_has_its_entry():
    assert read_document(STANDARD_FILE).method_names == list(get_args(StandardName))


def test_a_configs_keys_are_laid_over_a_standard_method(load):
    Path("base.yaml").write_text(f"datasets: [wine]\nmethods: {{A: {{standard: forest, draws: 2}}, B: {NB}}}")
    methods = load("""
        extends: base.yaml
        methods:
          A: {grid: null}
          B: {standard: forest, params: {n_estimators: 7}, draws: 3}
          C: {standard: linear, params: {C: 5}}
    """).methods_on("wine")
    assert repr(methods["A"].build(*methods["A"].points)) == "RandomForestClassifier()"
    assert [methods["B"].build(point).n_estimators for point in methods["B"].points] == [7, 7, 7]
    assert [methods["C"].build(point).C for point in methods["C"].points] == [5]


def test_the_draws_follow_a_data_sets_own_seed(load):
    experiment = load("""
        datasets: [wine, {name: iris, cv: {seed: 3}}]
        methods: {M: {estimator: sklearn.svm.SVC, grid: {C: {uniform: [1, 2]}}, draws: 4}}
    """)
    for name, seed in {"wine": 0, "iris": 3}.items():
        expected = list(ParameterSampler({"C": stats.uniform(1, 1)}, 4, random_state=seed))
        assert experiment.methods_on(name)["M"].points == expected


def test_each_published_row_is_read_in_the_unit_of_its_metric(load):
    Path("p.csv").write_text("dataset,M\nsonar,0.85\nown,0.75\nwine,0.09\nyacht,0.95")
    Path("own.csv").write_text("x,class\n" + "1,a\n2,b\n" * 10)
    text = MIXED.replace("yacht", "yacht, own.csv") + "published: p.csv"
    means = {name: figure.mean for (name, _), figure in load(text).figures.items()}
    assert means == pytest.approx({"sonar": 85, "own": 75, "wine": 0.09, "yacht": 0.95})
    assert {name for name, _ in load(text, metric="mae").figures} == {"sonar", "own", "wine"}


def test_a_metric_of_ones_own_needs_a_tolerance(load):
    Path("p.csv").write_text("dataset,M\nyacht,0.95")
    text = MIXED + f"metric: {MAPE}\npublished: {{path: p.csv"
    with pytest.raises(InputError, match="mape has no default tolerance"):
        load(text + "}")
    assert load(text + ", tolerance: {yacht: 0.1}}").figures["yacht", "M"].mean == 0.95


def test_a_printed_column_may_be_the_control_and_stand_in_claims(load):
    Path("p.csv").write_text("dataset,NB,QDA,Theirs\nwine,97.1,98.0,99.2")
    text = f"""
        datasets: [wine]
        methods: {{NB: {NB}, QDA: {NB}}}
        control: Theirs
        claims: [{{says: It wins, compare: {{method: Theirs, is: better, than: [NB]}}}}]
        published: {{path: p.csv, rivals: true}}
    """
    assert (load(text).rivals, load(text).config.control) == (("Theirs",), "Theirs")
    assert load(text, methods=["NB"]).rivals == ("QDA", "Theirs")
    with pytest.raises(InputError, match=r'c\.yaml:4: the config has no method "Theirs"'):
        load(text.replace("rivals: true", "ignore: [Theirs]"))


def test_a_config_may_remove_the_control_that_it_inherits(load):
    assert load("extends: table2").config.control == "aRPM(LDA)"
    assert load("extends: table2\nmethods: {aRPM(LDA): null}").config.control is None


def test_a_config_tells_the_one_it_extends_from_another_of_that_name(load):
    Path("common").mkdir()
    Path("common/c.yaml").write_text("extends: weka-iris\nalso: [mcc]")
    experiment = load("extends: common/c.yaml\ndatasets: [wine]\nalso: []")
    inherited = experiment.inherited_from("c", "weka-iris")
    assert (inherited.datasets, inherited.metrics) == ({"iris"}, {"accuracy", "mcc"})
    assert not experiment.inherited_from("c", "common/c.yaml").datasets
    assert experiment.inherited_from("c", "../elsewhere/weka-iris.yaml") == inherited
    configs = [find_config("weka-iris"), Path("common/c.yaml").absolute(), Path("c.yaml").absolute()]
    assert list(experiment.files) == [*configs, experiment.config.published.path]
