import re

import numpy as np
import pandas as pd
import pytest

from arpm_bench import ARPMClassifier
from tests.models.problems import blobs

RULE = re.compile(r"class (\w+) \((\d+) of (\d+) rows\) if (.+)")


def holds(condition, frame):
    """Evaluate a printed condition."""
    if not condition.startswith("near"):
        return frame.eval(condition, engine="python").to_numpy()
    terms = re.findall(r"(\w+) = (\S+) ± ([^,]+)", condition)
    offsets = np.array([abs(frame[name] - float(at)) / float(width) for name, at, width in terms])
    return np.exp(-(offsets if "laplacian" in condition else offsets**2 / 2).sum(axis=0)) > 0.01


@pytest.mark.parametrize("options", [{}, {"kernel": "laplacian", "purity": 0.8}], ids=str)
def test_a_printed_rule_selects_the_rows_that_it_counts(options):
    X, codes = blobs(n=50, d=3, spread=0.5)
    frame = pd.DataFrame(X * [10, 0.01, 300] + [2000, 0, -5], columns=["year", "dose", "cost"])
    y = np.array(["low", "mid", "high"])[codes]
    model = ARPMClassifier(max_directions=6, random_state=0, **options).fit(frame, y)
    rules = [RULE.fullmatch(rule).groups() for rule in model.rules()]
    assert len(rules) == model.transform(frame).shape[1] - 3
    assert {condition.startswith("near") for *_, condition in rules} == {True, False}
    for label, correct, covered, condition in rules:
        chosen = holds(condition, frame)
        assert (chosen.sum(), (y[chosen] == label).sum()) == (int(covered), int(correct))
    sizes = [int(rule[2]) for rule in rules]
    assert sizes == sorted(sizes, reverse=True)


def test_rules_on_one_column_read_plainly():
    X, y = np.arange(12)[:, None], list("aaaabbbbbaaa")
    assert ARPMClassifier(margin=False, patience=0).fit(X, y).rules(["age"]) == [
        "class b (5 of 5 rows) if 3.5 < age <= 8.5",
        "class a (4 of 4 rows) if age <= 3.5",
        "class a (3 of 3 rows) if age > 8.5",
    ]
