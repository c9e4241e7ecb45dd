"""Step 2, for a long table: a column of data sets, a column of methods, and a column of figures."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence

from arpm_bench.errors import InputError, suggest
from arpm_bench.published import words
from arpm_bench.published.cells import decimals, means, with_spread
from arpm_bench.published.choices import Choices
from arpm_bench.published.reading.columns import HeadedColumn, columns_of, group_labels
from arpm_bench.published.reading.matrix import SECTION, Level, Matrix, Printed, Strip
from arpm_bench.published.reading.outline import HeadedRows
from arpm_bench.text import quoted

_DATASETS = Level("rows", 0, "dataset")
_METHODS = Level("columns", 0, "method")
_Cells = list[tuple[str, ...]]
_PROGRAMS = {"task_id": "datasets", "dataset_id": "datasets", "learner_id": "methods", "framework": "methods"}


def add_long(matrix: Matrix, blocks: Sequence[HeadedRows], choices: Choices) -> bool:
    """Turn a long table into the matrix, with its data sets in the rows. Give False if it is not long."""
    header = blocks[0].header
    body = [row for block in blocks if block.header[-1].cells == header[-1].cells for row in block.body]
    sections = [section for block in blocks for section in block.sections]
    columns = columns_of(HeadedRows(header, body))
    datasets = _column(matrix, columns, "datasets", choices)
    methods = _column(matrix, columns, "methods", choices)
    others = [column for column in columns if column.title and column not in (datasets, methods)]
    is_told = choices.column or choices.dataset_column or choices.method_column
    if is_told and not (datasets and methods):
        raise InputError(
            f"{matrix.place}: {choices.option('column')} is for a long table. Name its columns of names with "
            f"{choices.option('dataset_column')} and {choices.option('method_column')}; or, in a wide table, "
            f"choose with {choices.option('part')}."
        )
    if not datasets or not methods or (not is_told and _only_groups(datasets, methods, others)):
        return False
    if len(body) < len(sections):
        raise InputError(f"{matrix.path}:{blocks[1].header[0].line}: a second header. Remove its rows.")
    figures = _figure_column(matrix, others, choices)
    others.remove(figures)
    matrix.is_long = True
    matrix.measure = figures.title
    if others:
        matrix.notes.append(f"the figures are those under {quoted(figures.title)}")

    outer, inner = sorted([datasets, methods], key=columns.index)
    labels = {_DATASETS: list(datasets.cells), _METHODS: list(methods.cells), SECTION: sections}
    labels[_DATASETS if outer is datasets else _METHODS] = group_labels(outer, inner.cells)
    if methods.heading == "learner_id":  # mlr3 puts the kind of task before each name.
        labels[_METHODS] = [re.sub(r"^(classif|regr)\.", "", name) for name in labels[_METHODS]]
    repeats = [column.cells for column in others if words.heads(column.title) == "repeats"]
    is_unsaid = words.heads(figures.title) == "scores" and not words.direction(figures.title)
    for depth, column in enumerate(others, -len(others)):
        # A further column of words may tell the rows of one cell apart, or name the metric of "score".
        known = [*labels.values(), *repeats]
        tells_apart = len(set(zip(*known, strict=True))) < len(set(zip(*known, column.cells, strict=True)))
        if column.is_text and (tells_apart or (is_unsaid and words.heads(column.title) == "metrics")):
            labels[Level("rows", depth, column.heading)] = group_labels(column, inner.cells)
    cells = [Printed(row.line, text) for row, text in zip(body, _with_spreads(figures, others), strict=True)]
    _pivot(matrix, labels, repeats, cells)
    return True


def _column(matrix: Matrix, columns: list[HeadedColumn], of: str, choices: Choices) -> HeadedColumn | None:
    """Find the column of "datasets", "methods" or "figures" that an option names, or else a heading."""
    key = {"datasets": "dataset_column", "methods": "method_column", "figures": "column"}[of]
    titles = [column.title for column in columns]
    if (title := getattr(choices, key)) in titles:
        return columns[titles.index(title)]
    if title is not None:
        offer = suggest(title, titles)
        raise InputError(f'{matrix.place}: {choices.option(key)}: no column "{title}". {offer}')
    # Beside "Data set", "Task" and "Domain" say what kind each is. Programs write task_id and framework.
    columns = sorted(columns, key=lambda column: not column.heading.lower().startswith("data"))
    plain = [column for column in columns if words.heads(column.heading) == of]
    coded = [column for column in columns if _PROGRAMS.get(column.heading.lower()) == of]
    return next(iter(plain or coded), None)


def _only_groups(datasets: HeadedColumn, methods: HeadedColumn, others: list[HeadedColumn]) -> bool:
    """Whether "Task" or "Data" only groups methods that have a row each, and a column for each data set."""
    titles = [column.title for column in others if not column.is_text]
    are_scores = words.mentions(" ".join(titles), words.MEASURES) or "scores" in map(words.heads, titles)
    one_row_each = len(set(methods.cells)) == len(methods.cells) and len(set(datasets.cells)) > 1
    return one_row_each and len(titles) > 1 and not are_scores


def _figure_column(matrix: Matrix, columns: list[HeadedColumn], choices: Choices) -> HeadedColumn:
    """Give the column that the user named, or else the only likely one."""
    if named := _column(matrix, columns, "figures", choices):
        return named
    titles = {column.title: column for column in columns if not choices.ignores(column.title)}
    holds = {title: words.heads(title) for title in titles if words.heads(title) != "spreads"}
    numeric = [title for title in holds if not titles[title].is_text]
    likely = (
        [title for title in holds if words.plain_spelling(title) in map(words.plain_spelling, choices.part)]
        or [title for title in holds if choices.metric and words.named_metric(title) is choices.metric]
        or [title for title in holds if holds[title] == "scores"]
        or [title for title in numeric if holds[title] not in ("repeats", "numbering")]
        or list(holds)
    )
    if len(likely) != 1:
        advice = f"Set {choices.option('column')} to one of: {', '.join(titles)}" if likely else "Add one"
        raise InputError(f"{matrix.place}: which column has the figures? {advice}.")
    return titles[likely[0]]


def _with_spreads(figures: HeadedColumn, others: list[HeadedColumn]) -> Sequence[str]:
    spreads = [column for column in others if words.heads(column.title) == "spreads"]
    if len(spreads) > 1:
        stem = words.plain_name(figures.title).removesuffix(" mean")
        spreads = [column for column in spreads if words.plain_name(column.title).startswith(f"{stem} ")]
    return list(map(with_spread, figures.cells, spreads[0].cells)) if spreads else figures.cells


def _pivot(matrix: Matrix, labels: dict[Level, list[str]], repeats: _Cells, cells: list[Printed]) -> None:
    """Put each cell into the row of its labels and the column of its method."""
    methods = labels.pop(_METHODS)
    columns = {method: Strip({_METHODS: method}) for method in methods}
    runs: dict[tuple[str, ...], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, key in enumerate(zip(*labels.values(), strict=True)):
        runs[key][methods[index]].append(index)
    matrix.strips["columns"] = list(columns.values())
    for key, by_method in runs.items():
        row = Strip(dict(zip(labels, key, strict=True)))
        matrix.strips["rows"].append(row)
        most = max(map(len, by_method.values()))
        for method, indices in by_method.items():
            own = [cells[index] for index in indices]
            are_folds = len({tuple(column[index] for column in repeats) for index in indices}) == len(own)
            is_doubtful = any(re.search(r"[1-9]\d*,\d{3}\b", cell.text) for cell in own)  # As 1,234 is.
            if repeats and are_folds and most > 1 and not is_doubtful:
                own = [_mean(matrix, own, most, f"{method} on {row.label(_DATASETS)}")]
            row.put(columns[method], own[0])
            for cell in own[1:]:  # A second figure is refused later, unless it is left out.
                matrix.strips["rows"].append(Strip(row.labels, {}))
                matrix.strips["rows"][-1].put(columns[method], cell)


def _mean(matrix: Matrix, cells: list[Printed], wanted: int, name: str) -> Printed:
    """Average the folds or runs of one cell. A mean of only some would not compare with the others."""
    figures = means(cell.text for cell in cells)
    if len(figures) < wanted:
        matrix.warnings.append(f"{quoted(name)} has {len(figures)} of {wanted} figures, so it gets no mean.")
        return Printed(cells[0].line, "")
    matrix.notes.append("each figure is the mean of its folds or runs")
    places = max(4, *map(decimals, figures))
    unit = "%" if "%" in cells[0].text else ""
    return Printed(cells[0].line, f"{statistics.mean(figures):.{places}f}{unit}")
