"""Write the reference runs against the published tables that are downloads, and report them in the manual.

The rivals' figures are not ours to pass on, so each folder keeps only its leaderboard.
`python -m scripts.leaderboards places` sets stored runs among those rivals, and keeps only their places.
"""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from arpm_bench.analysis.standings import printed_scores
from arpm_bench.api.options import Options
from arpm_bench.api.placing import choose_experiment, rank
from arpm_bench.api.running import run
from arpm_bench.comparison.leaderboard import place_of
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.margins import margins
from arpm_bench.report.document import Block, TextTable
from arpm_bench.report.folder import read_results, write_results
from arpm_bench.report.placement import ordinal
from arpm_bench.report.sections.leaderboard import leaderboard_table, places_on
from arpm_bench.report.sections.margins import interval
from arpm_bench.report.wording import number, shift
from arpm_bench.results.tables import Results, frame
from scripts.papers import REFERENCE

ARPM_PLUS = "aRPM+"
RUNS: dict[str, Callable[[], Results]] = {
    "tabarena": lambda: run("tabarena", datasets="tabarena-checked"),
    "delgado2014-all-arpm-plus": lambda: rank(
        "delgado2014/all", "arpm_bench.ARPMPlusClassifier", name=ARPM_PLUS, datasets="delgado-small"
    ),
}
PLACES = REFERENCE / "delgado2014-places.json"
OUR_COLUMNS = {
    ARPM_PLUS: ("delgado2014-all-arpm-plus", ARPM_PLUS),
    "svm_C, rerun": ("delgado2014", "svm_C"),
    "svm_C, tuned on training rows alone": ("delgado2014-nested", "svm_C nested"),
    "parRF_caret, rerun": ("delgado2014", "parRF_caret"),
}
"""The stored run and the method of each column that we measured on Delgado's small data sets."""


def without_rivals(results: Results) -> Results:
    """Drop the figures of the published columns that were not run, and keep the leaderboard as it stands.

    That is for storing a run against a table which may be downloaded but not passed on.
    """
    record = results.record
    if not record.rivals:
        return results
    changed = {
        "rivals": [],
        "rivals_left_out": len(record.rivals),
        "rows": record.rows | {"rivals": 0, "leaderboard": len(results.leaderboard)},
    }
    return replace(
        results,
        manifest=results.manifest | changed,
        rivals=frame("rivals", []),
        stored_leaderboard=results.leaderboard,
    )


def _our_scores(label: str) -> list[Score]:
    """List one of our columns, on the data sets on which aRPM+ was placed."""
    folder, method = OUR_COLUMNS[label]
    results = read_results(REFERENCE / folder)
    datasets = read_results(REFERENCE / OUR_COLUMNS[ARPM_PLUS][0]).record.datasets
    scale = Scale.of(results.metric)
    return [Score(name, label, results.cells[name, method].mean, scale) for name in datasets]


def write_places() -> None:
    """Place each of our columns, alone, among the published ones."""
    printed = printed_scores(
        choose_experiment("delgado2014/all", None, None, Options.of(datasets="delgado-small"))
    )
    places = {}
    for label in OUR_COLUMNS:
        place = place_of(long_table([*printed, *_our_scores(label)]), label)
        assert place is not None
        places[label] = {"place": place.place, "of": place.of, "best": place.best, "worst": place.worst}
    PLACES.write_text(json.dumps(places, indent=2) + "\n")


def beside_our_reruns(control: str) -> Sequence[Block]:
    """Tabulate the place of each of our columns, and the margin of one of them over the others."""
    long = long_table(score for label in OUR_COLUMNS for score in _our_scores(label))
    leads = {
        one.rival: [
            shift(one.measured, one.relative),
            interval(one.low, one.high, one.relative),
            f"{one.wins}-{one.ties}-{one.losses}",
        ]
        for one in margins(long, control)
    }
    rows = []
    for label, found in json.loads(PLACES.read_text()).items():
        place = f"{ordinal(found['place'])} of {found['of']}"
        reach = f"{ordinal(found['best'])} to {ordinal(found['worst'])}"
        rows.append([label, place, reach, *leads.get(label, ["", "", ""])])
    header = [
        "Measured here",
        "Place",
        "95% interval",
        f"Lead of {control}, in points",
        "95% interval",
        "W-T-L",
    ]
    return [TextTable(header, rows, "lrrrrr")]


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
        f"On {equal.sum()} of the {len(gaps)} tasks, our error equals the authors' to six significant "
        f"digits. The others are within {gaps.max():.3%}."
    ]


if __name__ == "__main__":
    for name in sys.argv[1:] or [*RUNS, "places"]:
        if name == "places":
            write_places()
        else:
            write_results(without_rivals(RUNS[name]()), REFERENCE / name)
