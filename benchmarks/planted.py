"""How often `explain` names a cause that was planted, and how often it names one where there is none.

Usage: python -m benchmarks.planted [fixing]

Plain scikit-learn makes "published" columns on eight real sets, with seeds of its own and one known
departure or none. The rule was settled on the studies under `fixing`. The counts for the rest are
stored in benchmarks/measured/planted.json, and the manual shows them.
"""

import json
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, permutations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import model_selection as splitters
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import arpm_bench
from arpm_bench.analysis.verdicts import default_tolerance
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.engine.fingerprints import hardware, libraries
from arpm_bench.explaining import rule
from arpm_bench.explaining.explanation import Explanation
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.report.document import Block, Styled, TextTable
from arpm_bench.results.manifest import DatasetRecord

STORED = Path(__file__).parent / "measured" / "planted.json"
SETS = ("iris", "wine", "glass", "sonar", "ionosphere", "liver", "diabetes", "vehicle")
SIZES = (len(SETS), 3, 1)
HONEST = "none"
_SCALERS = {"none": "passthrough", "standard": StandardScaler(), "minmax": MinMaxScaler((-1, 1))}
_SCALINGS = {"no-scaling": "none", "standard-scaling": "standard", "minmax-scaling": "minmax"}
_INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Study:
    """A method and protocol, as the config has them."""

    estimator: Any
    scale: str
    folds: int
    repeats: int = 1
    grid: Mapping[str, list[Any]] = field(default_factory=dict)

    def departures(self) -> list[str]:
        """Name those that need fits of their own."""
        names = [name for name, scale in _SCALINGS.items() if scale != self.scale]
        names += ["unshuffled", "unstratified", "majority-class"]
        names += ["prepared-on-all-rows"] * (self.scale != "none")
        names += ["tuned-on-test", "untuned"] * bool(self.grid)
        return names + ["balanced-weights"] * ("class_weight" in self.estimator.get_params())


FIXING = [
    Study(KNeighborsClassifier(), "standard", 10),
    Study(RidgeClassifier(alpha=10), "minmax", 5, repeats=2),
    Study(DecisionTreeClassifier(), "none", 5, grid={"max_depth": [2, 4]}),
]
REPORTED = [
    Study(SVC(), "standard", 5, grid={"C": [0.25, 16]}),
    Study(LogisticRegression(C=0.1, solver="newton-cholesky"), "standard", 5, repeats=2),
    Study(LinearDiscriminantAnalysis(), "none", 10),
    Study(KNeighborsClassifier(1, p=1), "none", 5),
]
SEEDS = {"fixing": range(100, 106), "reported": range(200, 206)}
_PLANTED_SEEDS = 2
"""The first so many seeds get every departure; all of them get an honest column."""
_ROWS = {
    "moved beyond T on average: it is the cause": Styled(
        "The planted cause is named, where it moves the mean cell by over T", bold=True
    ),
    "moved beyond T in some cell: it is the cause": Styled("The same, where it moves any cell by over T"),
    "moved beyond T in some cell: only others are named": Styled(
        "Only other readings are named, in those columns"
    ),
    "honest: a cause is named": Styled("A cause is named in an honest column", bold=True),
    "another classifier's column: a cause is named": Styled(
        "A cause is named in a column of another classifier"
    ),
}
"""The questions that the manual shows, with its words for them."""


