"""The manual's generated blocks on the papers' margins, and on what a lean is worth."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import permutations
from pathlib import Path

from arpm_bench.analysis.verdicts import JUDGED, within
from arpm_bench.comparison.margins import Margin, margins
from arpm_bench.config.declared import read_declared
from arpm_bench.config.extends import find_config
from arpm_bench.report.document import Block, TextTable
from arpm_bench.results.folder import read_results
from arpm_bench.results.tables import Results
from scripts.papers import reference_folder, tallies

STORED = Path(__file__).resolve().parent.parent / "benchmarks" / "measured" / "conclusions.json"


@cache
def _results(name: str) -> Results:
    return read_results(reference_folder(name))


def _control(name: str) -> str | None:
    """Read a config's control without its published table, which may be a download."""
    return read_declared(find_config(name)).config.control


@cache
def claimed_margins(name: str) -> list[Margin]:
    """List the margins by which a table's own method leads as printed, with the control of today's config."""
    control = _control(name)
    found = margins(_results(name).long, control) if control else []
    return [margin for margin in found if margin.published > 0]


def swapped_share(names: Sequence[str]) -> float:
    """Give the share of the judged cells that would reproduce with the figure of another method in the row.

    Each cell counts once, as the mean over the other methods.
    """
    shares = []
    for results in map(_results, names):
        passes: dict[tuple[str, str], list[bool]] = {}
        for dataset in results.record.datasets:
            row = [results.cells[dataset, method] for method in results.record.config.methods]
            for cell, other in permutations(row, 2):
                if cell.verdict in JUDGED and other.status == "ok":
                    would_pass = within(other.mean - cell.published, 2 * cell.tolerance)
                    passes.setdefault((dataset, cell.method), []).append(would_pass)
        shares += [sum(tries) / len(tries) for tries in passes.values()]
    return sum(shares) / len(shares)


def margins_headline(_: str) -> Sequence[Block]:
    """Say how many of the library's margins are supported, and what its count of cells is worth."""
    claimed = [margin for name in tallies() for margin in claimed_margins(name)]
    support = Counter(margin.support for margin in claimed)
    cells = sum(tally.cells for tally in tallies().values())
    reproduced = sum(tally.reproduced for tally in tallies().values())
    return [
        "Counting only the cells that we rerun, the papers show their own method ahead of a rival in "
        f"{len(claimed)} comparisons. Our figures support {support['supported']} of these margins, "
        f"contradict {support['contradicted']} and leave {support['inconclusive']} inconclusive. "
        f"Of {cells} published figures, {reproduced} "
        f"reproduce ({reproduced / cells:.0%}). That test is lenient: {swapped_share(list(tallies())):.0%} "
        "would still pass if set against our figure for a different method on the same data set."
    ]


def margins_by_table(_: str) -> Sequence[Block]:
    """Give the same for each table that has a control."""
    header = ["Table", "Own method", "Margins", "Supported", "Contradicted", "Overstated"]
    header += ["Cells that reproduce", "With another method's figures"]
    rows = []
    for name, tally in tallies().items():
        if claimed := claimed_margins(name):
            support = Counter(margin.support for margin in claimed)
            counts = [len(claimed), support["supported"], support["contradicted"]]
            counts.append(sum(bool(margin.overstated) for margin in claimed))
            shares = [f"{tally.reproduced / tally.cells:.0%}", f"{swapped_share([name]):.0%}"]
            rows.append([name, str(_control(name)), *map(str, counts), *shares])
    return [TextTable(header, rows, "llrrrrrr")]


def lean_rates(_: str) -> Sequence[Block]:
    """Lay out the stored run of benchmarks/conclusions.py."""
    header = ["Data sets", "Folds", "Columns", "An honest table is flagged", "1.5 points are named"]
    header += ["Median detectable", "That size is named"]
    rows = [
        [
            str(case["datasets"]),
            f"{case['repeats']} x 10",
            str(case["columns"]),
            f"{case['honest']:.1%}",
            f"{case['planted']:.0%}",
            f"{case['detectable']:.1f}",
            f"{case['at_detectable']:.0%}",
        ]
        for case in json.loads(STORED.read_text(encoding="utf-8"))["cases"]
    ]
    return [TextTable(header, rows, "r" * len(header))]
