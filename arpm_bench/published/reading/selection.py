"""Step 4: leave out what is no score, and choose one part of a table that has several."""

import re
from collections.abc import Sequence
from decimal import Decimal
from statistics import fmean

from arpm_bench.errors import InputError, suggest
from arpm_bench.published import words
from arpm_bench.published.cells import decimals, is_count, is_figure, means, whole_number
from arpm_bench.published.choices import ALL_PARTS, Choices
from arpm_bench.published.reading.matrix import Level, Matrix, Printed, Strip
from arpm_bench.published.reading.orientation import describes_datasets, likely_method_side, which_part
from arpm_bench.text import quoted

_SIZE_LETTER = re.compile(r"(?i)\|?[ndpkcmlqf]\|?(_\w+)?|n_?\w+")
_NUMBERED = re.compile(r"(column|figure) \d+")
_RATIO = Decimal("1.5")
"""By which a score may be above the largest of the others in its line, or below the smallest."""

_Texts = dict[str, list[str]]


def select(matrix: Matrix, choices: Choices) -> None:
    """Apply `ignore` and `part`, and then the headings."""
    strips = [*matrix.strips["rows"], *matrix.strips["columns"]]
    ignored = {strip: dict(strip.cells) for strip in strips if _is_ignored(strip, choices)}
    matrix.remove(ignored)
    for part in choices.part:
        if part != ALL_PARTS and words.plain_spelling(part) != words.plain_spelling(matrix.measure):
            _choose(matrix, *_find_part(matrix, part, choices))
    for level in matrix.levels():
        if level not in matrix.chosen:
            _leave_out_non_scores(matrix, level, choices)
    for level in matrix.levels():
        if ALL_PARTS not in choices.part and _holds_measures(matrix, level, choices):
            _choose_measure(matrix, level, choices)
    if not matrix.strips["rows"]:
        raise InputError(f"{matrix.path}: no figure is left. Check the file and {choices.option('ignore')}.")
    matrix.n_ignored = _count_ignored(matrix, ignored)


def _is_ignored(strip: Strip, choices: Choices) -> bool:
    return any(map(choices.ignores, filter(None, strip.labels.values())))


def _count_ignored(matrix: Matrix, ignored: dict[Strip, dict[Strip, Printed]]) -> int:
    """Count the figures of the ignored strips, but not those in a summary or in a part that is not read."""
    counted = {*matrix.strips["rows"], *matrix.strips["columns"]}
    parts = {level: ["", *matrix.labels(level)] for level in matrix.chosen}
    counted |= {strip for strip in ignored if all(strip.label(level) in parts[level] for level in parts)}
    figures = {
        frozenset([strip, crossing])
        for strip, cells in ignored.items()
        for crossing, cell in cells.items()
        if is_figure(cell.text)
    }
    return sum(pair <= counted for pair in figures)


def _find_part(matrix: Matrix, part: str, choices: Choices) -> tuple[Level, str]:
    labels = [(level, label) for level in matrix.levels() for label in matrix.labels(level)]
    found = (
        [pair for pair in labels if pair[1] == part]
        or [pair for pair in labels if words.plain_spelling(pair[1]) == words.plain_spelling(part)]
        or [pair for pair in labels if re.search(rf"(?i)(?<!\w){re.escape(part)}(?!\w)", pair[1])]
    )
    if not found or found[0][1] != found[-1][1]:
        problem = "several parts are named" if found else "the table has no part"
        offer = suggest(part, [label for _, label in found or labels])
        raise InputError(f"{matrix.place}: {choices.option('part')}: {problem} {quoted(part)}. {offer}")
    return found[0]


def _choose(matrix: Matrix, level: Level, label: str) -> None:
    if others := [other for other in matrix.labels(level) if other != label]:
        matrix.notes.append(f"the figures are those under {quoted(label)}")
    matrix.remove(matrix.under(level, others))
    matrix.chosen.append(level)


def _leave_out_non_scores(matrix: Matrix, level: Level, choices: Choices) -> None:
    """Remove the strips that are headed as sizes, summaries, ranks or times."""
    texts = matrix.texts(level)
    labels = [label for label in matrix.labels(level) if not choices.keeps(label)]
    asides = [label for label in labels if words.kind(label) == "aside" or _are_words(texts.get(label, []))]
    kinds = dict.fromkeys(asides, "no score")
    for name in {"IR", "cpu"} & set(kinds):  # Beside methods a ratio and a time; else iris and a data set.
        if level.side != likely_method_side(matrix, choices):
            del kinds[name]
    if not matrix.is_long:
        kinds |= dict.fromkeys(_sizes(texts, labels), "a size")
    rest = [label for label in matrix.labels(level) if label not in kinds]
    # Where nothing else stands beside them, "Mean" and "Best" name the figures.
    if any(choices.keeps(label) or not words.is_statistic(label) for label in rest):
        summaries = [label for label in labels if label in rest and _is_summary(label, texts)]
        kinds |= dict.fromkeys(summaries, "a summary of the others")
    scores = [label for label in rest if label not in kinds]
    for label in (label for label in labels if label in kinds and scores):
        # A config names all that are scores, unless it has rivals.
        if not choices.names_all and _passes_for_scores(matrix, level, label, scores):
            matrix.warnings.append(f"{quoted(label)} is read as scores. {choices.ignore_or_keep(label)}")
        else:
            matrix.remove(matrix.under(level, [label]))
            matrix.left_out.append(f"{quoted(label)} ({kinds[label]})")


