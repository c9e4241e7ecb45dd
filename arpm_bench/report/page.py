"""report.html, one file with no script and nothing to fetch, and its opening as a notebook shows it."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import jinja2

from arpm_bench.analysis.contrasts import contrast
from arpm_bench.method import CellKey
from arpm_bench.report.document import Items, Section
from arpm_bench.report.plots import agreement, leaderboard, times, tuning
from arpm_bench.report.plots.cache import Picture, picture_of
from arpm_bench.report.sections.ablation import ablation_section
from arpm_bench.report.sections.captions import caption, citation, metric_label, title
from arpm_bench.report.sections.claims import claims_section
from arpm_bench.report.sections.grids import grids_section
from arpm_bench.report.sections.headline import asks_who_wins, headline, summary_sections
from arpm_bench.report.sections.leaderboard import leaderboard_section
from arpm_bench.report.sections.leans import agreement_section
from arpm_bench.report.sections.margins import margins_section
from arpm_bench.report.sections.notes import cautions, remarks
from arpm_bench.report.sections.provenance import datasets_section, repeat_section, seconds_text, time_section
from arpm_bench.report.sections.scores import ScoreTable, ShownScore, further_tables, score_table
from arpm_bench.report.sections.statistics import ranking_of, statistics_section
from arpm_bench.report.sections.verdicts import deviations_section, tolerance_rule
from arpm_bench.report.wording import between_joints, counted, p_value, point_text
from arpm_bench.results.tables import Results
from arpm_bench.text import printable

_LONGEST_WORD = 20

_MOST_POINTS = 5
_MOST_FOLDS = 500


@dataclass(frozen=True)
class _Details:
    """What a cell shows when it is opened."""

    facts: dict[str, str]
    points: list[str]
    folds: list[str]
    """A line of scores for each repeat."""
    notes: list[str]
    traceback: list[str]


def render_page(results: Results) -> tuple[str, list[Picture]]:
    """Make the page, and the pictures that it shows."""
    table = score_table(results)
    ranking = ranking_of(results)
    notes = remarks(results)
    board = (leaderboard_section(results), leaderboard.leaderboard_charts(results))
    margins = (margins_section(results), leaderboard.margin_charts(results))
    gaps = agreement.published_charts(results) + agreement.difference_charts(results)
    curves = tuning.search_charts(results) + tuning.parameter_charts(results)
    sections = [
        *([board, margins] if asks_who_wins(results) else [margins]),
        (deviations_section(results, table), []),
        (claims_section(results), agreement.claim_charts(results)),
        (agreement_section(results), gaps),
        *([] if asks_who_wins(results) else [board]),
        (statistics_section(ranking), leaderboard.rank_charts(ranking)),
        (ablation_section(results, table), []),
        (Section("Tuning", []), curves),
        (grids_section(results), agreement.bias_charts(results) + tuning.grid_charts(results)),
        (time_section(results), times.time_charts(results)),
        (datasets_section(results), []),
        (Section("Notes", [Items(notes)] if notes else []), []),
        (repeat_section(results), []),
    ]
    drawn = [(part, list(map(picture_of, charts))) for part, charts in sections if part.blocks or charts]
    page = _render("report.html", results, table, details=_details(results, table), sections=drawn)
    return page, [picture for _, pictures in drawn for picture in pictures]


def render_notebook(results: Results) -> str:
    """Make the answer and the coloured tables, as a fragment whose style touches nothing around it."""
    more = {"remarks": remarks(results), "sections": summary_sections(results)}
    return _render("notebook.html", results, score_table(results), **more)


def _render(template: str, results: Results, table: ScoreTable, **more: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("arpm_bench.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["metric_label"] = metric_label
    environment.filters["parts"] = _parts
    return environment.get_template(template).render(
        title=title(results),
        citation=citation(results),
        headline=headline(results),
        caption=caption(results),
        table=table,
        further_tables=further_tables(results),
        tolerance_rule=tolerance_rule(results),
        cautions=cautions(results),
        **more,
    )


def _parts(text: str) -> list[str]:
    """Cut text at the joints of its names, if one of them is too long for a phone's line."""
    text = printable(text)
    return between_joints(text) if any(len(word) > _LONGEST_WORD for word in text.split()) else [text]


def _details(results: Results, table: ScoreTable) -> dict[CellKey, _Details]:
    scores = table.by_cell
    times = {(row.dataset, row.method): row for row in results.times.itertuples()}
    repeats: dict[CellKey, dict[int, list[str]]] = {key: {} for key in scores}
    points: dict[CellKey, Counter[str]] = {key: Counter() for key in scores}
    columns = (results.folds[name].tolist() for name in ("dataset", "method", "repeat", "score", "point"))
    for dataset, method, repeat, figure, point in zip(*columns, strict=True):
        repeats[dataset, method].setdefault(repeat, []).append(scores[dataset, method].format(figure))
        points[dataset, method][point] += 1
    details = {}
    for key, score in scores.items():
        count, stored = points[key].total(), results.record.cell(*key)
        lines = [" ".join(line) for line in repeats[key].values()]
        if count == len(lines):
            lines = [" ".join(lines)] if lines else []
        details[key] = _Details(
            facts=_facts(results, score, times.get(key)),
            points=_chosen(points[key]),
            folds=lines if count <= _MOST_FOLDS else [f"folds.csv has all {count:,}."],
            notes=list(stored.notes),
            traceback=stored.traceback.splitlines(),
        )
    return details


def _facts(results: Results, score: ShownScore, time: Any) -> dict[str, str]:
    """Name the figures of a cell, with one more digit than the table has."""
    cell, config = score.cell, results.record.config

    def with_spread(mean: float, sd: float) -> str:
        return score.format(mean, 1) + ("" if math.isnan(sd) else f" ± {score.format(sd, 1)}")

    published_sd = "" if math.isnan(cell.published_sd) else f" ± {cell.published_sd:g}"
    facts = {
        "Measured": with_spread(cell.mean, cell.sd),
        "Bias-corrected": score.format(cell.corrected, 1),
        "Published": "-" if math.isnan(cell.published) else f"{cell.published:g}{published_sd}",
        "Difference": score.format(cell.difference, 1, "+"),
        "Tolerance": score.format(cell.tolerance, 1),
        "Verdict": score.verdict.words if config.published or cell.status != "ok" else "-",
        "Reason": cell.reason or "-",
        "Protocol": results.record.datasets[cell.dataset].protocol or "-",
    }
    if time and cell.status == "ok":
        facts["Time in all"] = seconds_text(time.seconds)
        facts["Final fits"] = seconds_text(time.fit_seconds)
        facts["Prediction"] = seconds_text(time.predict_seconds)
    control = config.control
    if control and control != cell.method and (test := contrast(results, cell.dataset, control, cell.method)):
        t, p = test
        facts["Control"] = f"p = {p_value(p)} in the test that {control} is better (corrected t = {t:.2f})"
    return {name: text for name, text in facts.items() if text != "-"}


def _chosen(points: Counter[str]) -> list[str]:
    """List the grid points that won most often."""
    if not any(points):
        return []
    if len(points) == 1:
        return [point_text(point) for point in points]
    lines = [
        f"{point_text(point)} in {counted(count, 'split')}"
        for point, count in points.most_common(_MOST_POINTS)
    ]
    rest = len(points) - _MOST_POINTS
    return [*lines, f"{counted(rest, 'other setting')}, in folds.csv"] if rest > 0 else lines
