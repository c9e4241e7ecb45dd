"""Where a method stands among a benchmark's published columns, and what that place rests on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from arpm_bench.comparison.leaderboard import Place, leaderboard, place_of
from arpm_bench.comparison.long_table import Scale, Score, long_table
from arpm_bench.comparison.panel import Panel
from arpm_bench.config.experiment import Experiment
from arpm_bench.config.schema import DatasetEntry
from arpm_bench.data.loading import load
from arpm_bench.data.named import entry_of
from arpm_bench.published.options import Published
from arpm_bench.published.stored import stored_cells
from arpm_bench.results.tables import Results

FAR = 3
"""An error is far off if it is so many times smaller, or larger, than every published one."""


@dataclass(frozen=True)
class Scope:
    """A benchmark, as an answer describes it."""

    name: str
    size: int
    """The data sets in its table, of which the config may have fewer."""
    noun: str
    """Its word for a data set."""
    source: str
    caveat: str
    well_known: Sequence[str]
    defaults: frozenset[str]
    """The published methods that ran with their default parameters, if the table tells."""
    terms: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Standings:
    """A benchmark's leaderboard and, if a method was run, its place there."""

    scope: Scope
    leaderboard: pd.DataFrame
    datasets: Sequence[str]
    """Those that count."""
    seconds: Mapping[str, float] = field(default_factory=dict)
    """Each method's mean training time, where that is known."""
    method: str | None = None
    place: Place | None = None
    place_among_defaults: Place | None = None
    far_off: Sequence[str] = ()
    """The data sets on which the method is far outside the range of the published figures."""


def scope_of(experiment: Experiment) -> Scope:
    """Describe the benchmark of an experiment that has a published table."""
    published = published_of(experiment)
    cells = stored_cells(published)
    upstreams = [entry and entry.upstream for entry in map(entry_of, experiment.config.datasets)]
    return Scope(
        name=published.benchmark.name or experiment.name,
        size=len({cell.dataset for cell in cells}) or experiment.table_datasets,
        noun="task" if all(upstream and upstream.openml_task for upstream in upstreams) else "data set",
        source=published.source or "",
        caveat=published.benchmark.caveat,
        well_known=published.benchmark.well_known,
        defaults=frozenset(cell.method for cell in cells if cell.default),
        terms=experiment.config.terms,
    )


def published_of(experiment: Experiment) -> Published:
    assert experiment.config.published is not None
    return experiment.config.published


def printed_scores(experiment: Experiment) -> list[Score]:
    """List the published figures on the experiment's data sets."""
    scales = {source.name: _scale_of(experiment, source) for source in experiment.config.datasets}
    return [
        Score(dataset, method, figure.mean, scales[dataset], "published", figure.imputed)
        for (dataset, method), figure in experiment.figures.items()
        if dataset in scales
    ]


def stored_standings(experiment: Experiment) -> Standings:
    """Rate the published columns alone, on the experiment's data sets."""
    scores = printed_scores(experiment)
    long = long_table(scores)
    seconds = pd.Series([experiment.figures[one.dataset, one.method].seconds for one in scores], dtype=float)
    return Standings(
        scope=scope_of(experiment),
        leaderboard=leaderboard(long, published_of(experiment).anchor),
        datasets=list(long["dataset"].unique()),
        seconds=seconds.groupby(long["method"]).mean().dropna().to_dict(),
    )


def _scale_of(experiment: Experiment, source: DatasetEntry) -> Scale:
    """Find how to read a data set's figures. The set is read only if nothing else tells its metric."""
    config = experiment.config
    is_known = len(set(config.metrics_of(source).values())) == 1
    kind = None if is_known else load(source, task=config.task).kind
    return Scale.of(experiment.metric_for(source.name, kind))


def measured_standings(scope: Scope, results: Results, method: str) -> Standings:
    """Place a method that a run measured."""
    long = results.long
    among_defaults = long[long["method"].isin([method, *scope.defaults])]
    return Standings(
        scope=scope,
        leaderboard=results.leaderboard,
        datasets=list(long["dataset"].unique()),
        seconds=training_seconds(results),
        method=method,
        place=place_of(long, method),
        place_among_defaults=place_of(among_defaults, method),
        far_off=_far_off(Panel.of(long), method),
    )


def _far_off(panel: Panel, method: str) -> tuple[str, ...]:
    """Name the data sets on which a method's error is far off. With no perfect figure, its size is used."""
    if method not in panel.methods:
        return ()
    ours = panel.error_sizes(panel.measured)[:, panel.methods.index(method)]
    printed = panel.error_sizes(panel.published)
    least = np.fmin.reduce(printed, axis=1)
    most = np.fmax.reduce(printed, axis=1)
    return panel.names((ours * FAR < least) | (ours > most * FAR))


def training_seconds(results: Results) -> dict[str, float]:
    """Give each method's mean time to train on one split: as published for a rival, and else as measured."""
    played = results.long["dataset"].unique()
    rivals = results.rivals[results.rivals["dataset"].isin(played)]
    times = results.times[results.times["dataset"].isin(played)]
    splits = [results.record.datasets[name].count for name in times["dataset"]]
    own = (times["seconds"] - times["predict_seconds"].fillna(0)) / splits
    means = [rivals.groupby("method")["seconds"].mean(), own.groupby(times["method"]).mean()]
    return {method: seconds for part in means for method, seconds in part.items() if seconds > 0}
