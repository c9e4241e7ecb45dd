"""How often `audit` calls a rival weak that is, and one that is not.

    python -m benchmarks.weak_rivals            the stored run
    python -m benchmarks.weak_rivals --settle   other data sets and seeds, on which to try another rule

Whether scale matters on a data set is decided by plain scikit-learn, on other splits than the audit's.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold, StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from arpm_bench.api.auditing import plan_with
from arpm_bench.api.options import Options
from arpm_bench.auditing.weakness import gain_of
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.engine.runner import Runner
from arpm_bench.report.document import Block, Styled, TextTable
from arpm_bench.results.cells import Cell

STORED = Path(__file__).parent / "measured" / "weak_rivals.json"
SETTLED_ON = ("wine", "liver", "glass", "appendicitis"), (0,)
MEASURED_ON = (
    ("heart", "vehicle", "sonar", "ionosphere", "iris", "ecoli", "diabetes", "german"),
    (11, 12, 13, 14),
)
MODELS = {"kNN": KNeighborsClassifier(), "SVM": SVC()}
GRIDS = {
    "kNN": {"n_neighbors": [1, 3, 5, 9, 15, 25]},
    "SVM": {"C": [1, 10, 100], "gamma": [0.003, 0.03, 0.3]},
}
SIZES = (1, 3, 5)
LEAST_EFFECT = 3
"""Scale matters where standardising gains the default model this many points."""

UNSCALED = "unscaled, on sets where scale matters"
SEARCHED = "scaled, with its own search"
TUNED = "scaled, at a point tuned beforehand"

Data = Mapping[str, tuple[Any, Any]]
Pairs = dict[str, tuple[Cell, Cell]]


def where_scale_matters(model: Any, data: Data) -> Data:
    """Take each data set as it ships or, failing that, with each column times a factor from 0.01 to 100."""
    found = {}
    for number, (name, (X, y)) in enumerate(data.items()):
        units = 10 ** np.random.default_rng(number).uniform(-2, 2, X.shape[1])
        if scale_matters(model, X, y):
            found[name] = X, y
        elif scale_matters(model, X * units, y):
            found[f"{name} in other units"] = X * units, y
    return found


def scale_matters(model: Any, X: Any, y: Any) -> bool:
    folds = RepeatedStratifiedKFold(n_splits=2, n_repeats=5, random_state=99)
    scaled, plain = (
        cross_val_score(one, X, y, cv=folds).mean() for one in (make_pipeline(StandardScaler(), model), model)
    )
    return bool(100 * (scaled - plain) >= LEAST_EFFECT)


def tuned_point(name: str, X: Any, y: Any) -> dict[str, Any]:
    search = GridSearchCV(
        clone(MODELS[name]), GRIDS[name], cv=StratifiedKFold(5, shuffle=True, random_state=99)
    )
    return dict(search.fit(StandardScaler().fit_transform(X), y).best_params_)


def cells_before_and_after(rival: Mapping[str, Any], data: Data, seed: int) -> Pairs:
    """Run an audit's rival as configured and repaired, without the standard methods."""
    study = {
        "datasets": [{"name": name, "X": X, "y": y} for name, (X, y) in data.items()],
        "cv": {"seed": seed},
        "methods": {"own": GaussianNB(), "rival": rival},
    }
    options = Options.of(jobs=1)
    planned = plan_with(study, "own", (), options)
    planned = replace(planned, own=None, rivals=[one for one in planned.rivals if one.kind != "standard"])
    if len(planned.rivals) == 1:  # With nothing to repair, it is never called weak.
        return {}
    with closing(Runner(planned.batch.jobs, options.execution)) as runner:
        planned.batch.measure(runner)
    before, after = planned.rivals
    return {
        name: (planned.batch.cell(before.trials[name]), planned.batch.cell(after.trials[name]))
        for name in data
    }


def cases(name: str, data: Data) -> Iterator[tuple[str, dict[str, Any], Data]]:
    """Yield each kind of rival with its entry and its data sets."""
    model = MODELS[name]
    yield UNSCALED, {"estimator": model, "input": "prepared"}, where_scale_matters(model, data)
    yield SEARCHED, {"estimator": model, "scale": "standard", "grid": GRIDS[name]}, data
    points = {key: {"params": tuned_point(name, *rows)} for key, rows in data.items()}
    yield TUNED, {"estimator": model, "scale": "standard", "per_dataset": points}, data


def measure(names: Sequence[str], seeds: Sequence[int]) -> list[dict[str, Any]]:
    """Count, for each kind of rival, the choices of data sets and seed on which it is called weak."""
    datasets = [load(Source(name=name)) for name in names]
    data = {dataset.name: (dataset.X, dataset.y) for dataset in datasets}
    rows = []
    for name in MODELS:
        for kind, entry, sets in cases(name, data):
            called: dict[int, list[bool]] = defaultdict(list)
            for seed in seeds:
                pairs = cells_before_and_after(entry, sets, seed)
                for size in SIZES:
                    for chosen in combinations(sets, size):
                        gain = gain_of([pairs[key] for key in chosen if pairs], relative=False)
                        called[size].append(gain.is_clear)
            counts = {size: [sum(found), len(found)] for size, found in called.items()}
            rows.append({"model": name, "kind": kind, "datasets": list(sets), "weak": counts})
    return rows


def table(models: str) -> list[Block]:
    """Write the stored run for the manual. `models` are names with commas between them."""
    rows: list[list[Styled | str]] = []
    stored = json.loads(STORED.read_text(encoding="utf-8"))
    for row in (row for row in stored if row["model"] in models.split(",")):
        counts = [row["weak"].get(str(size)) for size in SIZES]
        shares = [f"{one[0] / one[1]:.1%} of {one[1]:,}" if one else "-" for one in counts]
        rows.append([f"{row['model']}, {row['kind']}", str(len(row["datasets"])), *shares])
    header = ["Rival", "Data sets to choose from", *(f"Weak, on {size}" for size in SIZES)]
    return [TextTable(header, rows, "lrrrr")]


if __name__ == "__main__":
    if "--settle" in sys.argv:
        print(*measure(*SETTLED_ON), sep="\n")
    else:
        STORED.write_text(json.dumps(measure(*MEASURED_ON), indent=1) + "\n", encoding="utf-8")
