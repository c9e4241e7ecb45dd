"""Ranks and tests over data sets, in words and as JSON."""

import json
import math

from arpm_bench.analysis.ranking import Ranking, ranking_of_run
from arpm_bench.analysis.significance import ALPHA
from arpm_bench.report.document import Block, Section, Styled, TextTable
from arpm_bench.report.sections.memo import once_per_run
from arpm_bench.report.wording import counted, listed, number, p_value

_MOST_PAIRS = 200
_MOST_NAMES = 6

ranking_of = once_per_run(ranking_of_run)


def findings(ranking: Ranking) -> list[str]:
    """State the outcome of the tests, a sentence each."""
    lines = [f"{counted(len(ranking.mean_ranks), 'method')} on {counted(ranking.n, 'data set')}."]
    if ranking.dropped_methods:
        lines.append(f"Left out, with no scores: {listed(ranking.dropped_methods, _MOST_NAMES)}.")
    if ranking.dropped_datasets:
        lines.append(f"Left out for a missing score: {listed(ranking.dropped_datasets, _MOST_NAMES)}.")
    if ranking.failed:
        cells = [f"{method} on {dataset}" for dataset, method in ranking.failed]
        lines.append(f"Failed, and so in last place: {listed(cells, _MOST_NAMES)}.")
    if ranking.all_tied:
        return [*lines, "There are no differences: the methods tie on every data set."]
    if len(ranking.mean_ranks) == 2:
        (pair,) = ranking.pairs
        side = "two-sided" if ranking.control is None else "one-sided"
        lines.append(
            f"{pair.first} against {pair.second}: {pair.wins} won, {pair.ties} tied, {pair.losses} lost; "
            f"Wilcoxon's rank sum {pair.wilcoxon_t:g}, {side} p = {p_value(pair.p)}."
        )
    elif ranking.n > 1:
        k = len(ranking.mean_ranks)
        outcome = "the methods differ" if ranking.iman_davenport_p < ALPHA else "no difference is shown"
        lines += [
            f"Friedman chi-square = {ranking.friedman_chi2:.2f}; Iman-Davenport "
            f"F({k - 1}, {(k - 1) * (ranking.n - 1)}) = {ranking.iman_davenport_f:.2f}, "
            f"p = {p_value(ranking.iman_davenport_p)}: {outcome}.",
            f"Nemenyi's critical difference in mean rank is {ranking.nemenyi_cd:.2f} at {ALPHA}.",
        ]
    if ranking.n < ranking.datasets_needed:
        pairs = len(ranking.pairs)
        corrected = f"with Holm's correction for {pairs} pairs, " if pairs > 1 else ""
        lines.append(
            f"There are too few data sets for Wilcoxon's test of a pair: {corrected}"
            f"it needs {ranking.datasets_needed} to be significant."
        )
    return lines


def best_first(ranking: Ranking) -> list[tuple[str, float]]:
    return sorted(ranking.mean_ranks.items(), key=lambda item: item[1])


def ranking_headline(ranking: Ranking, metric: str) -> str:
    """Name the leading methods, and say whether the methods differ by more than chance."""
    if ranking.all_tied:
        return "The methods tie on every data set."
    best = min(ranking.mean_ranks.values())
    leaders = [method for method, rank in ranking.mean_ranks.items() if rank == best]
    p = ranking.pairs[0].p if len(ranking.pairs) == 1 else ranking.iman_davenport_p
    if ranking.control and len(ranking.pairs) == 1:
        outcome = f"{ranking.control} is {'' if p < ALPHA else 'not '}significantly better"
    else:
        outcome = "the methods differ significantly" if p < ALPHA else "the differences could be chance"
    rank = f"tied at {best:.2f}" if len(leaders) > 1 else f"{best:.2f}"
    return (
        f"Best mean rank by {metric} over {counted(ranking.n, 'data set')}: {listed(leaders)} ({rank}); "
        f"{outcome} (p = {p_value(p)})."
    )


def statistics_section(ranking: Ranking | None) -> Section:
    """Give the tests over data sets: all methods together, then pair by pair."""
    if ranking is None:
        return Section("Statistics", [])
    blocks = [" ".join(findings(ranking)), ranks_table(ranking), *pairs_blocks(ranking, _MOST_PAIRS)]
    return Section("Statistics", blocks)


def ranks_table(ranking: Ranking) -> TextTable:
    ranks = [[method, number(rank, 2)] for method, rank in best_first(ranking)]
    return TextTable(["Method", "Mean rank (1 is best)"], ranks, "lr")


def pairs_blocks(ranking: Ranking, most: int | None) -> list[Block]:
    """Count the pairs that differ, and tabulate all pairs unless there are more than `most`."""
    if len(ranking.mean_ranks) < 3 or ranking.all_tied:
        return []
    side = "two-sided" if ranking.control is None else f"one-sided, that {ranking.control} is better"
    significant = sum(pair.p_holm < ALPHA for pair in ranking.pairs)
    count = (
        f"Wilcoxon signed-rank tests, {side}. Significant at {ALPHA} after Holm's correction: "
        f"{significant:,} of {len(ranking.pairs):,}."
    )
    if most is not None and len(ranking.pairs) > most:
        return [f"{count} arpm-bench stats lists the pairs with --verbose or --json."]
    rows: list[list[Styled | str]] = [
        [
            pair.first,
            pair.second,
            f"{pair.wins}/{pair.ties}/{pair.losses}",
            f"{pair.wilcoxon_t:g}",
            p_value(pair.p),
            Styled(p_value(pair.p_holm), bold=pair.p_holm < ALPHA),
        ]
        for pair in ranking.pairs
    ]
    header = ["Method", "Against", "Won/tied/lost", "Rank sum", "p", "Holm p"]
    return [count, TextTable(header, rows, "llrrrr", name_column=1)]


def ranking_json(ranking: Ranking) -> str:
    """Write strict JSON: a statistic that is undefined or infinite is null."""
    fields = {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in vars(ranking).items()
    }
    fields["pairs"] = [vars(pair) for pair in ranking.pairs]
    return json.dumps(fields, indent=2, allow_nan=False)
