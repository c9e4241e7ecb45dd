"""A live object's digest follows all that it uses, and nothing else."""

import threading

import pytest

from arpm_bench import InputError, api
from arpm_bench.user_code.live import LiveObject

CELL = """
import functools
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
SHIFT, UNUSED, WORDS, TABLE = 0, 0, {"a", "b", "c"}, np.zeros(3)

@functools.cache
def helper(n, step=1):
    return helper(n - step) if n else SHIFT

def scaled(factor):
    return lambda value: factor * value

class Base(ClassifierMixin, BaseEstimator):
    LIMIT = 5
    twice = staticmethod(scaled(2))

    @property
    def size(self):
        return len(WORDS)

class Mine(Base):
    def __init__(self, depth=1):
        self.depth = depth

    def fit(self, X, y):
        super().get_params()
        self.first_ = np.unique(y)[helper(2)]
        return self

    def predict(self, X):
        return [self.first_ for _ in X if not TABLE.any()]

model = Mine()
"""


def model(old="", new="", file="<cell>"):
    assert old in CELL
    namespace = {"__name__": "__main__"}
    exec(compile(CELL.replace(old, new) if old else CELL, file, "exec"), namespace)
    return namespace["model"]


def fingerprint(*edit, **more):
    return LiveObject(model(*edit, **more)).fingerprint


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("TABLE = 0, 0", "TABLE = 1, 0"),
        ("step=1", "step=2"),
        ("n - step", "n + step"),
        ("scaled(2)", "scaled(3)"),
        ("LIMIT = 5", "LIMIT = 5.0"),
        ('"c"}', '"d"}'),
        ("np.zeros(3)", "np.ones(3)"),
        ("len(WORDS)", "-len(WORDS)"),
        ("np.unique", "np.sort"),
        ("Mine()", "Mine(2)"),
    ],
)
def test_an_edit_to_anything_that_the_class_uses_changes_the_digest(old, new):
    assert fingerprint(old, new).digest != fingerprint().digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("TABLE = 0, 0", "TABLE = 0, 1"),
        ("class Mine", "# A remark.\n\nclass Mine"),
        ("Mine()", "Mine().fit([0], [0])"),
    ],
)
def test_other_edits_do_not(old, new):
    assert fingerprint(old, new, file="<another cell>") == fingerprint()
    assert fingerprint().doubt == ""


@pytest.mark.parametrize(
    "hidden", ['globals()["SHIFT"]', 'os.environ["SHIFT"]', 'polars.read_csv("shift.csv")']
)
def test_a_class_whose_inputs_cannot_be_known_is_not_cached(hidden):
    assert "cannot be known" in fingerprint("else SHIFT", f"else {hidden}").doubt


def test_a_run_says_that_it_does_not_cache(measure, caplog):
    unknowable = model("helper(2)", 'eval("0")')
    unknowable.__class__.predict = lambda self, X: [self.first_] * len(X)
    config = {"datasets": ["iris"], "cv": {"folds": 2}, "methods": {"M": unknowable}}
    assert measure(config).summary["status"][0] == "ok"
    assert "M is not cached, because Mine.fit uses eval" in caplog.text
    assert list(api.dry_run(config)[1].values()) == [0]


def test_an_object_that_cannot_travel_is_refused_before_any_fit():
    locked = model()
    locked.__class__.lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent to a worker"):
        api.dry_run({"datasets": ["iris"], "methods": {"M": locked}})
