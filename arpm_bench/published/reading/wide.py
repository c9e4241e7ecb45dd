"""Step 2, for a wide table: columns of labels, then columns of figures."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arpm_bench.errors import InputError
from arpm_bench.published import words
from arpm_bench.published.cells import bare, is_count, is_figure, means
from arpm_bench.published.choices import ALL_PARTS, Choices
from arpm_bench.published.grid import filled
from arpm_bench.published.reading.columns import HeadedColumn, columns_of, group_labels
from arpm_bench.published.reading.matrix import BLOCK, SECTION, Labels, Level, Matrix, Printed, Strip
from arpm_bench.published.reading.outline import HeadedRows
from arpm_bench.text import quoted

_REPEAT = Level("columns", 1)
_PIECE = Level("columns", 2)


def add_wide(matrix: Matrix, blocks: Sequence[HeadedRows], choices: Choices) -> None:
    """Add the rows and columns of every block to the matrix."""
    corners = {block.header[-1].cells[0] for block in blocks} - {""}
    for block in blocks:
        _require_header(matrix, block, choices)
        for columns in _side_by_side(columns_of(block)):
            names, figures = _divide(columns, choices)
            corner, *beside = _corners(names[-1], block)
            if not matrix.strips["rows"]:
                matrix.corner = " ".join(dict.fromkeys(filled([names[0].title, names[-1].title])))
            rows = [Strip({SECTION: section}) for section in block.sections]
            for depth, column in enumerate(names, 1 - len(names)):
                level = Level("rows", depth, column.heading if depth else corner)
                labels = group_labels(column, names[-1].cells) if depth else column.cells
                for row, label in zip(rows, labels, strict=True):
                    row.labels[level] = label
                    row.labels[BLOCK] = block.header[-1].cells[0] if len(corners) > 1 else ""
            matrix.strips["rows"] += rows
            for column_labels, texts in _labelled(_with_split_headings(figures, choices), beside):
                strip = Strip(column_labels)
                matrix.strips["columns"].append(strip)
                for row, source, text in zip(rows, block.body, texts, strict=True):
                    strip.put(row, Printed(source.line, text))


def _require_header(matrix: Matrix, block: HeadedRows, choices: Choices) -> None:
    """Refuse a first row of scores. Numbers may name the columns if the corner says what the rows are."""
    line, (corner, *headings) = block.header[0]
    numbers = means(re.sub(r"( [\d.]+)+$", "", cell) if "±" not in cell else cell for cell in headings)
    are_named = words.heads_names(corner) or all(map(choices.keeps, filled(headings)))
    if are_named or 2 * len(numbers) <= len(filled(headings)):
        return
    scores = means(cell for row in block.body for cell in row.cells[1:])
    are_alike = bool(scores) and all(min(scores) / 2 <= number <= max(scores) * 2 for number in numbers)
    if all(map(is_count, filled(headings))):
        are_scores = are_alike and bool(corner) and all(score == int(score) for score in scores)
    else:
        are_scores = are_alike or not corner or is_figure(corner)
    if are_scores or words.mentions(corner, words.DATASETS) or choices.keeps(corner):
        raise InputError(
            f"{matrix.path}:{line}: the first row, {quoted(' '.join(filled(block.header[0].cells)))}, holds "
            'figures and no names. Add a header; or, if these are names, write "dataset" in the corner.'
        )


def _side_by_side(columns: list[HeadedColumn]) -> list[list[HeadedColumn]]:
    """Take apart a long list of rows that is printed in several stretches, each under the same header."""
    for count in (2, 3, 4):
        width = len(columns) // count
        pieces = [columns[start : start + width] for start in range(0, len(columns), max(width, 1))]
        headers = {tuple(column.headings for column in piece) for piece in pieces}
        if width > 1 and len(headers) == 1 and all(piece[0].is_text for piece in pieces):
            return pieces
    return [columns]


def _divide(columns: list[HeadedColumn], choices: Choices) -> tuple[list[HeadedColumn], list[HeadedColumn]]:
    """Give the columns that label the rows, and those of figures."""
    first = 0
    if not columns[0].is_text:
        headed = (index for index, column in enumerate(columns) if words.heads_names(column.heading))
        follows_numbers = len(columns) > 2 and columns[1].is_text and _only_labels(columns[0])
        first = next(headed, int(follows_numbers))
    labels = [*filter(_only_labels, columns[:first]), columns[first]]
    for column in columns[first + 1 : -1]:
        if choices.keeps(column.heading) or not _adds_labels(column, labels):
            break
        labels.append(column)
    kept = [column for column in labels if column is columns[first] or not choices.ignores(column.heading)]
    return kept, [column for column in columns if column not in labels]


def _only_labels(column: HeadedColumn) -> bool:
    """Whether a column of numbers before the names counts the rows, or labels groups of them."""
    written = filled(column.cells)
    are_numbers = all(cell.rstrip(".").isdigit() for cell in written)
    counts_rows = are_numbers and words.heads(column.heading) == "numbering"
    return column.is_text or counts_rows or 2 * len(written) <= len(column.cells)


def _adds_labels(column: HeadedColumn, before: Sequence[HeadedColumn]) -> bool:
    """Whether it has names, or a setting such as the share of noise that tells rows of one name apart."""
    written = [bare(cell) for cell in filled(column.cells)]
    if column.is_text:
        numeric = sum(cell[:1].isdigit() for cell in written)
        return words.heads_names(column.heading) or 2 * numeric <= len(written)
    rows = list(zip(*(label.cells for label in before), strict=True))
    are_plain = all(is_count(cell) or (is_figure(cell) and "±" not in cell) for cell in written)
    return len(set(rows)) < len(rows) and 0 < 2 * len(set(written)) <= len(written) and are_plain


def _corners(names: HeadedColumn, block: HeadedRows) -> list[str]:
    """Give the heading of the rows' names, then that of each row of the header, such as "Metric"."""
    top = block.header[0].cells
    is_complete = len(set(filled(top))) == len(top)
    # Under a header that names every column, a row with a label of its own only describes them.
    describes = is_complete and not any(map(words.heads_names, (names.heading, names.title)))
    corner = names.headings[0] if describes else names.heading
    return [corner, *("" if heading == corner else heading for heading in names.headings), ""]


