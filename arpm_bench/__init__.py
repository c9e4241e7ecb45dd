"""Turn a paper's results table into a test.

`run` runs an experiment and returns its tables, `check` judges one, `explain` looks for the cause of a
column that deviates, `audit` sets a method against fair rivals, and `read_results` opens a results folder.
The other names are scikit-learn estimators. All are imported on first use, so that the command line starts
quickly.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "run": "api",
    "check": "api",
    "explain": "api",
    "audit": "api",
    "rank": "api",
    "read_results": "api",
    "InputError": "errors",
    "ARPMClassifier": "models.arpm.machine",
    "ARPMPlusClassifier": "models.arpm.plus",
    "ELMClassifier": "models.elm",
    "KernelNB": "models.naive_bayes",
    "LinearSVM": "models.linear_svm",
    "R2Classifier": "models.r2",
    "SSVTreeClassifier": "models.ssv",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
