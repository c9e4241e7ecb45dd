"""`arpm-bench rank tabarena`, against a plain loop over the same fits. Both start after the downloads."""

import pickle
import tempfile
from pathlib import Path

from arpm_bench.config.flags import Flags
from arpm_bench.config.loading import load_experiment
from arpm_bench.data.loading import load
from benchmarks.measure import CORES, Row, against, python

ESTIMATORS = [f"sklearn.ensemble.HistGradientBoosting{kind}" for kind in ("Classifier", "Regressor")]
PLAIN_LOOP = """
import pickle, sys
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import get_scorer

SCORERS = {"binary": "roc_auc", "multiclass": "neg_log_loss", "regression": "neg_root_mean_squared_error"}
with open(sys.argv[1], "rb") as file:
    tasks = pickle.load(file)
for kind, X, y, train, test in tasks:
    model = HistGradientBoostingRegressor() if kind == "regression" else HistGradientBoostingClassifier()
    print(get_scorer(SCORERS[kind])(model.fit(X.iloc[train], y[train]), X.iloc[test], y[test]))
"""


def ranking(trial: bool) -> list[Row]:
    """Default histogram boosting on 16 of TabArena's tasks, each in a new process.

    The plain loop gets its tables ready made, in a pickle. Our time includes reading them, rating 73 methods,
    and writing the report with its plots.
    """
    chosen = "diabetes" if trial else "tabarena-checked"
    tasks = []
    for source in load_experiment("tabarena", Flags(datasets=[chosen])).config.datasets:
        dataset = load(source, task="mixed")
        (split,) = dataset.splits
        tasks.append((dataset.kind, dataset.table, dataset.labels, split.train, split.test))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tasks.pickle").write_bytes(pickle.dumps(tasks))
        _, plain = python("-c", PLAIN_LOOP, Path(folder, "tasks.pickle"))
        flags = ["--input", "raw", "--dataset", chosen, "--fresh", "--jobs", str(CORES)]
        _, ours = python(
            "-m", "arpm_bench", "rank", "tabarena", *ESTIMATORS, *flags, "--out", Path(folder, "out")
        )
    work = f"`rank tabarena` on {len(tasks)} tasks"
    return [
        Row(
            work,
            "at most twice the time",
            against(ours.seconds, plain.seconds, "a plain loop"),
            ours.seconds <= 2 * plain.seconds,
        ),
        Row("Its largest process", "under 1 GB", f"{ours.peak_bytes / 1e9:.2f} GB", ours.peak_bytes < 1e9),
    ]
