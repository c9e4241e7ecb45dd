"""The differences from the control, data set by data set."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arpm_bench.analysis.ablation import Difference, difference_on, difference_over
from arpm_bench.analysis.significance import ALPHA
from arpm_bench.comparison.gaps import LEAST_DATASETS
from arpm_bench.errors import InputError, suggest
from arpm_bench.metrics import Metric
from arpm_bench.report.document import Section, Styled, TextTable
from arpm_bench.report.sections.captions import metric_label
from arpm_bench.report.sections.scores import ScoreTable
from arpm_bench.report.wording import number
from arpm_bench.results.tables import Results


@dataclass(frozen=True)
class AblationRow:
    """A data set, or the mean over those of one metric."""

    label: str
    metric: Metric
    control_score: str
    differences: list[Styled]
    """One for each other method, bold if it is clear."""
    is_mean: bool = False


def other_methods(table: ScoreTable) -> list[str]:
    return [method for method in table.methods if method != table.control]


def with_variants(table: ScoreTable, variants: Sequence[str]) -> ScoreTable:
    """Keep the columns of the control and of these methods, in the order given."""
    for name in variants:
        if name not in table.methods:
            raise InputError(f'no method "{name}" for the ablation. {suggest(name, table.methods)}')
    if table.control not in table.methods:
        raise InputError(
            "an ablation needs a `control` that was run. Name one in the config, and run it again."
        )
    methods = list(dict.fromkeys([str(table.control), *variants]))
    if len(methods) < 2:
        raise InputError(
            f"{table.control} is the control. Name the methods to set against it in the ablation."
        )
    columns = [table.methods.index(method) for method in methods]
    rows = [(label, [scores[column] for column in columns]) for label, scores in table.rows]
    return replace(table, methods=methods, rows=rows)


def ablation_rows(results: Results, table: ScoreTable) -> list[AblationRow]:
    """Word the differences. There are none unless the control and some other method were measured."""
    control, others = table.control, other_methods(table)
    measured = {score.cell.method for score in table.scores if score.cell.status == "ok"}
    if control is None or control not in measured or len(measured) < 2:
        return []
    column, rows = table.methods.index(control), []
    for metric, part in table.by_metric.items():
        for label, scores in part.rows:
            own = scores[column]
            gaps = [difference_on(results, own.cell.dataset, method, control) for method in others]
            rows.append(AblationRow(label, metric, own.mean, [_worded(gap, own.decimals) for gap in gaps]))
        datasets = part.datasets_with_scores
        if len(datasets) >= LEAST_DATASETS and (means := part.means):
            gaps = [difference_over(results, datasets, method, control) for method in others]
            decimals = part.scores[0].decimals
            texts = [_worded(gap, decimals) for gap in gaps]
            rows.append(AblationRow("Mean", metric, number(means[column], decimals), texts, is_mean=True))
    return rows


def _worded(difference: Difference, decimals: int) -> Styled:
    reach = "" if math.isnan(difference.reach) else f" ± {number(difference.reach, decimals)}"
    return Styled(number(difference.size, decimals, "+") + reach, bold=difference.is_clear)


def ablation_legend(table: ScoreTable, rows: list[AblationRow]) -> str:
    text = (
        f"The score of {table.control}, and each other method's minus that, ± its 90% interval "
        "(corrected t over the splits). Bold where the interval leaves out zero, which is the test that "
        f"marks the table of scores (one-sided, p < {ALPHA})."
    )
    if any(row.is_mean for row in rows):
        text += " A mean has the 95% interval over the data sets, as a margin does."
    return text


def ablation_section(results: Results, table: ScoreTable) -> Section:
    rows = ablation_rows(results, table)
    title = f"Differences from {table.control}"
    if not rows:
        return Section(title, [])
    header = ["Data set", "Metric", str(table.control), *other_methods(table)]
    lines: list[list[Styled | str]] = [
        [row.label, metric_label(row.metric), row.control_score, *row.differences] for row in rows
    ]
    differences = TextTable(header, lines, "ll".ljust(len(header), "r"))
    return Section(title, [ablation_legend(table, rows), differences])
