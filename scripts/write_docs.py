"""Fill the manual's generated blocks from the reference results and the code, and write the JSON Schema.

A block starts at a line `<!-- generated: FUNCTION ARGUMENT -->` and ends at `<!-- end -->`. FUNCTION is
one of this file's, or an import path. It returns the blocks of a document.
"""

import json
import re
import statistics
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from arpm_bench.analysis.agreement import judged_cells
from arpm_bench.config import library
from arpm_bench.config.schema import Config, CrossValidation, MethodEntry
from arpm_bench.config.starter import SCHEMA_FILE, schema_text
from arpm_bench.published.options import Published
from arpm_bench.report.document import Block, TextTable
from arpm_bench.report.folder import read_results
from arpm_bench.report.markdown import render_block, verdict_table
from arpm_bench.report.sections.claims import claim_reports
from arpm_bench.report.sections.grids import corrected_cells
from arpm_bench.report.sections.headline import headline
from arpm_bench.report.sections.leans import closeness
from arpm_bench.report.sections.scores import score_table
from arpm_bench.report.sections.verdicts import deviations_section
from arpm_bench.report.wording import number, signed
from arpm_bench.results.tables import Results
from scripts import papers, side_tables

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "results" / "reference"
_BLOCK = re.compile(r"^(<!-- generated: ([\w.]+) (\S+) -->\n).*?^(?=<!-- end -->)", re.DOTALL | re.MULTILINE)
_CONFIG_MODELS = {model.__name__: model for model in (Config, CrossValidation, MethodEntry, Published)}


@cache
def _results(name: str) -> Results:
    return read_results(REFERENCE / name)


def _table(header: Sequence[str], rows: Sequence[Sequence[Any]], labels: int = 1) -> TextTable:
    return TextTable(header, rows, "l" * labels + "r" * (len(header) - labels))


def answer(name: str) -> Sequence[Block]:
    return [" ".join(headline(_results(name)))]


def verdicts(name: str) -> Sequence[Block]:
    return [verdict_table(score_table(_results(name)))]


def scores(name: str) -> Sequence[Block]:
    table = score_table(_results(name))
    return [
        _table(["Data set", *table.methods], [[label, *(s.mean for s in row)] for label, row in table.rows])
    ]


def totals(name: str) -> Sequence[Block]:
    results = _results(name)
    means = results.wide()
    seconds = results.times.groupby("method")["seconds"].sum()[means.columns]
    rows = [[label, *map(number, row)] for label, row in [*means.iterrows(), ("Mean", means.mean())]]
    return [_table(["Data set", *means.columns], [*rows, ["CPU seconds", *(number(s, 0) for s in seconds)]])]


def columns(name: str) -> Sequence[Block]:
    results, kinds = _results(name), ["match", "close", "higher", "lower"]
    in_points, rows = results.metric.percent, []
    for lean in results.lean_details:
        own = [cell for cell in judged_cells(results) if cell.method == lean.method]
        counts = [str(sum(cell.verdict == kind for cell in own)) for kind in kinds]
        gap = statistics.fmean(cell.difference / (1 if in_points else cell.tolerance) for cell in own)
        outcome = "too few data sets"
        if lean.tested:
            least = f"{lean.detectable:.0%}" if lean.relative else f"{lean.detectable:.1f}"
            outcome = "yes" if lean.leans else f"no; {least} would show"
        rows.append([lean.method, *counts, signed(gap, 2), outcome])
    heading = "Mean difference" if in_points else "Mean difference, in tolerances"
    return [_table(["Column", *kinds, heading, "Leans"], rows), closeness(results)]


def deviations(name: str) -> Sequence[Block]:
    return deviations_section(_results(name), score_table(_results(name))).blocks


def claims(name: str) -> Sequence[Block]:
    reports = claim_reports(_results(name))
    rows = [
        [
            report.claim.says + (f" ({report.paper})" if report.paper else ""),
            *(finding.text for finding in report.findings.values()),
        ]
        for report in reports
    ]
    header = ["Claim", *(source.capitalize() for source in reports[0].findings)]
    return [_table(header, rows, len(header))]


def selection_bias(name: str) -> Sequence[Block]:
    rows = []
    for method, cells in corrected_cells(_results(name)).items():
        best, corrected = (
            statistics.fmean(getattr(c, field) for c in cells) for field in ("mean", "corrected")
        )
        worst = max(cells, key=lambda cell: cell.mean - cell.corrected)
        most = f"{number(worst.mean - worst.corrected)} ({worst.dataset})"
        rows.append([method, number(best, 2), number(corrected, 2), number(best - corrected, 2), most])
    return [_table(["Column", "Best", "Corrected", "Flattered by", "At most"], rows)]


def ideas(name: str) -> Sequence[Block]:
    results = _results(name)
    means, control = results.wide(), results.record.config.control
    is_parity = means.index.str.startswith("parity")
    real, parities = means[~is_parity], means[is_parity]
    rows = []
    for method in means:
        gains = real[method] - real[control]
        against = ["", ""] if method == control else [signed(gains.mean()), str((gains > 1e-9).sum())]
        rows.append([method, number(real[method].mean()), *against, *map(number, parities[method])])
    return [_table(["Column", "Mean", f"Against {control}", "Sets better", *parities.index], rows)]


def side(name: str) -> Sequence[Block]:
    study = json.loads((REFERENCE / "side-studies.json").read_text(encoding="utf-8"))[name]
    return side_tables.WRITERS[name](study)


def keys(name: str) -> Sequence[Block]:
    rows = []
    for key, field in _CONFIG_MODELS[name].model_fields.items():
        default = "required" if field.is_required() else json.dumps(field.default, default=lambda _: None)
        rows.append(
            [
                field.alias or key,
                "" if default in ("null", "{}", "[]", '""') else default.strip('"'),
                field.description or "",
            ]
        )
    return [_table(["Key", "Default", "Meaning"], rows, 3)]


_WRITERS: dict[str, Callable[[str], Sequence[Block]]] = {
    writer.__name__: writer
    for writer in (
        answer,
        verdicts,
        scores,
        totals,
        columns,
        deviations,
        claims,
        selection_bias,
        ideas,
        side,
        keys,
    )
} | {writer.__name__: writer for writer in papers.WRITERS}


def _published_figure(name: str) -> str:
    """Measured against published, from the report's page, as a file of its own."""
    page = (REFERENCE / name / "report.html").read_text(encoding="utf-8")
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    (body,) = (svg for svg in re.findall(r"(?s)<svg(.*?)</svg>", page) if ">Published accuracy" in svg)
    return f'<svg {spaces} font-family="DejaVu Sans, Verdana, sans-serif"{body}</svg>\n'


def generated() -> dict[Path, str]:
    """Each file as it should be."""

    def fill(match: re.Match[str]) -> str:
        opening, name, argument = match.groups()
        writer = _WRITERS.get(name) or resolve_name(name)
        return opening + "".join(f"\n{render_block(block)}\n" for block in writer(argument)) + "\n"

    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    files = {page: _BLOCK.sub(fill, page.read_text(encoding="utf-8")) for page in pages}
    files[ROOT / "docs" / "r2-published.svg"] = _published_figure("r2")
    files[library.SUMMARY] = papers.summary_text()
    return files | {ROOT / "configs" / SCHEMA_FILE: schema_text()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
