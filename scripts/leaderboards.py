"""Write the reference runs against the published tables that are downloads, and report them in the manual.

The rivals' figures are not ours to pass on, so each folder keeps only its leaderboard.
"""

import sys
from collections.abc import Callable, Sequence

from arpm_bench.analysis.tabulation import without_rivals
from arpm_bench.api.ranking import rank
from arpm_bench.api.running import run
from arpm_bench.report.document import Block
from arpm_bench.report.folder import read_results, write_results
from arpm_bench.report.placement import ordinal
from arpm_bench.report.sections.leaderboard import leaderboard_table, places_on
from arpm_bench.report.wording import number
from arpm_bench.results.tables import Results
from scripts.papers import REFERENCE

ARPM_PLUS = "aRPM+"
RUNS: dict[str, Callable[[], Results]] = {
    "tabarena": lambda: run("tabarena", datasets="tabarena-checked"),
    "delgado2014-all-arpm-plus": lambda: rank(
        "delgado2014/all", "arpm_bench.ARPMPlusClassifier", name=ARPM_PLUS, datasets="delgado-small"
    ),
}


def arpm_plus_place(folder: str) -> Sequence[Block]:
    """Give the place of aRPM+, with the top of the leaderboard and its neighbours."""
    board = read_results(REFERENCE / folder).leaderboard
    row = list(board["method"]).index(ARPM_PLUS)
    own = board.iloc[row]
    text = (
        f"{ARPM_PLUS} comes {ordinal(places_on(board)[row])} of {len(board)} on {own['datasets']} data sets, "
        f"with an Elo of {number(own['elo'], 0)} (95% interval: {number(own['elo_low'], 0)} to "
        f"{number(own['elo_high'], 0)})."
    )
    return [text, leaderboard_table(board, ARPM_PLUS, most=5)]


def forest_agreement(folder: str) -> Sequence[Block]:
    """Say how near the rerun of TabArena's forest comes to the authors' errors."""
    summary = read_results(REFERENCE / folder).summary.dropna(subset="mean")
    figures = summary[["mean", "published"]]
    errors = figures.mask(summary["metric"] == "roc_auc", 1 - figures / 100, axis=0)
    gaps = (errors["mean"] / errors["published"] - 1).abs()
    equal = errors["mean"].map("{:.6g}".format) == errors["published"].map("{:.6g}".format)
    return [
        f"Of {len(gaps)} errors, {equal.sum()} equal the authors' to six significant digits. "
        f"The others are within {gaps.max():.3%}."
    ]


if __name__ == "__main__":
    for name in sys.argv[1:] or RUNS:
        write_results(without_rivals(RUNS[name]()), REFERENCE / name)
