"""Leaving out what is no score, and choosing one part of a table that has several."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from arpm_bench.errors import InputError, suggest
from arpm_bench.published import words
from arpm_bench.published.cells import is_count, is_figure, is_gap, parse, whole_number
from arpm_bench.published.choices import ALL_PARTS, Choices
from arpm_bench.published.layout import Layout, Level
from arpm_bench.published.resemblance import passes_for_scores
from arpm_bench.text import quoted

_SIZE_LETTER = re.compile(r"(?i)\|?[ndpkcmlqf]\|?(_\w+)?|n_?\w+")
_NUMBERED = re.compile(r"(column|figure) \d+")


def choose_parts(layout: Layout, choices: Choices) -> None:
    """Keep the parts that the user named."""
    for part in choices.part:
        if part == ALL_PARTS or words.fold(part) == words.fold(layout.measure):
            continue
        labels = [(level, label) for level in layout.levels() for label in layout.labels(level)]
        found = (
            [pair for pair in labels if pair[1] == part]
            or [pair for pair in labels if words.fold(pair[1]) == words.fold(part)]
            or [pair for pair in labels if re.search(rf"(?i)(?<!\w){re.escape(part)}(?!\w)", pair[1])]
        )
        if not found or found[0][1] != found[-1][1]:
            problem = "several parts are named" if found else "the table has no part"
            offer = suggest(part, [label for _, label in found or labels])
            raise InputError(f"{layout.place}: {choices.option('part')}: {problem} {quoted(part)}. {offer}")
        _choose(layout, *found[0])


def leave_out_non_scores(layout: Layout, choices: Choices) -> None:
    """Remove the rows and columns that hold sizes, summaries, ranks or times."""
    for level in layout.levels():
        if level in layout.chosen:
            continue
        texts = _texts(layout, level)
        labels = [label for label in layout.labels(level) if not choices.keeps(label)]
        sizes = [] if layout.is_long else _sizes(texts, labels)
        asides = [label for label in labels if words.is_aside(label) or _are_words(texts.get(label, []))]
        asides = [label for label in asides if label not in sizes]
        rest = [label for label in layout.labels(level) if label not in (*sizes, *asides)]
        if not rest:
            continue
        # Where nothing else stands beside them, "Mean" and "Best" name the figures.
        has_names = any(choices.keeps(label) or not words.is_statistic(label) for label in rest)
        summaries = [label for label in labels if label in rest and has_names and words.is_summary(label)]
        summaries = [label for label in summaries if not _is_own_score(label, texts)]
        scores = set(rest) - set(summaries)
        for kind, suspects in (
            ("a size", sizes),
            ("no score", asides),
            ("a summary of the others", summaries),
        ):
            open_to_doubt = [] if choices.config else suspects  # A config names all that are scores.
            kept = [label for label in open_to_doubt if passes_for_scores(layout, level, label, scores)]
            layout.doubted += kept
            unwanted = [label for label in suspects if label not in kept]
            layout.drop(level, unwanted)
            layout.left_out += [f"{quoted(label)} ({kind})" for label in unwanted]


def settle_measures(layout: Layout, choices: Choices) -> None:
    """Where labels name several metrics, take the config's, or else ask."""
    for level in layout.levels():
        labels = layout.labels(level)
        if ALL_PARTS in choices.part or len(labels) < 2 or not _holds_measures(layout, level, choices):
            continue
        metric = choices.config.metric if choices.config else None
        matching = [label for label in labels if metric and words.named_metric(label) is metric]
        if len(matching) != 1:
            raise which_part(layout, labels, choices)
        _choose(layout, level, matching[0])


def which_part(layout: Layout, labels: Sequence[str], choices: Choices) -> InputError:
    """The error that asks for `part`."""
    listing = ", ".join(map(quoted, labels[:20])) + ", ..." * (len(labels) > 20)
    return InputError(
        f"{layout.place}: the table has several parts: {listing}. Choose one, as in "
        f"{choices.option('part', labels[0])}. If they are all methods or data sets, use "
        f"{choices.option('part', ALL_PARTS)}."
    )


def question_counts(layout: Layout, methods: Level, choices: Choices) -> None:
    """A method with only whole numbers may be a size: ask if they are on another scale, else warn."""
    texts = _texts(layout, methods)
    counts = [label for label in texts if all(map(is_count, texts[label]))]
    others = [text for label in texts if label not in counts for text in texts[label]]
    scores = _means(others)
    if not scores:
        return
    ceiling = next((limit for limit in (1, 100) if max(scores) <= limit), math.inf)
    for label in counts:
        if choices.keeps(label) or len(texts[label]) < 2:
            continue
        largest = _largest(texts[label])
        if largest > ceiling and len(texts) > 2:
            raise InputError(
                f"{layout.place}: {quoted(label)} has whole numbers on another scale than the rest. "
                f"{_ignore_or_keep(label, choices)}"
            )
        if largest not in (1, 100) and not any(map(is_count, others)):
            layout.warnings.append(
                f"{quoted(label)} alone has whole numbers. {_ignore_or_keep(label, choices)}"
            )


