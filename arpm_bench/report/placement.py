"""What `rank` says: a method's place among a benchmark's published columns, and how far that holds."""

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from html import escape
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self

from arpm_bench.analysis.standings import FAR, Scope, Standings
from arpm_bench.comparison.leaderboard import LEAST_FOR_A_WIN, Place
from arpm_bench.errors import InputError
from arpm_bench.report.document import Items, Styled
from arpm_bench.report.notebook import ReportedResults
from arpm_bench.report.plots.charts import CaptionedChart
from arpm_bench.report.plots.leaderboard import leaderboard_chart
from arpm_bench.report.plots.pareto import elo_time_charts
from arpm_bench.report.printing import Printer
from arpm_bench.report.sections.leaderboard import leaderboard_blocks
from arpm_bench.report.sections.margins import margins_headline, printed_headline
from arpm_bench.report.sections.notes import cautions
from arpm_bench.report.wording import counted, listed, sentence
from arpm_bench.results.csv_text import to_csv
from arpm_bench.results.encoding import MANIFEST
from arpm_bench.results.tables import Results
from arpm_bench.writing import LEADERBOARD, require_replaceable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NEAREST = 2
"""Of the rivals that a method beats, ties with and loses to, so many each are named."""
_TOP = 10


@dataclass(frozen=True, eq=False, repr=False)
class RankedResults(ReportedResults):
    """What `arpm_bench.rank` returns for an estimator: the results of its run, with its place.

    Attributes
    ----------
    answer : str
        The place in words, with what it rests on.
    standings : Standings
        Its `place` has the numbers `place`, `of`, `best` and `worst`, and the methods that it `beats`,
        `ties` with and `loses_to`, nearest first. So has `place_among_defaults`, if the table tells those.
    """

    standings: Standings = field(kw_only=True)

    @classmethod
    def placed(cls, results: Results, standings: Standings) -> Self:
        return cls(**{one.name: getattr(results, one.name) for one in fields(results)}, standings=standings)

    @property
    def answer(self) -> str:
        return " ".join([*_placing(self.standings, self), *_limits(self.standings, self)])

    def __repr__(self) -> str:
        return _printed(self.standings, self)

    def _repr_html_(self) -> str:
        return f"<p>{escape(self.answer)}</p>{super()._repr_html_()}"


@dataclass(frozen=True, eq=False, repr=False)
class StoredLeaderboard(Standings):
    """What `arpm_bench.rank` returns for no estimator. Its `leaderboard` is a data frame."""

    @classmethod
    def of(cls, standings: Standings) -> Self:
        return cls(**vars(standings))

    def __repr__(self) -> str:
        return _printed(self, None)

    def plot_leaderboard(self, ax: "Axes | None" = None) -> "Figure":
        """Plot the Elo of the best methods, with intervals."""
        from arpm_bench.report.plots.drawing import plot

        return plot(self._charts()[0].chart, ax)

    def write(self, out: Path, reads: Sequence[Path]) -> None:
        """Write leaderboard.csv and the plots into a folder."""
        from arpm_bench.report.plots.drawing import plot
        from arpm_bench.report.plots.saving import destinations, save, write_whole

        if (out / MANIFEST).exists():
            raise InputError(
                f"{out}: this is a results folder, with its own leaderboard. Give another --out."
            )
        require_replaceable(out / "leaderboard.csv", LEADERBOARD, reads)
        images = {one.chart: destinations(out, one.name, reads) for one in self._charts()}
        write_whole(out / "leaderboard.csv", to_csv(self.leaderboard))
        for chart, paths in images.items():
            save(partial(plot, chart), paths)

    def _charts(self) -> list[CaptionedChart]:
        return [leaderboard_chart(self.leaderboard), *elo_time_charts(self.leaderboard, self.seconds)]


def print_standings(
    standings: Standings, results: Results | None, verbose: bool = False, file: IO[str] | None = None
) -> None:
    """Print the answer, and the top of the leaderboard with the method among its neighbours."""
    printer = Printer(file)
    for line in _placing(standings, results):
        printer.line(Styled(line, bold=True))
    printer.line(" ".join(_limits(standings, results)))
    printer.gap()
    board = standings.leaderboard
    if verbose:
        printer.blocks(leaderboard_blocks(board, standings.method, most=None))
    else:
        # With improvability too, long names would break the table in two.
        printer.blocks(leaderboard_blocks(board.assign(improvability=math.nan), standings.method, _TOP))
    notes = [
        *_terms(standings.scope, list(board["method"])),
        *(cautions(results) if results else ()),
    ]
    if standings.scope.source:
        notes.insert(0, sentence(f"The published figures are from {standings.scope.source}"))
    if notes:
        printer.gap()
        printer.block(Items(notes))


