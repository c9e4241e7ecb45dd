"""A starter config for a paper's table: all that the table tells, and a TODO for the rest."""

import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import yaml

from arpm_bench.config.stand_ins import stand_in
from arpm_bench.config.starter import SCHEMA_FILE, require_new, write_starter
from arpm_bench.data import catalogue
from arpm_bench.metrics import DEFAULT_METRICS, METRICS, Metric, TaskType
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_bare_table, wide_csv
from arpm_bench.published.table import PaperTable
from arpm_bench.published.words import (
    bracketed_metric,
    kind,
    metrics_in,
    named_metric,
    plain_name,
    plain_spelling,
)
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
    words = {entry.dataset: entry.metric or bracketed_metric(entry.dataset) for entry in table.entries}
    own = {dataset: metric for dataset, text in words.items() if (metric := _metric_in(text))}
    stated = _stated_metric(table) or next(iter(own.values()), None)
    metric = stated or DEFAULT_METRICS["classification"]
    matches = _matches({printed: own.get(printed, stated) for printed in table.datasets})
    tasks = sorted({own.get(printed, metric).task for printed in table.datasets})

    yield f"# yaml-language-server: $schema={SCHEMA_FILE}"
    yield f"title: {_yaml(table.path.stem)}  # TODO: the paper, and the number of its table"
    yield ""
    yield "datasets:  # TODO: compare each shape with the paper's, since a name can mislead"
    for printed in table.datasets:
        yield _dataset_line(printed, matches.get(printed, []), own.get(printed))
    yield ""
    if table.caption:
        yield from textwrap.wrap(
            f"The caption: {printable(table.caption)}", 100, initial_indent="# ", subsequent_indent="# "
        )
    yield "cv: {folds: 10, repeats: 1, seed: 0}  # TODO: the paper's, such as {holdout: 0.1, repeats: 100}"
    if tasks != ["classification"]:
        yield f"task: {'mixed' if len(tasks) > 1 else tasks[0]}"
    if len(tasks) == 1:
        origin = "confirm what the table's words suggest" if stated else "the table does not say"
        yield f"metric: {metric.name}  # TODO: {origin}"
    for task in get_args(TaskType):
        names = ", ".join(name for name, other in METRICS.items() if other.task == task)
        yield from textwrap.wrap(
            f"Under `task: {task}`: {names}", 100, initial_indent="# ", subsequent_indent="#   "
        )
    yield ""
    yield from _method_lines(table.methods, tasks)
    yield ""
    yield from _published_lines(table, figures, metric)


def _method_lines(methods: list[str], tasks: list[TaskType]) -> Iterator[str]:
    """Suggest a stand-in for each usual name. The other methods stay rivals, with their printed figures."""
    rivals = [method for method in methods if not all(stand_in(method, task) for task in tasks)]
    yield "methods:  # Each may have params, a grid, and scale: standard, minmax or none."
    for method in methods:
        if method in rivals:
            yield f"  # {_yaml(method)}: {{estimator: MODULE.CLASS}}  # Until then a rival, as printed."
            continue
        yield f"  {_yaml(method)}:  # TODO: a stand-in, chosen by its name; give it the paper's settings"
        keys = dict(stand_in(method, tasks[0]) or {})
        if len(tasks) > 1:
            keys["per_task"] = {"regression": stand_in(method, "regression")}
        for key, value in keys.items():
            text = (
                value
                if isinstance(value, str)
                else yaml.safe_dump(value, default_flow_style=True, width=1000)
            )
            yield f"    {key}: {text.strip()}"
    if rivals == methods:
        yield "  Standard forest: {standard: forest}  # TODO: or one of the paper's; a run needs a method"
    if rivals:
        yield f"# control: {_yaml(rivals[-1])}  # TODO: the paper's own method, to judge its margins"


def _published_lines(table: PaperTable, figures: str, metric: Metric) -> Iterator[str]:
    yield "published:"
    yield f"  path: {_yaml(figures)}"
    yield "  methods_in: columns"
    yield "  rivals: true  # The methods that are not run above are compared as printed."
    yield "  subset: true  # The data sets that are not listed above are left out."
    if doubted := [name for name in (*table.datasets, *table.methods) if kind(name) != "name"]:
        yield f"  keep: [{', '.join(map(_yaml, doubted))}]"
    means = [
        abs(entry.numbers.mean) for entry in table.entries if entry.numbers and not entry.numbers.percent_sign
    ]
    if metric.percent and not metric.higher_is_better and means and max(means) <= 1:
        yield "  # unit: fraction  # TODO: or percent, if 0.5 means half a percent"


def _stated_metric(table: PaperTable) -> Metric | None:
    """The one metric that the heading of the figures names, or else the caption."""
    return _metric_in(table.measure) or _metric_in(table.corner) or _metric_in(table.caption)


def _metric_in(text: str) -> Metric | None:
    """The metric that a text names, if it names just one, and that is one of ours."""
    if named := named_metric(text):
        return named
    mentioned = metrics_in(text)
    return METRICS.get(mentioned.pop()) if len(mentioned) == 1 else None


def _matches(metrics: dict[str, Metric | None]) -> dict[str, list[str]]:
    """For each printed name that the catalogue knows, the sets that it may mean, the likeliest first."""
    matches: dict[str, list[str]] = {}
    for printed, metric in metrics.items():
        taken = {names[0] for names in matches.values()}
        candidates = [name for name in _candidates(printed, metric) if name not in taken]
        if candidates:
            matches[printed] = candidates
    return matches


def _candidates(printed: str, metric: Metric | None) -> list[str]:
    sets = catalogue.contents().sets
    wanted = plain_spelling(plain_name(printed))
    if catalogue.parity_bits(wanted):
        return [wanted]
    by_name = [name for name in sets if plain_spelling(name) == wanted]
    by_alias = [name for name, entry in sets.items() if wanted in map(plain_spelling, entry.aliases)]
    plain = dict.fromkeys(sets[name].plain or name for name in by_name + by_alias)
    return [name for name in plain if metric is None or sets[name].task == metric.task]


def _dataset_line(printed: str, candidates: list[str], metric: Metric | None) -> str:
    if not candidates:
        return (
            f"  # - {{name: {_yaml(printed)}, path: FILE}}  # TODO: not in the catalogue; or use openml: ID"
        )
    name, *others = candidates
    keys = "" if name == printed else f", label: {_yaml(printed)}"
    if metric:
        keys += f", metric: {metric.name}"
    entry = f"{{name: {name}{keys}}}" if keys else name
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