def question_names(layout: Layout, names: Level, choices: Choices) -> None:
    """Warn of a data set or a method that is named somewhat like a summary, a size or a metric."""
    labels = layout.labels(names)
    are_settled = len(labels) < 2 or ALL_PARTS in choices.part
    for label in labels:
        is_odd = not are_settled and (words.starts_like_summary(label) or words.is_measure(label))
        if (is_odd or label in layout.doubted) and not choices.keeps(label):
            layout.warnings.append(f"{quoted(label)} is read as scores. {_ignore_or_keep(label, choices)}")


def _ignore_or_keep(label: str, choices: Choices) -> str:
    ignore, keep = choices.option("ignore", label), choices.option("keep", label)
    return f"If it is no score, use {ignore}; if it is, {keep}."


def _choose(layout: Layout, level: Level, label: str) -> None:
    others = [other for other in layout.labels(level) if other != label]
    layout.drop(level, others)
    layout.chosen.append(level)
    if others:
        layout.notes.append(f"the figures are those under {quoted(label)}")


def _holds_measures(layout: Layout, level: Level, choices: Choices) -> bool:
    labels = layout.labels(level)
    if any(map(choices.keeps, labels)):
        return False
    if words.heads_names(level.heading):
        return not layout.is_long and all(map(words.is_measure, labels))
    count = sum(words.is_statistic(label) or bool(_NUMBERED.fullmatch(label)) for label in labels)
    mentions = [label for label in labels if words.mentions_measure(label)]
    has_one, all_mention = any(map(words.is_measure, mentions)), mentions == labels
    # It takes less to doubt a level that is not the only one on its side.
    is_extra = sum(len(layout.labels(other)) > 1 for other in layout.levels(level.side)) > 1
    are_likely = (has_one or all_mention) if is_extra else (has_one and all_mention)
    # Under a heading such as "Data set", one other name is enough: MSE, MAE and Huber are then methods.
    has_datasets = any(words.heads_datasets(other.heading) for other in layout.levels())
    needs_all = has_datasets and not (is_extra or choices.config or any(map(words.says_accuracy, labels)))
    return are_likely or (count == len(labels) if needs_all else 2 * count > len(labels))


def _texts(layout: Layout, level: Level) -> dict[str, list[str]]:
    """What is written under each label."""
    texts: dict[str, list[str]] = {}
    for cell in layout.cells:
        if cell.label(level) and not is_gap(cell.text):
            texts.setdefault(cell.label(level), []).append(cell.text)
    return texts


def _are_words(texts: Sequence[str]) -> bool:
    """Whether these are words or tallies such as 3/1/2, and not figures that are badly written."""
    return len(texts) > 1 and not any(
        is_figure(text) or re.search(r"\d\.\d|^[\d, ]+$", text) for text in texts
    )


def _is_own_score(label: str, texts: dict[str, list[str]]) -> bool:
    """Whether "Best" or the like is a method: it neither counts wins nor repeats the others' figures."""
    if not words.is_extreme(label) or label not in texts:
        return False
    if all(map(is_count, texts[label])) and _largest(texts[label]) < len(texts):
        return False
    others = [text for other in texts if other != label for text in texts[other]]
    return not _means(texts[label]) <= _means(others)


def _means(texts: Iterable[str]) -> set[Decimal]:
    return {numbers.mean for numbers in map(parse, texts) if numbers}


def _sizes(texts: dict[str, list[str]], labels: Sequence[str]) -> list[str]:
    """A letter such as N or C may name a method, so its place and its numbers must say "size" too."""
    counts = [label for label in texts if None not in map(whole_number, texts[label])]
    sizes = [label for label in labels if words.is_size(label)]
    # A data set may be named "Year" or "Features".
    sizes = [
        label for label in sizes if not label.isalpha() or any(map(whole_number, texts.get(label, ["1"])))
    ]
    if len(counts) == len(texts):
        large = [label for label in counts if _largest(texts[label]) > 100]
        counts = large if len(large) < len(texts) else []
    # "Train" and "Test" count rows where they are whole numbers above any percentage.
    sizes += [label for label in counts if words.is_measure(label) and _largest(texts[label]) > 100]
    letters = [label for label in counts if _SIZE_LETTER.fullmatch(label) and not words.like_method(label)]
    order = list(texts)
    first_score = next((index for index, label in enumerate(order) if label not in (*letters, *sizes)), 0)
    has_n = any(label in ("N", "n") for label in letters)
    sizes += [label for label in letters if has_n or order.index(label) < first_score]
    return [label for label in labels if label in sizes]


def _largest(counts: Sequence[str]) -> float:
    return max(whole_number(text) or 0 for text in counts)
