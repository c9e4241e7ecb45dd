"""TabArena's results_per_split.csv, which has a line for each task, split and method."""

import csv
from collections.abc import Iterator
from typing import Any


def read(text: str) -> Iterator[dict[str, Any]]:
    """Yield the figures of the first split, in the units of our metrics."""
    for line in csv.DictReader(text.splitlines()):
        # The reruns are examples that cover one task.
        if int(line["fold"]) != 0 or "[Rerun]" in line["method"]:
            continue
        error = float(line["metric_error"])
        figures = {"roc_auc": 100 * (1 - error), "log_loss": error, "rmse": error}
        yield {
            "dataset": line["dataset"],
            "method": line["method"],
            "figure": figures[line["metric"]],
            "imputed": line["imputed"] == "True",
            "seconds": float(line["time_train_s"]),
            "default": line["method_subtype"] == "default",
        }