def _are_words(texts: Sequence[str]) -> bool:
    """Whether these are words or tallies such as 3/1/2, and not figures that are badly written."""
    has_figures = any(is_figure(text) or re.search(r"\d\.\d|^[\d, ]+$", text) for text in texts)
    return len(texts) > 1 and not has_figures


def _sizes(texts: _Texts, labels: Sequence[str]) -> list[str]:
    """A data set may be named "Year" and a method "C", so whole numbers must bear out a size's heading."""
    whole = {label: fmean(whole_number(text) is not None for text in own) for label, own in texts.items()}
    counts = [label for label in texts if whole[label] == 1]
    large = [label for label in counts if max(whole_number(text) or 0 for text in texts[label]) > 100]
    if len(counts) == len(texts):
        counts = large = large if len(large) < len(texts) else []
    headed = [label for label in labels if words.kind(label) == "size"]
    sizes = [label for label in headed if not label.isalpha() or whole.get(label, 1) >= 0.5]
    sizes += filter(words.is_measure, large)  # "Train" and "Test" then count rows.
    letters = [name for name in filter(_SIZE_LETTER.fullmatch, counts) if name.lower() not in words.METHODS]
    for label in texts:
        if label in letters:
            sizes.append(label)
        elif label not in sizes and "n" not in map(str.lower, letters):
            break  # Without an N among them, only the letters before the first score are sizes.
    return [label for label in labels if label in sizes]


def _is_summary(label: str, texts: _Texts) -> bool:
    """Go by the heading. But "Best" or "Max" is a method, unless it counts wins or repeats other figures."""
    if words.kind(label) != "summary" or not words.mentions(label, words.EXTREMES) or label not in texts:
        return words.kind(label) == "summary"
    own = set(means(texts[label]))
    counts_wins = all(map(is_count, texts[label])) and max(own, default=0) < len(texts)
    others = means(text for other in texts if other != label for text in texts[other])
    return counts_wins or own <= set(others)


def _passes_for_scores(matrix: Matrix, level: Level, label: str, scores: Sequence[str]) -> bool:
    """Whether "Gain ratio" or "Sum" is a name after all: in every line it is of the size of the scores."""
    holds_names = level.depth == 0 if matrix.is_long else matrix.varying(level.side) == [level]
    if not holds_names or words.NEVER_A_NAME.search(words.plain_name(label)):
        return False
    others = matrix.under(level, scores)
    lines = []
    for strip in matrix.under(level, [label]):
        for crossing, cell in strip.cells.items():
            beside = means(crossing.cells[other].text for other in others if other in crossing.cells)
            if beside and (own := means([cell.text])):
                lines.append((abs(own[0]), min(map(abs, beside)), max(map(abs, beside))))
    if len(lines) < 3 or None not in map(whole_number, matrix.texts(level)[label]):
        return False
    rounding = Decimal("0.5").scaleb(-max(decimals(own) for own, _, _ in lines))
    are_between = all(low - rounding <= own <= high + rounding for own, low, high in lines)
    are_near = all(low / _RATIO <= own <= high * _RATIO for own, low, high in lines)
    return are_near and not (are_between and words.mentions(label, words.AVERAGES))


def _holds_measures(matrix: Matrix, level: Level, choices: Choices) -> bool:
    """Whether a level's labels say what was measured, and not whose figures these are."""
    labels = matrix.labels(level)
    if len(labels) < 2 or any(map(choices.keeps, labels)):
        return False
    if words.heads_names(level.heading):
        return not matrix.is_long and all(map(words.is_measure, labels))
    has_one = any(map(words.is_measure, labels))
    all_mention = all(words.mentions(label, words.MEASURES) for label in labels)
    count = sum(words.is_statistic(label) or bool(_NUMBERED.fullmatch(label)) for label in labels)
    # It takes less to doubt a level that is not the only one on its side.
    others = [one for one in matrix.levels(level.side) if one != level and len(matrix.labels(one)) > 1]
    if any(other < level or not other.heading or other.side == "rows" for other in others):
        return has_one or all_mention or 2 * count > len(labels)
    # Under a heading such as "Data set", one other name is enough: MSE, MAE and Huber are then methods.
    has_datasets = any(words.heads(other.heading) == "datasets" for other in matrix.levels())
    needs_all = has_datasets and not choices.config and not words.mentions(" ".join(labels), words.ACCURACIES)
    return (has_one and all_mention) or count >= (len(labels) if needs_all else len(labels) // 2 + 1)


def _choose_measure(matrix: Matrix, level: Level, choices: Choices) -> None:
    """Take the config's metric, or else ask. Data sets that each have one metric need no choice."""
    labels = matrix.labels(level)
    matching = [label for label in labels if choices.metric and words.named_metric(label) is choices.metric]
    if len(matching) == 1:
        _choose(matrix, level, matching[0])
    elif not describes_datasets(matrix, level, choices):
        raise which_part(matrix, labels, choices)
