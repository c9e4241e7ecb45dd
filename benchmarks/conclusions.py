"""What a lean and an overstated margin are worth: `python -m benchmarks.conclusions`.

It takes about six minutes on one core, needs Delgado's data sets, and rewrites measured/conclusions.json.

Each trial draws some methods, and for each data set two disjoint groups of shuffles. One group plays the
paper, which prints one decimal, and the other the rerun. The rule was settled on other methods and seeds:
those of the stored run of Table 2.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sklearn

from arpm_bench.analysis.verdicts import default_tolerance
from arpm_bench.comparison.leans import leans
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.margins import margins
from arpm_bench.comparison.panel import Floats
from arpm_bench.metrics import METRICS
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.results.manifest import DatasetRecord
from benchmarks.shuffles import METHODS, Shuffles, on_eight_sets, on_sixty_sets

STORED = Path(__file__).parent / "measured" / "conclusions.json"
TRIALS = 500
PLANTED = 1.5
COLUMNS = (2, 3, 8)
ACCURACY = METRICS["accuracy"]
CONTROL = "0"
"""The first of the methods that a trial draws. It is also the one whose column is made too good."""


def draw_tables(shuffles: Shuffles, repeats: int, columns: int, random: Any) -> tuple[Floats, Floats]:
    """Give a paper's table and a rerun's, each (data sets, columns), on shuffles that they do not share."""
    methods = random.choice(len(METHODS), columns, replace=False)
    scores = np.array([random.permutation(row[methods], axis=1) for row in shuffles.accuracies])
    return scores[:, :, :repeats].mean(axis=2), scores[:, :, repeats : 2 * repeats].mean(axis=2)


def as_long_table(paper: Floats, rerun: Floats, rows: list[int], too_good: float) -> pd.DataFrame:
    """Make the long table of a run, with the paper's first column raised by so many points, up to 100."""
    printed = paper.copy()
    printed[:, 0] += too_good
    scale, scores = Scale.of(ACCURACY), []
    splits = [DatasetRecord(label="", kind="folds", scored_rows=count) for count in rows]
    for (row, column), figure in np.ndenumerate(printed.clip(max=100).round(1)):
        tolerance = default_tolerance(PublishedFigure(figure), np.nan, splits[row], ACCURACY)
        scores.append(Score(str(row), str(column), rerun[row, column], scale))
        scores.append(Score(str(row), str(column), figure, scale, "published", tolerance=tolerance))
    return long_table(scores)


def is_named(long: pd.DataFrame) -> bool:
    """Whether the first column leans the right way, and alone. With two columns, the pair does."""
    first, *others = leans(long)
    return first.leans and first.gap > 0 and (len(others) == 1 or not any(lean.leans for lean in others))


def measure(shuffles: Shuffles, repeats: int, columns: int) -> dict[str, float]:
    random = np.random.default_rng([len(shuffles.rows), repeats, columns])
    trials = []
    for _ in range(TRIALS):
        tables = draw_tables(shuffles, repeats, columns, random)
        honest = as_long_table(*tables, shuffles.rows, too_good=0)
        found = leans(honest)
        overstated = any(margin.overstated for margin in margins(honest, CONTROL))
        flagged = overstated or any(lean.leans for lean in found)
        planted = is_named(as_long_table(*tables, shuffles.rows, PLANTED))
        detectable = found[0].detectable
        at_detectable = is_named(as_long_table(*tables, shuffles.rows, detectable))
        trials.append((flagged, planted, at_detectable, detectable))
    rates = np.mean(trials, axis=0).round(3).tolist()
    return {
        "datasets": len(shuffles.rows),
        "repeats": repeats,
        "columns": columns,
        "honest": rates[0],
        "planted": rates[1],
        "at_detectable": rates[2],
        "detectable": round(float(np.median(trials, axis=0)[3]), 2),
    }


def main() -> None:
    eight, sixty = on_eight_sets(), on_sixty_sets()
    cases = []
    for shuffles, repeats in [(eight, 10), (eight, 1), (sixty, 5), (sixty, 1)]:
        for columns in COLUMNS:
            cases.append(measure(shuffles, repeats, columns))
            print(cases[-1], flush=True)
    stored = {"trials": TRIALS, "scikit-learn": sklearn.__version__, "cases": cases}
    STORED.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
