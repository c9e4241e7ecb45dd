"""Passing the rows' weights and groups to `fit`: by keyword, or by scikit-learn's metadata routing."""

import warnings
from typing import Any

from sklearn import config_context, get_config
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from arpm_bench.engine.task.preparation import Fold
from arpm_bench.errors import InputError
from arpm_bench.models.sweeps import quicker

_PASS_ON_TO = {"BaseSearchCV": "estimator", "RFE": "estimator", "TransformedTargetRegressor": "regressor"}
"""Classes of scikit-learn's whose `fit` hands its keywords to one of their parameters."""
_COMMITTEES = {"_BaseVoting", "_BaseStacking"}
"""Those that hand `sample_weight` to each of their members."""
_TAKE_GROUPS = {"BaseSearchCV", "RFECV"}
"""Those that hand `groups` to their splitter without routing."""
_WEIGHTS_DROPPED = r"(?s).*does not (appear to accept|support) sample_weight"
"""How scikit-learn warns that it goes on without the weights."""


def fit_on(estimator: Any, fold: Fold, quick: bool) -> Any:
    """Fit an estimator on the training rows, with their weights and, if it asks for them, their groups."""
    routed = is_routed(estimator, fold)
    arguments: dict[str, Any] = {}
    if fold.weights is not None and (keyword := weight_keyword(estimator)):
        arguments[keyword] = fold.weights.copy()
    if fold.groups is not None:
        prefix, last = _last_step(estimator)
        if routed and asks_for(estimator, "groups"):
            arguments["groups"] = fold.groups
        elif not routed and _kinds_of(last) & _TAKE_GROUPS and may_use_groups(last.cv):
            arguments[f"{prefix}groups"] = fold.groups
    model = quicker(estimator) if quick else estimator
    with config_context(enable_metadata_routing=routed if arguments else None), warnings.catch_warnings():
        if fold.weights is not None:
            warnings.filterwarnings("error", _WEIGHTS_DROPPED)
        model.fit(fold.X, fold.y, **arguments)
    return model


def is_routed(estimator: Any, fold: Fold) -> bool:
    """Whether scikit-learn's routing carries the weights or groups, so that they may reach any step."""
    if fold.weights is not None:
        return routes_weights(estimator)
    return fold.groups is not None and asks_for(estimator, "groups")


def routes_weights(estimator: Any) -> bool:
    """Whether the user has turned routing on, and some part requests the weights or declines them.

    From scikit-learn 1.10 on, a part may request them without being told to.
    """
    if not get_config()["enable_metadata_routing"]:
        return False
    return any(map(_has_weight_request, parts_of(estimator))) or asks_for(estimator, "sample_weight")


def _has_weight_request(part: Any) -> bool:
    """Whether `set_fit_request` was told that the part takes the weights, or that it does not."""
    request = getattr(part, "_metadata_request", None)
    return request is not None and request.fit.requests.get("sample_weight") is not None


def asks_for(estimator: Any, name: str) -> bool:
    """Whether some part requests this for its fit. A splitter such as GroupKFold requests groups unasked."""
    # A pipeline does not report what the splitter of a transformer requests, so each part is asked.
    try:
        with config_context(enable_metadata_routing=True):
            return any(get_routing_for_object(part).consumes("fit", [name]) for part in parts_of(estimator))
    except Exception:  # Some estimators, such as AdaBoost, have no routing.
        return False


def may_use_groups(cv: Any) -> bool:
    """Whether a `cv` parameter is one of scikit-learn's splitters by group, or a splitter of the user's."""
    if not type(cv).__module__.startswith("sklearn."):
        return hasattr(cv, "split")
    return bool(get_routing_for_object(cv).consumes("split", ["groups"]))


def parts_of(estimator: Any) -> list[Any]:
    """List an estimator and those among its parameters, at any depth."""
    values = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    return [estimator, *(value for value in values if hasattr(value, "fit") and not isinstance(value, type))]


def weight_keyword(estimator: Any) -> str | None:
    """Name the keyword of `fit` that takes the weights, or refuse the estimator. None if it declines them."""
    if not routes_weights(estimator):
        return _plain_keyword(estimator)
    if asks_for(estimator, "sample_weight"):
        return "sample_weight"
    for part in parts_of(estimator):
        if has_fit_parameter(part, "sample_weight") and not _has_weight_request(part):
            raise InputError(f"{type(part).__name__} does not say, by set_fit_request, whether it wants them")
    return None


def _plain_keyword(estimator: Any) -> str:
    """Name the keyword that takes the weights to the part that predicts, without routing.

    SVC() -> "sample_weight";  make_pipeline(StandardScaler(), SVC()) -> "svc__sample_weight"
    """
    prefix, model = _last_step(estimator)
    name, kinds = type(model).__name__, _kinds_of(model)
    steps = estimator.steps if prefix else []
    for _, step in steps:
        if hasattr(step, "fit_resample"):
            raise InputError(f"{type(step).__name__} changes the rows, and cannot keep their weights")
    if kinds & _COMMITTEES:
        members = [member for _, member in model.estimators if member != "drop"]
        if all(_plain_keyword(member) == "sample_weight" for member in members):
            return f"{prefix}sample_weight"
    elif "CalibratedClassifierCV" in kinds:  # Else it would weigh the calibration alone.
        if model.estimator is None or _plain_keyword(model.estimator) == "sample_weight":
            return f"{prefix}sample_weight"
    elif has_fit_parameter(model, "sample_weight") or "FrozenEstimator" in kinds:
        return f"{prefix}sample_weight"
    elif (wrappers := kinds & _PASS_ON_TO.keys()) and "RFECV" not in kinds:
        inner = getattr(model, _PASS_ON_TO[wrappers.pop()])
        return prefix + ("sample_weight" if inner is None else _plain_keyword(inner))
    if len(parts_of(model)) > 1:
        raise InputError(
            f"{name} does not pass weights on, unless scikit-learn's metadata routing is on and its parts "
            "request them"
        )
    raise InputError(f"the fit of {name} takes no sample_weight")


def _kinds_of(estimator: Any) -> set[str]:
    """Name its class and those that it inherits from, some of which scikit-learn does not export."""
    return {kind.__name__ for kind in type(estimator).__mro__}


def _last_step(estimator: Any) -> tuple[str, Any]:
    """Find the end of a pipeline of pipelines, and the prefix of its keywords."""
    prefix = ""
    while isinstance(estimator, Pipeline):
        name, estimator = estimator.steps[-1]
        prefix += f"{name}__"
    return prefix, estimator
