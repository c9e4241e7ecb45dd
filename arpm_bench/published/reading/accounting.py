"""Step 7: name each label and line that gave no figure, and each name that may be no score."""

import math
import re
from collections.abc import Collection, Sequence

from arpm_bench.errors import InputError
from arpm_bench.published import words
from arpm_bench.published.cells import bare, is_count, is_figure, is_gap, means, whole_number
from arpm_bench.published.choices import ALL_PARTS, Choices
from arpm_bench.published.grid import Row, filled
from arpm_bench.published.reading.matrix import SECTION, Level, Matrix
from arpm_bench.published.reading.orientation import Names
from arpm_bench.text import quoted

_LONGEST_NAME = 5
"""In words."""
_BETWEEN_WORDS = re.compile(r"\\[A-Za-z]*|[\s,;:|&{}\"'()]|\.(?!\d)")


def account_for_labels(matrix: Matrix, names: Names, choices: Choices) -> None:
    """Name the labels that are no part of a name, and question names that may be no method or data set."""
    for level in matrix.levels():
        labels = matrix.labels(level)
        is_telling = len(labels) > 1 or (level.depth > SECTION.depth and re.search(r"\d", "".join(labels)))
        if level not in (*names.datasets, *names.methods, *names.metrics, *matrix.chosen) and is_telling:
            which = f"under {quoted(level.heading)}" if level.heading else f"such as {quoted(labels[-1])}"
            matrix.left_out.append(f"the labels {which}")
    if choices.names_all:
        return
    for level in [*names.datasets, *names.methods]:
        labels = [label for label in matrix.labels(level) if not choices.keeps(label)]
        if level.side == "rows" and 2 * len(means(label for label in labels if "." in label)) > len(labels):
            matrix.warnings.append(f"rows are named by figures, as {quoted(labels[0])}. Are names missing?")
        if level in names.methods:
            _question_counts(matrix, level, labels, choices)
        if len(labels) > 1 and ALL_PARTS not in choices.part:
            _question_names(matrix, labels, level in names.methods, choices)


def _question_names(matrix: Matrix, labels: list[str], are_methods: bool, choices: Choices) -> None:
    for label in labels:
        if words.plain_name(label).partition(" ")[0] in words.DOUBTFUL_STARTS or words.is_measure(label):
            matrix.warnings.append(f"{quoted(label)} is read as scores. {choices.ignore_or_keep(label)}")
    if are_methods and {"↑", "↓"} <= set("".join(labels)):
        raise InputError(
            f"{matrix.place}: the methods differ in which way is better. Choose one metric, as in "
            f"{choices.option('part', labels[0])}. Or are they data sets? {choices.say_which_side}"
        )
    halves = list(filter(None, map(words.around_measure, labels)))
    if are_methods and len(halves) == len(labels) and len({measure for _, measure in halves}) > 1:
        advice = f"If they are different ones, choose one, as in {choices.option('part', halves[0][1])}."
        matrix.warnings.append(f"the methods' names mention metrics, but are ranked together. {advice}")


def _question_counts(matrix: Matrix, level: Level, labels: Sequence[str], choices: Choices) -> None:
    """A method with only whole numbers may be a size: ask if they are on another scale, else warn."""
    texts = matrix.texts(level)
    counts = [label for label in texts if all(map(is_count, texts[label]))]
    others = [text for label in texts if label not in counts for text in texts[label]]
    best = max(means(others), default=math.inf)
    ceiling = next(limit for limit in (1, 100, math.inf) if best <= limit)
    for label in (label for label in counts if label in labels and len(texts[label]) > 1 and others):
        largest = max(whole_number(text) or 0 for text in texts[label])
        advice = choices.ignore_or_keep(label)
        if largest > ceiling and len(texts) > 2:
            problem = f"{quoted(label)} has whole numbers on another scale than the rest"
            raise InputError(f"{matrix.place}: {problem}. {advice}")
        if largest not in (1, 100) and not any(map(is_count, others)):
            matrix.warnings.append(f"{quoted(label)} alone has whole numbers. {advice}")


def account_for_lines(
    matrix: Matrix, inside: Sequence[Row], outside: Sequence[Row], names: Collection[str], choices: Choices
) -> list[str]:
    """Warn of the lines that gave no figure, inside the table and outside it, and yet may be rows.

    One that has a config's data set and only figures is refused. One that has more is returned.
    """
    doubtful = []
    unread = []
    for row in sorted([*inside, *outside]):
        text = " ".join(filled(row.cells))
        if text in names:
            continue
        parts = [word for word in map(bare, _BETWEEN_WORDS.split(text)) if word]
        named = _named_datasets(parts, choices)
        is_comment = re.match(r"%|#|<!--|\\begin|\\[^&]*$", text)
        if not is_comment and any(start < 2 and _are_figures(parts[end:]) for start, end in named):
            raise InputError(
                f"{matrix.path}:{row.line}: {quoted(text)} has figures for one of the config's data sets, "
                "but is no row of the table. Write it as the other rows are written, or remove it."
            )
        is_inside = row in inside and not is_comment
        if is_inside and any(start == 0 and re.search(r"\d", "".join(parts[end:])) for start, end in named):
            unread.append(f"{matrix.path.name}:{row.line}: {quoted(text)} is not read as a row")
        is_among_rows = is_inside and row.line > matrix.header_line and re.search(r"\d", text)
        has_numbers = re.search(r"\d\.\d", text) or sum(map(is_figure, parts)) > 1
        if named or is_among_rows or (has_numbers and _are_figures(parts[-2:]) and not is_comment):
            doubtful.append((row.line, text))
    if doubtful:
        line, text = doubtful[0]
        more = ", ".join([*(str(line) for line, _ in doubtful[1:10]), "..."][: len(doubtful) - 1])
        others = ""
        if more:
            others = f"; nor is line {more}" if len(doubtful) == 2 else f"; nor are lines {more}"
        matrix.warnings.append(f"line {line}, {quoted(text)}, is not read as a row{others}.")
    return unread


def _named_datasets(parts: list[str], choices: Choices) -> list[tuple[int, int]]:
    """Find where, from start to end, the words name a data set of the config."""
    ends = range(len(parts) + 1 if choices.config else 0)
    spans = [(start, end) for end in ends for start in ends[:end][-_LONGEST_NAME:]]
    known = [span for span in spans if choices.knows(" ".join(parts[slice(*span)]), "datasets")]
    return [span for span in known if not choices.ignores(" ".join(parts[slice(*span)]))]


def _are_figures(parts: list[str]) -> bool:
    others = [word for word in parts if not is_figure(word)]
    has_words = any(re.search(r"[^\W\d]{2}", word) and not is_gap(word) for word in others)
    return len(others) < len(parts) and not has_words