def _with_split_headings(columns: list[HeadedColumn], choices: Choices) -> list[HeadedColumn]:
    """Read "SVM acc", "SVM F1", "kNN acc" and "kNN F1" as a header of two rows: names, then measures."""
    scored = [column.headings[-1] for column in columns if words.kind(column.headings[-1]) != "size"]
    if any(map(choices.keeps, scored)):
        return columns
    for split in (_split_last_word, lambda heading: _split_last_word(heading)[::-1], words.around_measure):
        halves = {heading: pair for heading in scored if (pair := split(heading))}
        if not halves or len(halves) < len(scored):
            continue
        names, measures = map(set, zip(*halves.values(), strict=True))
        is_crossed = len(measures) > 1 and len(names) * len(measures) == len(scored) > 2
        has_statistics = any(words.is_statistic(word) or words.heads(word) == "spreads" for word in measures)
        is_wanted = len(names) > 1 or choices.part or choices.config
        disagree = words.directions_differ(measures) and all(map(words.is_measure, measures))
        if (is_crossed and has_statistics and is_wanted) or (disagree and ALL_PARTS not in choices.part):
            lowest = [halves.get(column.headings[-1], (column.headings[-1], "")) for column in columns]
            pairs = zip(columns, lowest, strict=True)
            return [replace(column, headings=(*column.headings[:-1], *pair)) for column, pair in pairs]
    return columns


def _split_last_word(heading: str) -> tuple[str, ...]:
    match = re.fullmatch(r"(.+?)[ _/-]+\(?([^ _/()-]+)\)?(?: \(%\))?", heading)
    return match.groups() if match else ()


def _labelled(columns: list[HeadedColumn], corners: list[str]) -> Iterator[tuple[Labels, Sequence[str]]]:
    """Give each column's labels and cells. Columns of the same headings are numbered, as are pieces."""
    uses = Counter(column.headings for column in columns)
    seen = Counter[tuple[str, ...]]()
    for column in columns:
        top = 1 - len(column.headings)
        labels = {Level("columns", top + row, corners[row]): text for row, text in enumerate(column.headings)}
        seen[column.headings] += 1
        if uses[column.headings] > 1:
            labels[_REPEAT] = f"column {seen[column.headings]}"
        pieces = [_pieces(cell) for cell in column.cells]
        count = max(map(len, pieces))
        for index in range(count):
            texts = [own[index] if len(own) == count else "/".join(own) for own in pieces]
            yield (labels | {_PIECE: f"figure {index + 1}"} if count > 1 else labels), texts


def _pieces(cell: str) -> list[str]:
    """Give the figures of a cell such as 83.1 / 79.5. Any other cell is one piece."""
    pieces = re.split(r" ?(?<!\+)/ ?", cell)
    return pieces if all("." in piece and is_figure(piece) for piece in pieces) else [cell]
