"""What to say of an unknown metric's name. One letter can make another metric, as with mae and mape."""

import json
from collections.abc import Mapping

from arpm_bench.errors import choose_from, suggest
from arpm_bench.metrics import METRICS, Metric

_LONGEST_ABBREVIATION = 5
_SCORERS = {
    "mape": "neg_mean_absolute_percentage_error",
    "medae": "neg_median_absolute_error",
    "msle": "neg_mean_squared_log_error",
    "rmsle": "neg_root_mean_squared_log_error",
}
"""Usual abbreviations, with scikit-learn's name."""
_OURS = {
    "auc": "roc_auc",
    "matthews_corrcoef": "mcc",
    "neg_brier_score": "brier",
    "neg_log_loss": "log_loss",
    "neg_mean_absolute_error": "mae",
    "neg_mean_squared_error": "mse",
    "neg_root_mean_squared_error": "rmse",
}
"""Other names of built-in metrics."""
_OWN_ADVICE = "For another, write {object: module.function, better: lower}."


def metric_hint(name: str, known: Mapping[str, Metric]) -> str:
    """Say in a sentence or two what to write in place of this name."""
    from sklearn.metrics import get_scorer_names

    folded = name.casefold()
    if ours := _OURS.get(folded) or _OURS.get(f"neg_{folded}"):
        return f'Did you mean "{METRICS[ours].name}"?'
    for scorer in (_SCORERS.get(folded, folded), f"neg_{folded}"):
        if folded not in known and scorer in get_scorer_names():
            return f"It is not built in. For scikit-learn's, write {_entry(name, scorer)}."
    is_abbreviation = len(name) <= _LONGEST_ABBREVIATION
    slips = [other for other in known if not is_abbreviation or sorted(other.casefold()) == sorted(folded)]
    hint = suggest(name, slips)
    return hint if hint.endswith("?") else f"{choose_from(known)} {_OWN_ADVICE}"


def _entry(name: str, scorer_name: str) -> str:
    """Write the entry for the function behind one of scikit-learn's scorers."""
    from sklearn.metrics import get_scorer

    scorer = get_scorer(scorer_name)
    keys = {"object": f"sklearn.metrics.{scorer._score_func.__name__}", "name": name.removeprefix("neg_")}
    if scorer._kwargs:
        keys["params"] = json.dumps(scorer._kwargs)
    if scorer._response_method != "predict":
        keys["needs"] = "probabilities" if scorer._response_method == "predict_proba" else "scores"
    keys["better"] = "higher" if scorer._sign > 0 else "lower"
    return "{" + ", ".join(f"{key}: {value}" for key, value in keys.items()) + "}"
