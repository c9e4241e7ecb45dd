"""The data set x method table, as every format shows it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arpm_bench.analysis.contrasts import against_control
from arpm_bench.analysis.significance import ALPHA
from arpm_bench.analysis.verdicts import DEVIATING, JUDGED
from arpm_bench.metrics import METRICS, Metric
from arpm_bench.report.sections.memo import once_per_run
from arpm_bench.report.wording import capitalised, counted, listed, number
from arpm_bench.results.tables import Results, SummaryRow

CONTROL_MARKS = {"worse": "•", "better": "◦"}

_SIGNS = {"exact": "≡", "match": "=", "close": "~", "higher": ">", "lower": "<", "not comparable": "?"}
_MEANINGS = {
    "exact": "rounds to the published figure",
    "match": "within the tolerance",
    "close": "within twice the tolerance",
    "higher": "further above the published figure",
    "lower": "further below the published figure",
    "not comparable": "published for other data",
}
_MOST_PROTOCOLS = 3

Key = tuple[str, str]
"""A data set and a method."""


@dataclass(frozen=True)
class Verdict:
    """A verdict as a reader sees it."""

    name: str
    """As in summary.csv, or "exact"."""
    tone: str
    """match, close, better, worse, or none."""

    @classmethod
    def of(cls, name: str, metric: Metric) -> "Verdict":
        tones = {"exact": "match", "match": "match", "close": "close"}
        return cls(name, (tones | {metric.better: "better", metric.worse: "worse"}).get(name, ""))

    @property
    def sign(self) -> str:
        return _SIGNS.get(self.name, "")

    @property
    def words(self) -> str:
        """The name, and for a deviation whether it is for the better or the worse."""
        if self.name in DEVIATING:
            return f"{self.name} ({self.tone})"
        return "exact match" if self.name == "exact" else self.name

    @property
    def meaning(self) -> str:
        return _MEANINGS[self.name]


@dataclass(frozen=True)
class Score:
    """A cell, with its figures as text."""

    cell: SummaryRow
    verdict: Verdict
    decimals: int
    best: bool
    """The best of its row, as printed."""
    mark: str
    """The sign for being significantly better or worse than the control."""

    def format(self, figure: float, extra: int = 0, sign: str = "-") -> str:
        """Write a figure in this cell's unit with the cell's decimals, and `extra` more."""
        return number(figure, self.decimals + extra, sign)

    @property
    def mean(self) -> str:
        return {"failed": "failed", "unavailable": "n/a"}.get(self.cell.status) or self.format(self.cell.mean)

    @property
    def sd(self) -> str:
        return "" if math.isnan(self.cell.sd) else self.format(self.cell.sd)

    @property
    def with_sd(self) -> str:
        return f"{self.mean} ± {self.sd}" if self.sd else self.mean

    @property
    def published(self) -> str:
        """With no digit that the paper did not print."""
        printed = self.cell.published_decimals
        return number(self.cell.published, int(printed) if 0 <= printed < self.decimals else self.decimals)

    @property
    def corrected(self) -> str:
        return self.format(self.cell.corrected)


@dataclass(frozen=True)
class ScoreTable:
    """The scores under one metric."""

    metric: Metric
    methods: list[str]
    rows: list[tuple[str, list[Score]]]
    """Each data set's label, with a score for each method."""
    control: str | None
    tested: bool = True
    """Only the main metric's scores are tested against the control."""

    @property
    def scores(self) -> list[Score]:
        return [score for _, row in self.rows for score in row]

    @property
    def by_cell(self) -> dict[Key, Score]:
        return {(score.cell.dataset, score.cell.method): score for score in self.scores}

    @property
    def heading(self) -> str:
        untested = f", not tested against {self.control}" if self.control and not self.tested else ""
        return metric_heading(self.metric) + untested

    @property
    def has_published(self) -> bool:
        return any(not math.isnan(score.cell.published) for score in self.scores)

    @property
    def verdicts(self) -> list[Verdict]:
        """Those that occur and need a legend, best first."""
        used = {score.verdict.name: score.verdict for score in self.scores}
        return [used[name] for name in _SIGNS if name in used]

    @property
    def is_judged(self) -> bool:
        return any(score.cell.verdict in JUDGED for score in self.scores)

    @property
    def legend(self) -> str:
        """What the figures of a cell are."""
        spread = any(score.sd for score in self.scores)
        parts = ["Mean ± standard deviation over the splits."] if spread else []
        if len(self.methods) > 1:
            parts.append("The best of a row is bold.")
        return " ".join(filter(None, [*parts, self.marks_legend]))

    @property
    def marks_legend(self) -> str:
        if not any(score.mark for score in self.scores):
            return ""
        return (
            f"{CONTROL_MARKS['worse']} worse and {CONTROL_MARKS['better']} better than {self.control} "
            f"(corrected t-test, one-sided, p < {ALPHA})."
        )


