"""The data set x method table, as every format shows it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from arpm_bench.analysis.contrasts import against_control
from arpm_bench.analysis.significance import ALPHA
from arpm_bench.analysis.verdicts import DEVIATING, JUDGED
from arpm_bench.method import CellKey
from arpm_bench.metrics import Metric
from arpm_bench.report.sections.captions import metrics_heading
from arpm_bench.report.sections.memo import once_per_run
from arpm_bench.report.wording import number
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


@dataclass(frozen=True)
class ShownVerdict:
    """A verdict as a reader sees it."""

    name: str
    """As in summary.csv, or "exact"."""
    tone: str
    """match, close, better, worse, or none."""

    @classmethod
    def of(cls, name: str, metric: Metric) -> "ShownVerdict":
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
class ShownScore:
    """A cell, with its figures as text."""

    cell: SummaryRow
    metric: Metric
    verdict: ShownVerdict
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
    """A table of scores. Rows that have the same metric stand together."""

    methods: list[str]
    rows: list[tuple[str, list[ShownScore]]]
    """Each data set's label, with a score for each method."""
    control: str | None
    tested: bool = True
    """Only the main metric's scores are tested against the control."""

    @property
    def scores(self) -> list[ShownScore]:
        return [score for _, row in self.rows for score in row]

    @property
    def by_cell(self) -> dict[CellKey, ShownScore]:
        return {(score.cell.dataset, score.cell.method): score for score in self.scores}

    @property
    def by_metric(self) -> dict[Metric, "ScoreTable"]:
        """The table in parts, each with the rows of one metric."""
        metrics = dict.fromkeys(score.metric for score in self.scores)
        return {
            metric: replace(self, rows=[(label, row) for label, row in self.rows if row[0].metric == metric])
            for metric in metrics
        }

    @property
    def is_mixed(self) -> bool:
        return len({score.metric for score in self.scores}) > 1

    @property
    def datasets_with_scores(self) -> list[str]:
        return list(dict.fromkeys(score.cell.dataset for score in self.scores if score.cell.status == "ok"))

    @property
    def means(self) -> list[float]:
        """Each method's mean over the data sets with scores, or NaN if it lacks one of them.

        Empty unless there are several, under one metric in percent. Other figures have scales of their own.
        """
        datasets, scores = self.datasets_with_scores, self.by_cell
        if self.is_mixed or len(datasets) < 2 or not self.scores[0].metric.percent:
            return []
        return [fmean(scores[name, method].cell.mean for name in datasets) for method in self.methods]

    @property
    def heading(self) -> str:
        untested = f", not tested against {self.control}" if self.control and not self.tested else ""
        return metrics_heading(list(self.by_metric)) + untested

    @property
    def has_published(self) -> bool:
        return any(not math.isnan(score.cell.published) for score in self.scores)

    @property
    def verdicts(self) -> list[ShownVerdict]:
        """Those that occur and need a legend, best first."""
        used = dict.fromkeys(score.verdict for score in self.scores)
        return [verdict for name in _SIGNS for verdict in used if verdict.name == name]

    @property
    def is_judged(self) -> bool:
        return any(score.cell.verdict in JUDGED for score in self.scores)

    @property
    def legend(self) -> str:
        """What the figures of a cell are."""
        if not any(score.sd for score in self.scores):
            return self.legend_without_spread
        return f"Mean ± standard deviation over the splits. {self.legend_without_spread}".strip()

    @property
    def legend_without_spread(self) -> str:
        bold = "The best on each data set is bold." if len(self.methods) > 1 else ""
        return f"{bold} {self.marks_legend}".strip()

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
    """Tabulate each data set's main metric, which is the one that is judged and tested."""
    record, marks = results.record, against_control(results)
    methods = list(record.config.methods)
    rows = [
        (
            record.datasets[name].label,
            _row(metric, [results.cells[name, method] for method in methods], marks),
        )
        for metric in record.main_metrics
        for name in record.datasets_of(metric)
    ]
    return ScoreTable(methods, rows, record.config.control)


def further_tables(results: Results) -> list[ScoreTable]:
    """Tabulate each metric under `also`, on the data sets that it fits."""
    record = results.record
    methods = list(record.config.methods)
    figures = {
        (row.dataset, row.method, row.metric): (row.mean, row.sd) for row in results.metrics.itertuples()
    }

    def cell_of(dataset: str, method: str, metric: Metric) -> SummaryRow:
        mean, sd = figures.get((dataset, method, metric.name), (math.nan, math.nan))
        main = results.cells[dataset, method]
        return main._replace(mean=mean, sd=sd, published=math.nan, corrected=math.nan, verdict="")

    rows: dict[Metric, list[tuple[str, list[ShownScore]]]] = {}
    for name, dataset in record.datasets.items():
        for metric in record.also_of(name):
            cells = [cell_of(name, method, metric) for method in methods]
            rows.setdefault(metric, []).append((dataset.label, _row(metric, cells, {})))
    return [ScoreTable(methods, own, record.config.control, tested=False) for own in rows.values()]


def with_decimals(table: ScoreTable, decimals: int) -> ScoreTable:
    """Give every figure that many decimals. Those that then print as the row's best does are bold too."""
    rows = []
    for label, scores in table.rows:
        best = _best(scores[0].metric, [score.cell for score in scores])
        is_contest = any(score.best for score in scores)
        bold = [
            is_contest and number(score.cell.mean, decimals) == number(best, decimals) for score in scores
        ]
        rows.append(
            (label, [replace(s, decimals=decimals, best=b) for s, b in zip(scores, bold, strict=True)])
        )
    return replace(table, rows=rows)


def _best(metric: Metric, cells: Sequence[SummaryRow]) -> float:
    means = [cell.mean for cell in cells if not math.isnan(cell.mean)]
    return max(means, key=lambda mean: metric.sign * mean, default=math.nan)


def _row(metric: Metric, cells: Sequence[SummaryRow], marks: Mapping[CellKey, str]) -> list[ShownScore]:
    """Word one data set's cells. Data sets differ in scale, so each has the decimals that its best needs."""
    best = _best(metric, cells)
    n_measured = sum(not math.isnan(cell.mean) for cell in cells)
    scores = []
    for cell in cells:
        own = cell.published if math.isnan(cell.mean) else cell.mean
        decimals = min(decimals_for(metric, best if n_measured else own), decimals_for(metric, own) + 2)
        is_best = n_measured > 1 and number(cell.mean, decimals) == number(best, decimals_for(metric, best))
        verdict = ShownVerdict.of("exact" if cell.verdict == "match" and cell.exact else cell.verdict, metric)
        mark = CONTROL_MARKS.get(marks.get((cell.dataset, cell.method), ""), "")
        scores.append(ShownScore(cell, metric, verdict, decimals, is_best, mark))
    return scores


def decimals_for(metric: Metric, figure: float) -> int:
    """Give the decimals for figures of this size. An R² near 0 needs no more than any other."""
    return metric.decimals(max(abs(figure), 20 * metric.least_tolerance))


def labels_of(results: Results, datasets: Iterable[str]) -> list[str]:
    """Give the label of each distinct data set."""
    return [results.record.datasets[name].label for name in dict.fromkeys(datasets)]