def published_figures(study: Study, departure: str, X: Any, y: Any, seed: int) -> dict[str, float]:
    """Make a cell with one departure. An honest run also gives those that only report it otherwise."""
    scaler = clone(_SCALERS[_SCALINGS.get(departure, study.scale)], safe=False)
    estimator = DummyClassifier() if departure == "majority-class" else clone(study.estimator)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=seed)
    if departure == "balanced-weights":
        estimator.set_params(class_weight="balanced")
    if departure == "prepared-on-all-rows":
        X, scaler = scaler.fit_transform(X), "passthrough"
    model = Pipeline([("scale", scaler), ("model", estimator)])
    repeated = splitters.RepeatedKFold if departure == "unstratified" else splitters.RepeatedStratifiedKFold
    outer = repeated(n_splits=study.folds, n_repeats=study.repeats, random_state=seed)
    if departure == "unshuffled":
        outer = splitters.StratifiedKFold(study.folds)
    grid = {f"model__{name}": values for name, values in study.grid.items()}
    if departure == "tuned-on-test":
        return {departure: splitters.GridSearchCV(model, grid, cv=outer, refit=False).fit(X, y).best_score_}
    if grid and departure not in ("untuned", "majority-class"):
        inner = splitters.StratifiedKFold(_INNER_FOLDS, shuffle=True, random_state=seed)
        model = splitters.GridSearchCV(model, grid, cv=inner)
    tests, trains, balanced = [], [], []
    for train, test in outer.split(X, y):
        answers = model.fit(X[train], y[train]).predict(X[test])
        tests.append(np.mean(answers == y[test]))
        if departure == HONEST:
            trains.append(np.mean(model.predict(X[train]) == y[train]))
            balanced.append(recall_score(y[test], answers, labels=np.unique(y[test]), average="macro"))
    figures = {departure: np.mean(tests)}
    if departure == HONEST:
        figures |= {
            "best-fold": max(tests),
            "training-rows": np.mean(trains),
            "balanced-accuracy": np.mean(balanced),
        }
    if departure == HONEST and study.repeats > 1:
        figures["best-repeat"] = np.reshape(tests, (study.repeats, -1)).mean(axis=1).max()
    return figures


def published_columns(study: Study, data: Mapping[str, Any], seeds: range) -> dict[tuple[str, int], Any]:
    """Make a column, in percent to one decimal, for each departure and seed."""
    columns = {}
    for seed in seeds:
        is_planted = seed in seeds[:_PLANTED_SEEDS]
        for departure in [HONEST, *study.departures() * is_planted]:
            cells = [published_figures(study, departure, one.X, one.y, seed) for one in data.values()]
            for name in cells[0] if is_planted else [HONEST]:
                columns[name, seed] = np.round([100 * cell[name] for cell in cells], 1)
    return columns


def explained(study: Study, column: Any) -> Explanation:
    kind = type(study.estimator)
    defaults = kind().get_params()
    method = {
        "estimator": f"{kind.__module__}.{kind.__name__}",
        "params": {
            name: value for name, value in study.estimator.get_params().items() if value != defaults[name]
        },
        "scale": study.scale,
        "grid": study.grid,
    }
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "published.csv")
        table.write_text("dataset,M\n" + "".join(f"{n},{x:.1f}\n" for n, x in zip(SETS, column, strict=True)))
        cv = {"folds": study.folds, "repeats": study.repeats, "inner_folds": _INNER_FOLDS}
        config = {"datasets": list(SETS), "cv": cv, "methods": {"M": method}, "published": str(table)}
        return arpm_bench.explain(config, "M", jobs=1)


@dataclass(frozen=True)
class Judge:
    """Applies the rule to any column. Our own figures do not depend on that, so one `explain` gives them."""

    found: Explanation
    rows: list[int]

    def tolerances(self, column: Any) -> Any:
        records = (DatasetRecord(label="", kind="folds", scored_rows=rows) for rows in self.rows)
        pairs = zip(column, records, strict=True)
        return np.array(
            [default_tolerance(PublishedFigure(x), np.nan, one, self.found.metric) for x, one in pairs]
        )

    def causes(self, column: Any, size: int) -> Iterator[tuple[list[int], list[str]]]:
        """For every choice of that many sets, name the cause and then the readings that fit alike."""
        found, tolerances = self.found, self.tolerances(column)

        def gaps(cells: Mapping[str, float]) -> Any:
            return (np.array([cells[name] for name in SETS]) - column) / tolerances

        seeds = np.array([gaps(fit.cells) for fit in (found.configured, *found.seeds)])
        readings = {fit.name: gaps(fit.cells) for fit in found.readings}
        for sets in map(list, combinations(range(len(SETS)), size)):
            judged = rule.standings({name: one[sets] for name, one in readings.items()}, seeds[:, sets])
            yield sets, [name for name, standing in judged.items() if standing == "cause"]