@once_per_run
def score_table(results: Results) -> ScoreTable:
    """Tabulate the main metric, which is the one that is judged and tested."""
    return _table(results, results.metric, results.cells, against_control(results))


def further_tables(results: Results) -> list[ScoreTable]:
    """Tabulate each metric under `also`."""
    figures = {
        (row.dataset, row.method, row.metric): (row.mean, row.sd) for row in results.metrics.itertuples()
    }
    tables = []
    for name in results.record.config.also:
        cells = {}
        for key, cell in results.cells.items():
            mean, sd = figures.get((*key, name), (math.nan, math.nan))
            cells[key] = cell._replace(mean=mean, sd=sd, published=math.nan, corrected=math.nan, verdict="")
        tables.append(replace(_table(results, METRICS[name], cells, {}), tested=False))
    return tables


def _table(
    results: Results, metric: Metric, cells: Mapping[Key, SummaryRow], marks: Mapping[Key, str]
) -> ScoreTable:
    methods = list(results.record.config.methods)
    rows = [
        (dataset.label, _row(metric, [cells[name, method] for method in methods], marks))
        for name, dataset in results.record.datasets.items()
    ]
    return ScoreTable(metric, methods, rows, results.record.config.control)


def _row(metric: Metric, cells: Sequence[SummaryRow], marks: Mapping[Key, str]) -> list[Score]:
    """Data sets differ in scale, so each row has the decimals that its best figure needs."""
    means = [cell.mean for cell in cells if not math.isnan(cell.mean)]
    best = max(means, key=lambda mean: metric.sign * mean, default=math.nan)
    scores = []
    for cell in cells:
        own = cell.published if math.isnan(cell.mean) else cell.mean
        decimals = min(decimals_for(metric, best if means else own), decimals_for(metric, own) + 2)
        is_best = len(means) > 1 and number(cell.mean, decimals) == number(best, decimals_for(metric, best))
        verdict = Verdict.of("exact" if cell.verdict == "match" and cell.exact else cell.verdict, metric)
        mark = CONTROL_MARKS.get(marks.get((cell.dataset, cell.method), ""), "")
        scores.append(Score(cell, verdict, decimals, is_best, mark))
    return scores


def decimals_for(metric: Metric, figure: float) -> int:
    """Give the decimals for figures of this size. An R² near 0 needs no more than any other."""
    return metric.decimals(max(abs(figure), 20 * metric.least_tolerance))


def title(results: Results) -> str:
    return results.record.config.title or results.record.name


def citation(results: Results) -> str:
    """Say where the published figures come from, if the run has any."""
    published = results.record.config.published
    return f"Published figures: {(published.source or published.path).rstrip('.')}." if published else ""


def metric_heading(metric: Metric) -> str:
    """Name a metric with its unit, and with its direction if that is not the usual one."""
    unit = " in percent" if metric.percent else ""
    return capitalised(metric.title) + unit + ("" if metric.higher_is_better else " (lower is better)")


def protocols(results: Results) -> Counter[str]:
    """Count the data sets that each protocol has."""
    return Counter(dataset.protocol for dataset in results.record.datasets.values() if dataset.facts)


def caption(results: Results) -> str:
    """Name the metric and the protocol, and the data sets that have another."""
    heading, counts = metric_heading(results.metric), protocols(results)
    if not counts:
        return f"{heading}."
    (usual, _), *others = counts.most_common()
    if len(counts) > _MOST_PROTOCOLS:
        usual = "each data set's own protocol"
    elif others:
        usual += (
            f" ({'; '.join(f'for {_users(results, protocol)}, by {protocol}' for protocol, _ in others)})"
        )
    return f"{heading}, by {usual}, seed {results.record.config.cv.seed}."


def _users(results: Results, protocol: str) -> str:
    labels = [dataset.label for dataset in results.record.datasets.values() if dataset.protocol == protocol]
    return listed(labels) if len(labels) <= 4 else counted(len(labels), "data set")
