"""Running a study both ways, and listing where they differ."""

import json
import warnings
from dataclasses import dataclass, field

import numpy as np

from tests.differential.plain import Plain
from tests.differential.studies import mixed_config

STAND_INS = ("SVC", "linear SVC")
ROUNDING = 1e-9
SINGLE_ROUNDING = 1e-6
"""scikit-learn scores XGBoost's output in the single precision in which it comes."""


@dataclass(frozen=True)
class Choice:
    """One selection of a grid point."""

    same: bool
    regret: float
    """How much worse than its own choice scikit-learn finds ours, on the splits that choose."""


@dataclass
class Compared:
    """One cell."""

    label: str
    kind: str
    choices: list = field(default_factory=list)
    faults: list = field(default_factory=list)

    @property
    def rounding(self):
        return SINGLE_ROUNDING if self.kind == "XGBoost" else ROUNDING

    def require_equal(self, what, ours, theirs, within=0):
        alike = np.shape(ours) == np.shape(theirs)
        if not (alike and np.allclose(ours, theirs, rtol=self.rounding, atol=self.rounding + within)):
            self.faults.append(
                f"{self.label}: {what} are {np.asarray(ours)}, and should be {np.asarray(theirs)}"
            )

    def note(self, choice):
        self.choices.append(choice)
        if choice.regret > self.rounding and self.kind not in STAND_INS:
            self.faults.append(f"{self.label}: the chosen point is {choice.regret:.3g} worse than the best")


def compare(study, run, folder):
    """Compare each cell of a study. `run` takes a config, and returns its results."""
    results = run(study.config(folder))
    with warnings.catch_warnings(action="ignore"):
        return [_compare_cell(study, method, method.kind, results) for method in study.methods]


def compare_mixed(studies, run, folder):
    """Compare the cells of one study that holds a data set of each of these."""
    results = run(mixed_config(studies, folder))
    with warnings.catch_warnings(action="ignore"):
        return [_compare_cell(study, study.methods[0], "mixed", results) for study in studies]


def _compare_cell(study, method, column, results):
    cell = Compared(f"{study}, {method.form} {method.kind}", method.kind)
    summary = results.cells[study.name, column]
    if summary.status != "ok":
        cell.faults.append(f"{cell.label}: {summary.reason}")
        return cell
    plain = Plain(study, method)
    of_cell = f"dataset == {study.name!r} and method == {column!r}"
    folds = results.folds.query(of_cell)
    unit = plain.sign / results.metric_of(study.name).scale
    if study.select == "best":
        means = results.grid.query(of_cell)["mean"]
        expected = _best(cell, plain, json.loads(summary.point), means.to_numpy() * unit)
    elif study.protocol.pooled:
        expected = _nested_and_pooled(cell, plain)
    else:
        expected = _nested(cell, plain, [json.loads(point) for point in folds["point"]])
    if expected is not None:
        cell.require_equal("the fold scores", folds["score"].to_numpy() * unit, expected)
    return cell


def _best(cell, plain, point, means):
    """Check the grid and its winner, and return the fold scores that the winner should have."""
    scores = plain.scores(plain.points, plain.outer_splits())
    expected, ours = scores.mean(axis=1), plain.points.index(point)
    if cell.kind not in STAND_INS:
        cell.require_equal(
            "the grid's means", means, expected, within=5e-7
        )  # They are stored to six decimals.
    theirs = expected.round(9).argmax()  # As the manual says, means that differ by rounding tie.
    regret = expected[theirs] - expected[ours]
    cell.note(Choice(ours == theirs, regret))
    return scores[ours]


def _nested(cell, plain, points):
    """Check each split's choice, and return the fold scores that our choices should have."""
    expected = []
    for point, split in zip(points, plain.outer_splits(), strict=True):
        means = plain.scores(plain.points, plain.inner_splits(split[0])).mean(axis=1)
        ours, theirs = plain.points.index(point), means.argmax()
        cell.note(Choice(ours == theirs, means[theirs] - means[ours]))
        expected.append(plain.scores([point], [split])[0, 0])
    return expected


def _nested_and_pooled(cell, plain):
    """Return the pooled score. The results name no point for a single split, so a stand-in has no check."""
    if cell.kind in STAND_INS:
        return None
    splits = plain.outer_splits()
    winners = [plain.scores(plain.points, plain.inner_splits(train)).argmax() for train, _ in splits]
    return [plain.pooled([plain.points[place] for place in winners], splits)]
