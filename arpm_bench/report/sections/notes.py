"""What a reader should know beside the table. Each cause comes once, with the cells that share it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from arpm_bench.method import CellKey
from arpm_bench.report.sections.leans import capped_gaps, set_aside
from arpm_bench.report.sections.margins import capped_margins, missing_margins
from arpm_bench.report.sections.scores import labels_of
from arpm_bench.report.wording import counted, listed, sentence
from arpm_bench.results.tables import Results

_MOST_WARNINGS = 8
_MOST_NAMES = 4


def cautions(results: Results) -> list[str]:
    """List what a reader must know before trusting the table."""
    lines = [_changed_protocol(results), tuned_on_test(results), *failures(results)]
    lines += [*_causes(results, "unavailable"), *_causes(results, "not comparable"), *_warnings(results)]
    lines += map(str, results.wrong_perfects)
    lines += [capped_margins(results), capped_gaps(results), set_aside(results)]
    return list(filter(None, lines))


def failures(results: Results) -> list[str]:
    """Say why cells failed."""
    return _causes(results, "failed")


def remarks(results: Results, on_cells: bool = True) -> list[str]:
    """List what helps to weigh the table: notes on single cells, the tests and the data."""
    cell_notes = _cell_notes(results) if on_cells else []
    lines = [*cell_notes, missing_margins(results), *_missing_t_tests(results), *_oddities(results)]
    return list(filter(None, lines))


def tuned_on_test(results: Results) -> str:
    """Name the methods whose parameters were chosen with the help of test rows."""
    record = results.record
    methods = dict.fromkeys(
        method for name, method in results.cells if record.cell(name, method).tuned_on_test
    )
    if not methods:
        return ""
    names = "every method" if len(methods) == len(record.config.methods) > 1 else listed(methods)
    return f"Test rows took part in tuning {names}, so those scores are optimistic."


def tracebacks(results: Results) -> dict[str, str]:
    """Map each distinct traceback to the cells that it stopped."""
    cells: dict[str, list[CellKey]] = defaultdict(list)
    for key in results.cells:
        if traceback := results.record.cell(*key).traceback:
            cells[traceback].append(key)
    return {traceback: _where(results, keys) for traceback, keys in cells.items()}


def _where(results: Results, keys: Iterable[CellKey]) -> str:
    """Name cells. Methods that have the same data sets are named together."""
    datasets, methods = defaultdict(list), defaultdict(list)
    for dataset, method in keys:
        datasets[method].append(dataset)
    for method, own in datasets.items():
        is_everywhere = len(own) == len(results.record.datasets) > 1
        methods["every data set" if is_everywhere else listed(labels_of(results, own), _MOST_NAMES)].append(
            method
        )
    return "; ".join(f"{listed(names)} on {places}" for places, names in methods.items())


def _changed_protocol(results: Results) -> str:
    record = results.record
    if not record.protocol_changes:
        return ""
    verdicts = " The verdicts assume the paper's." if record.config.published else ""
    return f"The protocol was changed: {'; '.join(record.protocol_changes)}.{verdicts}"


def _causes(results: Results, verdict: str) -> list[str]:
    """Say why cells have a verdict. A cause that lies in the data names no methods."""
    cells: dict[str, list[CellKey]] = defaultdict(list)
    for key, cell in results.cells.items():
        if cell.verdict == verdict:
            cells[cell.reason].append(key)
    lines = []
    for reason, keys in cells.items():
        datasets = [dataset for dataset, _ in keys]
        is_of_the_data = verdict == "not comparable" or not results.record.datasets[datasets[0]].facts
        where = listed(labels_of(results, datasets)) if is_of_the_data else _where(results, keys)
        subject = f"{verdict.capitalize()}, {where}"
        lines.append(sentence(f"{subject}: {reason}" if reason else subject))
    return lines


def _warnings(results: Results) -> list[str]:
    counts: Counter[str] = Counter()
    methods: dict[str, dict[str, None]] = defaultdict(dict)
    for warning in results.record.warnings:
        counts[warning.message] += warning.count
        methods[warning.message][warning.method] = None
    lines = [
        sentence(f"{counted(count, 'warning')} from {listed(methods[message])}: {message}")
        for message, count in counts.most_common(_MOST_WARNINGS)
    ]
    if len(counts) > _MOST_WARNINGS:
        lines.append(f"manifest.json has {counted(len(counts) - _MOST_WARNINGS, 'more kind')} of warning.")
    return lines


def _cell_notes(results: Results) -> list[str]:
    cells: dict[str, list[CellKey]] = defaultdict(list)
    for key in results.cells:
        for note in results.record.cell(*key).notes:
            cells[note].append(key)
    return [sentence(f"{_where(results, keys)}: {note}") for note, keys in cells.items()]


def _missing_t_tests(results: Results) -> list[str]:
    """Say why data sets have no t-test, if a control or a claim asks for one."""
    config = results.record.config
    if not config.control and not any(claim.compare for claim in config.claims):
        return []
    labels = defaultdict(list)
    for dataset in results.record.datasets.values():
        if dataset.no_t_test:
            labels[dataset.no_t_test].append(dataset.label)
    return [sentence(f"No t-test on {listed(own, _MOST_NAMES)}: {reason}") for reason, own in labels.items()]


def _oddities(results: Results) -> list[str]:
    return [
        f"{dataset.label}: {' '.join(map(sentence, dataset.oddities))}"
        for dataset in results.record.datasets.values()
        if dataset.oddities
    ]