def count(judges: Mapping[Study, Judge], columns: Mapping[Study, Any], size: int) -> dict[str, Counter[bool]]:
    """Tally each question's answers over the columns of that many sets."""
    tallies: dict[str, Counter[bool]] = {}

    def note(question: str, answer: bool) -> None:
        tallies.setdefault(question, Counter())[answer] += 1

    for study, judge in judges.items():
        for (departure, seed), column in columns[study].items():
            moves = np.abs(column - columns[study][HONEST, seed]) / judge.tolerances(column)
            for sets, causes in judge.causes(column, size):
                if departure == HONEST:
                    note("honest: a cause is named", bool(causes))
                    continue
                for how, move in {
                    "on average": moves[sets].mean(),
                    "in some cell": moves[sets].max(),
                }.items():
                    if move > 1:
                        note(f"moved beyond T {how}: it is the cause", causes[:1] == [departure])
                        note(f"moved beyond T {how}: it is the cause or alike", departure in causes)
                        note(
                            f"moved beyond T {how}: only others are named",
                            bool(causes) and departure not in causes,
                        )
    for ours, theirs in permutations(judges, 2):
        for column in (column for (departure, _), column in columns[theirs].items() if departure == HONEST):
            for _, causes in judges[ours].causes(column, size):
                note("another classifier's column: a cause is named", bool(causes))
    return tallies


def measured(part: str) -> tuple[dict[Study, Judge], dict[Study, Any]]:
    data = {name: load(Source(name=name)) for name in SETS}
    judges, columns = {}, {}
    for study in FIXING if part == "fixing" else REPORTED:
        with warnings.catch_warnings(action="ignore"):
            columns[study] = published_columns(study, data, SEEDS[part])
        column = columns[study]["best-fold", SEEDS[part][0]]
        judge = judges[study] = Judge(explained(study, column), [len(one.y) for one in data.values()])
        ((_, causes),) = judge.causes(column, len(SETS))
        if causes != list(filter(None, [judge.found.cause, *judge.found.alike])):
            raise SystemExit("The benchmark's rule is not the one that explain applies.")
    return judges, columns


def answers(judges: Mapping[Study, Judge], columns: Mapping[Study, Any]) -> dict[str, dict[int, Any]]:
    """Give for each question and size of column how often the answer is yes, and how often it was asked."""
    found: dict[str, dict[int, Any]] = {}
    for size in SIZES:
        for question, tally in sorted(count(judges, columns, size).items()):
            found.setdefault(question, {})[size] = {"yes": tally[True], "of": tally.total()}
    return found


def _rate(tally: Mapping[str, int]) -> str:
    share = f"{tally['yes'] / tally['of']:.1%}"
    return f"{share} ({tally['yes']:,} of {tally['of']:,})"


def table(_: str) -> list[Block]:
    """Write the manual's table from the stored run."""
    stored = json.loads(STORED.read_text(encoding="utf-8"))["answers"]
    header = ["Columns", *(f"{size} sets" if size > 1 else "1 set" for size in SIZES)]
    rows = [
        [words, *(Styled(_rate(stored[question][str(size)]), bold=words.bold) for size in SIZES)]
        for question, words in _ROWS.items()
    ]
    return [TextTable(header, rows, "l" + "r" * len(SIZES))]


def main(part: str) -> None:
    found = answers(*measured(part))
    if part == "reported":
        stored = {"libraries": libraries(), "hardware": hardware(), "answers": found}
        STORED.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    for question, tallies in found.items():
        print(question)
        for size, tally in tallies.items():
            print(f"  columns of {size}: {_rate(tally)}")


if __name__ == "__main__":
    main("fixing" if sys.argv[1:] == ["fixing"] else "reported")