def share_of(scope: Scope, count: int) -> str:
    """Say how much of a benchmark was used: "16 of TabArena's 51 tasks"."""
    whole = f"{scope.name}'s {counted(scope.size, scope.noun)}"
    return whole if count == scope.size else f"{count:,} of {whole}"


def ordinal(number: int) -> str:
    """Write 1st, 12th or 22nd."""
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th') }"


def _printed(standings: Standings, results: Results | None) -> str:
    text = io.StringIO()
    print_standings(standings, results, file=text)
    return text.getvalue().rstrip()


def _placing(standings: Standings, results: Results | None) -> list[str]:
    """Give the place, the nearest rivals, the place among the default methods, and what the margins say."""
    share = share_of(standings.scope, len(standings.datasets))
    place = standings.place
    if place is None:
        return [f"The published figures of {counted(len(standings.leaderboard), 'method')} on {share}."]
    lines = [f"{standings.method} comes {_in_words(place, standings)} on {share}."]
    if 2 * len(standings.far_off) > len(standings.datasets):
        lines.append(
            f"On {counted(len(standings.far_off), standings.scope.noun)}, its error is over {FAR} times "
            "smaller or larger than every published one. Check that the table has the same metric and units."
        )
    lines.append(_rivals(place, standings.scope) if _are_enough(standings) else _too_few(standings.scope))
    if standings.place_among_defaults:
        among = _in_words(standings.place_among_defaults, standings)
        lines.append(f"Against only the methods with default parameters, it comes {among}.")
    if results is not None and (by_margins := margins_headline(results)):
        lines.append(f"Those findings count only wins, while margins also weigh their size. {by_margins}")
    return lines


def _are_enough(standings: Standings) -> bool:
    return len(standings.datasets) >= LEAST_FOR_A_WIN


def _too_few(scope: Scope) -> str:
    return (
        f"It takes {counted(LEAST_FOR_A_WIN, scope.noun)} to tell a run of wins from luck, so the place has "
        "no interval, the wins set no rival apart, and any intervals of Elo are too narrow."
    )


def _in_words(place: Place, standings: Standings) -> str:
    """Write a place, with its interval if there are enough data sets for one."""
    text = f"{ordinal(place.place)} of {place.of}"
    if not _are_enough(standings):
        return text
    return f"{text} (95% interval: {ordinal(place.best)} to {ordinal(place.worst)})"


def _rivals(place: Place, scope: Scope) -> str:
    """Name the nearest rivals on each side: well-known ones, where a side has any."""
    clauses = []
    for verb, rivals in (("beats", place.beats), ("ties with", place.ties), ("loses to", place.loses_to)):
        known = [rival for rival in rivals if rival in scope.well_known]
        named = (known or rivals)[:_NEAREST]
        others = [counted(len(rivals) - len(named), "other")] if len(rivals) > len(named) else []
        if rivals:
            clauses.append(f"{verb} {listed([*named, *others])}")
    return f"It {'; '.join(clauses)}."


def _limits(standings: Standings, results: Results | None) -> list[str]:
    """Say what the ratings rest on, and what was left out."""
    scope = standings.scope
    if results is None:
        return ["Nothing was run. These ratings are computed from those figures, and are not official."]
    lines = [f"This is not an official rating. {_splits(standings, results)}", scope.caveat]
    lines.append(printed_headline(results))
    cells = [cell for cell in results.cells.values() if cell.method == standings.method]
    if failed := [cell.dataset for cell in cells if cell.status == "failed"]:
        lines.append(f"{standings.method} failed on {listed(failed, 4)}, and takes last place there.")
    if absent := [cell.dataset for cell in cells if cell.status == "unavailable"]:
        lines.append(f"Left out for all methods, for want of a download: {listed(absent, 4)}.")
    return list(filter(None, lines))


def _splits(standings: Standings, results: Results) -> str:
    """Say whether the splits are the authors'."""
    records = [results.record.datasets[name] for name in standings.datasets]
    given = [record for record in records if record.kind == "given"]
    noun = standings.scope.noun
    if len(given) < len(records):
        where = f" of {counted(len(records) - len(given), noun)}" if given else ""
        return f"The splits{where} were made here and may not be the authors', so part of each gap is luck."
    if all(record.count == 1 for record in records):
        return f"Each {noun} has one split, which is the authors'."
    return "The splits are the authors'."


def _terms(scope: Scope, methods: Sequence[str]) -> list[str]:
    """Explain the benchmark's short words in the names of its methods."""
    words = set(re.findall(r"[\w-]+", " ".join(methods)))
    meanings = [f"{term} is {meaning}" for term, meaning in scope.terms.items() if term in words]
    return [sentence(listed(meanings, len(meanings)))] if meanings else []
