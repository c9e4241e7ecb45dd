"""Ranks, tests and the leaderboard of anybody's table, or of results folders: `arpm-bench stats`."""

import logging
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from arpm_bench.analysis.conclusions import majority_shares
from arpm_bench.analysis.joining import SCORE_COLUMNS, join_runs
from arpm_bench.analysis.ranking import Ranking, can_rank, merits, rank_methods
from arpm_bench.analysis.recording import majority_share
from arpm_bench.comparison.leaderboard import leaderboard
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.majority import majority_columns
from arpm_bench.data import catalogue
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError, suggest
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_directed_scores
from arpm_bench.published.words import plain_spelling
from arpm_bench.results.encoding import MANIFEST
from arpm_bench.results.folder import read_whole

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Compared:
    """What `compare` returns."""

    long: pd.DataFrame
    ranking: Ranking
    leaderboard: pd.DataFrame


@dataclass(frozen=True, eq=False)
class _Read:
    long: pd.DataFrame
    datasets: list[str]
    methods: list[str]
    """With those that have no figure, which the long table lacks."""
    shares: dict[str, float]
    """The largest class's share of each data set that is known."""
    anchor: str | None = None


def compare(
    paths: Sequence[Path], choices: Choices, control: str | None = None, lower_is_better: bool = False
) -> Compared:
    """Rank and test the methods of one table, or of one or more results folders."""
    are_folders = all((path / MANIFEST).is_file() for path in paths)
    if are_folders and choices.column in (None, *SCORE_COLUMNS):
        read = _read_folders(paths, choices, lower_is_better)
    elif len(paths) == 1:
        read = _read_table(paths[0], choices, lower_is_better)
    elif are_folders:
        raise InputError(f"with several results folders, --column takes {', '.join(SCORE_COLUMNS)}.")
    else:
        other = next(path for path in paths if not (path / MANIFEST).is_file())
        raise InputError(f"{other}: not a results folder. Give one table, or only results folders.")
    table = merits(read.long).reindex(index=read.datasets, columns=read.methods)
    _require_a_full_row(table)
    ranking = rank_methods(table, control)
    for column in majority_columns(read.long, read.shares):
        log.warning("%s", column)
    return Compared(read.long, ranking, leaderboard(read.long, read.anchor))


def _require_a_full_row(table: pd.DataFrame) -> None:
    """Name the methods to leave out, if the tests fail only for their gaps."""
    scored = table.dropna(how="all").dropna(axis="columns", how="all")
    with_gaps = list(scored.columns[scored.isna().any()])
    if not can_rank(table) and can_rank(scored.drop(columns=with_gaps)):
        raise InputError(
            "there is nothing to compare, since no data set has a score for every method. "
            f"Leave out those that have gaps with --ignore: {', '.join(with_gaps)}."
        )


def _read_folders(paths: Sequence[Path], choices: Choices, lower_is_better: bool) -> _Read:
    runs = {str(path): read_whole(path) for path in paths}
    records = [results.record for results in runs.values()]
    datasets = list(dict.fromkeys(name for record in records for name in record.datasets))
    methods = list(dict.fromkeys(name for r in records for name in (*r.config.methods, *r.rivals)))
    for name in choices.ignore:
        if name not in (*datasets, *methods):
            raise InputError(f'--ignore: no data set or method "{name}". {suggest(name, datasets + methods)}')
    long = join_runs(runs, choices.column or "mean")
    long = long[~long["dataset"].isin(choices.ignore) & ~long["method"].isin(choices.ignore)]
    if lower_is_better and (long["sign"] > 0).any():
        log.warning("--lower-is-better turns round a metric of which more is better.")
        long = long.assign(sign=-1, perfect=math.nan)
    anchors = (record.config.published.anchor for record in records if record.config.published)
    return _Read(
        long=long,
        datasets=[name for name in datasets if name not in choices.ignore],
        methods=[name for name in methods if name not in choices.ignore],
        shares={name: share for run in runs.values() for name, share in majority_shares(run).items()},
        anchor=next(filter(None, anchors), None),
    )


def _read_table(path: Path, choices: Choices, lower_is_better: bool) -> _Read:
    """Read a printed table. Where lower is better and no figure is negative, zero is taken to be perfect."""
    scores = read_directed_scores(path, choices, lower_is_better)
    figures = scores.figures
    losses = [name for name in figures.index if scores.lower_is_better[name]]
    perfect_loss = math.nan if (figures.loc[losses] < 0).any(axis=None) else 0.0
    rows = []
    for name, row in zip(figures.index, figures.to_numpy().tolist(), strict=True):
        metric = scores.metrics.get(name, "")
        scale = Scale(metric, -1, perfect_loss) if scores.lower_is_better[name] else Scale(metric, 1)
        cells = zip(figures.columns, row, strict=True)
        rows += [Score(name, method, x, scale, "published") for method, x in cells if not math.isnan(x)]
    return _Read(long_table(rows), list(figures.index), list(figures.columns), _shipped_shares(figures.index))


def _shipped_shares(printed_names: Iterable[str]) -> dict[str, float]:
    """Find the largest class's share of the data sets that ship under these names."""
    shipped = {
        plain_spelling(alias): name
        for name, entry in catalogue.contents().sets.items()
        if entry.package and entry.task == "classification"
        for alias in (name, *entry.aliases)
    }
    known = {
        printed: shipped[plain_spelling(printed)]
        for printed in printed_names
        if plain_spelling(printed) in shipped
    }
    shares = {printed: majority_share(load(Source(name=name))) for printed, name in known.items()}
    return {printed: share for printed, share in shares.items() if share is not None}
