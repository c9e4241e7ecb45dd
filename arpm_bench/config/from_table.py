"""A starter config for a paper's table: all that the table tells, and a TODO for the rest."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import yaml

from arpm_bench.config.starter import SCHEMA_FILE, require_new, write_starter
from arpm_bench.data import catalogue
from arpm_bench.metrics import DEFAULT_METRICS, METRICS, Metric, Task
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_bare_table, wide_csv
from arpm_bench.published.table import PaperTable
from arpm_bench.published.words import fold, named_metric, plain_name
from arpm_bench.text import printable


def write_from_table(path: Path, source: Path, choices: Choices) -> Path:
    """Write the config, and beside it the table as a clean CSV, whose path is returned."""
    figures = path.with_name(f"{path.stem}-published.csv")
    require_new(path)
    require_new(figures)
    table = read_bare_table(source, choices)
    write_starter(path, "\n".join(_lines(table, figures.name)) + "\n")
    figures.write_text(wide_csv(table, whole=True), encoding="utf-8")
    return figures


def _lines(table: PaperTable, figures: str) -> Iterator[str]:
    stated = _stated_metric(table)
    metric = stated or DEFAULT_METRICS["classification"]
    matches = _matches(table.datasets, stated)
    unmatched = [printed for printed in table.datasets if printed not in matches]

    yield f"# yaml-language-server: $schema={SCHEMA_FILE}"
    yield f"title: {_yaml(table.path.stem)}  # TODO: the paper, and the number of its table"
    yield ""
    yield "datasets:  # TODO: compare each shape with the paper's, since a name can mislead"
    for printed in table.datasets:
        yield _dataset_line(printed, matches.get(printed, []))
    yield ""
    if table.caption:
        yield from textwrap.wrap(
            f"The caption: {printable(table.caption)}", 100, initial_indent="# ", subsequent_indent="# "
        )
    yield "cv: {folds: 10, repeats: 1, seed: 0}  # TODO: the paper's, such as {holdout: 0.1, repeats: 100}"
    if metric.task != DEFAULT_METRICS["classification"].task:
        yield f"task: {metric.task}"
    origin = "confirm what the table's words suggest" if stated else "the table does not say"
    yield f"metric: {metric.name}  # TODO: {origin}"
    for task in get_args(Task):
        names = ", ".join(name for name, other in METRICS.items() if other.task == task)
        yield from textwrap.wrap(
            f"Under `task: {task}`: {names}", 100, initial_indent="# ", subsequent_indent="#   "
        )
    yield ""
    yield "methods:  # Each may also have params, a grid, and scale: standard, minmax or none."
    for method in table.methods:
        yield f"  {_yaml(method)}:"
        yield "    estimator:  # TODO: such as sklearn.svm.SVC; or move the method to published.ignore"
    yield ""
    yield from _published_lines(table, figures, metric, unmatched)


def _published_lines(table: PaperTable, figures: str, metric: Metric, unmatched: list[str]) -> Iterator[str]:
    yield "published:"
    yield f"  path: {_yaml(figures)}"
    yield "  methods_in: columns"
    means = [
        abs(entry.numbers.mean) for entry in table.entries if entry.numbers and not entry.numbers.percent_sign
    ]
    if metric.percent and not metric.higher_is_better and means and max(means) <= 1:
        yield "  # unit: fraction  # TODO: or percent, if 0.5 means half a percent"
    note = (
        "  # TODO: take out each set that you add above" if unmatched else "  # what the config does not run"
    )
    yield f"  ignore: [{', '.join(map(_yaml, unmatched))}]{note}"


def _stated_metric(table: PaperTable) -> Metric | None:
    """The one metric that the heading of the figures names, or else the caption."""
    for text in (table.measure, table.corner, table.caption):
        mentioned = [named] if (named := named_metric(text)) else _metrics_mentioned(text)
        if len(mentioned) == 1:
            return mentioned[0]
    return None


def _metrics_mentioned(caption: str) -> list[Metric]:
    """The metrics that a sentence names. "Mean squared error" does not name the error rate as well."""
    text = re.sub(r"(standard|std) err\w*", "", " ".join(re.findall(r"[^\W_]+", caption.casefold())))
    text = text.replace("misclassification rate", "error rate")
    phrases = {
        plain_name(phrase): metric for metric in METRICS.values() for phrase in (metric.name, metric.title)
    }
    mentioned = {}
    for phrase in sorted(phrases, key=len, reverse=True):
        text, count = re.subn(rf"\b{re.escape(phrase)}s?\b", "", text)
        if count:
            mentioned[phrases[phrase].name] = phrases[phrase]
    return list(mentioned.values())


def _matches(printed_names: list[str], metric: Metric | None) -> dict[str, list[str]]:
    """For each printed name that the catalogue knows, the sets that it may mean, the likeliest first."""
    matches: dict[str, list[str]] = {}
    for printed in printed_names:
        taken = {names[0] for names in matches.values()}
        candidates = [name for name in _candidates(printed, metric) if name not in taken]
        if candidates:
            matches[printed] = candidates
    return matches


def _candidates(printed: str, metric: Metric | None) -> list[str]:
    sets = catalogue.contents().sets
    wanted = fold(plain_name(printed))
    if catalogue.parity_bits(wanted):
        return [wanted]
    by_name = [name for name in sets if fold(name) == wanted]
    by_alias = [name for name, entry in sets.items() if wanted in map(fold, entry.aliases)]
    plain = dict.fromkeys(sets[name].plain or name for name in by_name + by_alias)
    return [name for name in plain if metric is None or sets[name].task == metric.task]


def _dataset_line(printed: str, candidates: list[str]) -> str:
    if not candidates:
        return (
            f"  # - {{name: {_yaml(printed)}, path: FILE}}  # TODO: not in the catalogue; or use openml: ID"
        )
    name, *others = candidates
    entry = name if name == printed else f"{{name: {name}, label: {_yaml(printed)}}}"
    alternatives = "".join(f"; TODO: or {other} ({_describe(other)})" for other in others)
    return f"  - {entry}  # {_describe(name)}{alternatives}"


def _describe(name: str) -> str:
    if bits := catalogue.parity_bits(name):
        return f"{2**bits} rows, {bits} features, 2 classes"
    entry = catalogue.contents().sets[name]
    nouns = {"N": "rows", "d": "features", "K": "classes"}
    shape = [f"{entry.shape[key]} {noun}" for key, noun in nouns.items() if key in entry.shape]
    return f"{entry.title}: {', '.join(shape)}"


def _yaml(text: str) -> str:
    """The text as YAML, in quotes unless it is a plain word that reads back as itself."""
    is_plain = re.fullmatch(r"[A-Za-z][\w.+ -]*", text) and yaml.safe_load(text) == text
    return text if is_plain else json.dumps(printable(text), ensure_ascii=False)
