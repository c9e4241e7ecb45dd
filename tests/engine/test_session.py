"""What a notebook has set reaches the workers, and the cache knows of it."""

import importlib
import threading

import pytest
import sklearn
from sklearn.datasets import load_wine
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from arpm_bench import InputError
from tests.engine.test_witness import cached, constant, figures, from_notebook, project, study, write

__all__ = ["project"]

SETTINGS = """
import functools, threading
K, OPTIONS, LOCK = 1, {"k": 1}, threading.Lock()
class Defaults:
    k = 1
def one(): return 1
def two(): return 2
chosen = one
def tagged(): return getattr(tagged, "k", 1)
@functools.cache
def remembered(): return K
"""
USES = {
    "variable": ("import settings", "settings.K"),
    "computed_name": ("import settings", "getattr(settings, 'k'.upper())"),
    "late_import": ("def get():\n    import settings\n    return settings.K", "get()"),
    "item": ("from settings import OPTIONS", "OPTIONS['k']"),
    "class_attribute": ("from settings import Defaults", "Defaults().k"),
    "function": ("import settings", "settings.chosen()"),
    "function_attribute": ("from settings import tagged", "tagged()"),
    "new": ("import settings", "getattr(settings, 'EXTRA', 1)"),
    "remembered": ("from settings import remembered", "remembered()"),
    "in_a_plain_folder": ("import folder.more", "folder.more.K"),
}


def test_a_variable_that_is_set_in_the_users_module_gives_the_sessions_figure(project, measure, caplog):
    write({"src/settings.py": SETTINGS, "src/folder/more.py": "K = 1"})
    write({f"src/m_{name}.py": constant(value, head) for name, (head, value) in USES.items()})
    write({"src/early.py": constant("K", "from settings import K")})
    methods = {name: importlib.import_module(f"m_{name}").Constant() for name in USES}
    methods["notebook"] = from_notebook("settings.K", "import settings")
    unmoved = {
        "copied": importlib.import_module("early").Constant(),
        "path": {"estimator": "m_variable.Constant"},
    }
    config = study(methods | unmoved)
    settings, more = map(importlib.import_module, ("settings", "folder.more"))

    for value, function in ((2, settings.two), (3, lambda: 3)):
        settings.K = settings.OPTIONS["k"] = settings.Defaults.k = settings.EXTRA = more.K = value
        settings.chosen, settings.tagged.k = function, value
        assert figures(measure(config)) == dict.fromkeys(methods, value) | dict.fromkeys(unmoved, 1)
    assert set(cached(config).values()) == {2}

    settings.LOCK = threading.RLock()
    assert set(cached(config).values()) == {2}
    assert "settings.LOCK cannot be sent" in caplog.text
    settings.OPTIONS["lock"] = threading.Lock()
    with pytest.raises(InputError, match=r"OPTIONS has another value here than \w+.py gives it"):
        measure(config)


def test_a_module_keeps_nothing_from_an_earlier_run(project, measure):
    write({"src/memo.py": constant("MEMO.setdefault('k', self.k)", "MEMO = {}")})
    for k in (1, 2):
        model = type("Mine", (importlib.import_module("memo").Constant,), {"k": k, "__module__": "__main__"})
        assert figures(measure(study({"M": model()}))) == {"M": k}


def test_scikit_learns_settings_reach_the_worker_and_the_cache_key(measure):
    X, y = load_wine(return_X_y=True, as_frame=True)
    pick = FunctionTransformer(lambda table: table[["alcohol"]] if hasattr(table, "columns") else table)
    model, cv = make_pipeline(StandardScaler(), pick, GaussianNB()), KFold(3, shuffle=True, random_state=0)
    config = {"datasets": [{"name": "wine", "X": X, "y": y}], "cv": {"splitter": cv}, "methods": {"M": model}}
    expected = []
    for output in ("default", "pandas"):
        with sklearn.config_context(transform_output=output):
            expected.append(100 * cross_val_score(model, X, y, cv=cv).mean())
            assert figures(measure(config))["M"] == pytest.approx(expected[-1])
    assert expected[0] > expected[1] + 10
    with sklearn.config_context(display="text"):
        assert cached(config) == {"M": 3}


def test_a_notebooks_class_arrives_as_it_is_now(measure):
    model = from_notebook("getattr(self, 'shift', 1)")
    type(model).shift = 2
    assert figures(measure(study({"M": model}))) == {"M": 2}
    del type(model).shift
    assert figures(measure(study({"M": model}))) == {"M": 1}
