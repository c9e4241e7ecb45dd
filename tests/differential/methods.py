"""The estimators of the studies, each with a small random grid."""

from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec

from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.validation import has_fit_parameter


@dataclass(frozen=True)
class Kind:
    classifier: str
    regressor: str | None
    swept: dict
    """Axes, of which every grid has some values."""
    params: dict = field(default_factory=dict)
    choices: dict = field(default_factory=dict)
    """Each is either set to one of its values, or varied too."""
    gives: tuple = ("labels", "scores", "probabilities")
    native: bool = False
    """Whether it takes categories and gaps as they are."""

    @property
    def weighted(self):
        package, _, title = self.classifier.rpartition(".")
        return has_fit_parameter(getattr(import_module(package), title), "sample_weight")

    @property
    def installed(self):
        return find_spec(self.classifier.partition(".")[0]) is not None


def _both(stem, *arguments, **options):
    return Kind(f"{stem}Classifier", f"{stem}Regressor", *arguments, **options)


SEEDED, SIZES, COSTS = {"random_state": 0}, {"n_estimators": [1, 2, 3, 5]}, {"C": [0.03, 0.3, 3.0, 30.0]}
WEIGHTS, MARGINS = {"class_weight": [None, "balanced"]}, ("labels", "scores")
KINDS = {
    "kNN": _both(
        "sklearn.neighbors.KNeighbors",
        {"n_neighbors": [1, 2, 3, 4, 7, 12]},
        choices={"weights": ["uniform", "distance"], "p": [2, 1]},
    ),
    "SVC": Kind("sklearn.svm.SVC", None, COSTS | {"gamma": [0.02, "scale", 1.0]}, {}, WEIGHTS, MARGINS),
    "linear SVC": Kind("sklearn.svm.SVC", None, COSTS, {"kernel": "linear"}, WEIGHTS, MARGINS),
    "forest": _both("sklearn.ensemble.RandomForest", SIZES, SEEDED, {"max_depth": [None, 2]}),
    "extra trees": _both("sklearn.ensemble.ExtraTrees", SIZES, SEEDED, {"bootstrap": [False, True]}),
    "boosting": _both("sklearn.ensemble.GradientBoosting", SIZES, SEEDED, {"subsample": [1.0, 0.6]}),
    "histogram boosting": _both(
        "sklearn.ensemble.HistGradientBoosting",
        {"max_iter": [1, 2, 4]},
        SEEDED | {"min_samples_leaf": 4, "max_leaf_nodes": 4, "learning_rate": 0.5},
        native=True,
    ),
    "AdaBoost": _both("sklearn.ensemble.AdaBoost", SIZES, SEEDED, {"learning_rate": [1.0, 0.3]}),
    "LightGBM": _both(
        "lightgbm.LGBM",
        SIZES,
        SEEDED | {"verbose": -1, "n_jobs": 1, "min_child_samples": 4, "learning_rate": 0.5},
        {"boosting_type": ["gbdt", "dart"], "colsample_bytree": [1.0, 0.5]},
        native=True,
    ),
    "XGBoost": _both("xgboost.XGB", SIZES, SEEDED | {"n_jobs": 1}, {"subsample": [1.0, 0.6]}),
    "CatBoost": _both(
        "catboost.CatBoost",
        {"iterations": [2, 4]},
        SEEDED | {"verbose": False, "thread_count": 1, "allow_writing_files": False, "depth": 2},
    ),
    "tree": _both("sklearn.tree.DecisionTree", {"max_depth": [1, 2, 4]}, SEEDED),
    "LinearSVM": Kind("arpm_bench.LinearSVM", None, COSTS, {}, WEIGHTS, MARGINS),
    "ELM": Kind(
        "arpm_bench.ELMClassifier", None, {"n_hidden": [4, 12], "C": [1.0, 1e3]}, SEEDED, {}, MARGINS
    ),
    "R2": Kind(
        "arpm_bench.R2Classifier",
        None,
        {"depth": [1, 2, 3], "alpha": [0.3, 1.5]},
        SEEDED,
        {"recurrent": [True, False]},
        MARGINS,
    ),
    "SSV": Kind("arpm_bench.SSVTreeClassifier", None, {"leaf_cost": [0, 1, 3]}, gives=("labels",)),
}


@dataclass(frozen=True, eq=False)
class Method:
    kind: str
    form: str
    """prepared, raw, pipeline or sampled."""
    estimator: BaseEstimator
    grids: list
    scale: str = "none"


def pick(random, options):
    return options[random.integers(len(options))]


def draw_method(random, name, table, regression, weighted=False):
    kind = KINDS[name]
    package, _, title = (kind.regressor if regression else kind.classifier).rpartition(".")
    params, grid = dict(kind.params), {}
    for place, (axis, values) in enumerate(kind.swept.items()):
        size = min(len(values), 2 if place else random.integers(2, 4))
        grid[axis] = [values[at] for at in random.permutation(len(values))[:size]]
    varied = pick(random, [None, None, *kind.choices])
    params |= {axis: pick(random, values) for axis, values in kind.choices.items()}
    grids = [grid]
    if varied:
        first, second = kind.choices[varied]
        apart = [
            grid | {varied: [first]},
            {axis: values[:2] for axis, values in grid.items()} | {varied: [second]},
        ]
        grids = pick(random, [[grid | {varied: [first, second]}], apart])
    estimator = getattr(import_module(package), title)(**params)
    forms = ["prepared", "prepared", "pipeline"]
    if kind.native or table.clean:
        forms.append("raw")
    if not (regression or weighted) and find_spec("imblearn"):
        forms.append("sampled")
    # Leave-one-out on a small table would fit a pipeline hundreds of times.
    form = pick(random, forms) if len(table.y) > 20 else "prepared"
    if form == "prepared":
        return Method(name, form, estimator, grids, pick(random, ["none", "standard", "minmax"]))
    if form == "raw":
        return Method(name, form, estimator, grids)
    return _in_pipeline(random, Method(name, form, estimator, grids), table, regression)


def encoder(table):
    """What the manual says that prepared input is, before scaling."""
    return make_column_transformer(
        (SimpleImputer(strategy="median", keep_empty_features=True), table.numbers),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), table.texts),
    )


def _in_pipeline(random, method, table, regression):
    steps = [("scale", StandardScaler()), ("model", method.estimator)]
    if not table.clean:
        steps.insert(0, ("encode", encoder(table)))
    grids = [{f"model__{axis}": values for axis, values in grid.items()} for grid in method.grids]
    if method.form == "sampled":
        from imblearn.over_sampling import RandomOverSampler
        from imblearn.pipeline import Pipeline as SampledPipeline

        steps.insert(-1, ("sample", RandomOverSampler(random_state=0)))
        return Method(method.kind, method.form, SampledPipeline(steps), grids)
    if random.random() < 0.5:
        step, axis = (PCA(2), "n_components") if regression else (SelectKBest(k=2), "k")
        steps.insert(-1, ("reduce", step))
        grids[0][f"reduce__{axis}"] = [2, 3]
    return Method(method.kind, method.form, Pipeline(steps), grids)
