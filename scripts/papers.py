"""The library's generated parts: the summary that ships, and the blocks of the manual.

`python -m scripts.papers` prints the names of `shipped_tables`, for the Makefile.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from arpm_bench.config import library
from arpm_bench.config.downloaded_tables import downloaded_tables
from arpm_bench.config.library import Tally
from arpm_bench.report.document import Block, TextTable
from arpm_bench.report.folder import read_results
from arpm_bench.report.wording import number, signed

REFERENCE = Path(__file__).resolve().parent.parent / "results" / "reference"
NESTED = " nested"


def reference_folder(name: str) -> Path:
    """Return where a table's reference run is stored."""
    return REFERENCE / name.replace("/", "-")


def shipped_tables() -> list[str]:
    """List the tables in configs/papers/ whose figures ship. `scripts.leaderboards` runs the others."""
    downloaded = downloaded_tables()
    return [name for name in library.folder_tables() if name not in downloaded]


@cache
def tallies() -> dict[str, Tally]:
    """Count the cells of each table that has a reference run."""
    stored = [name for name in library.paper_names() if reference_folder(name).is_dir()]
    return {name: _tally(name) for name in stored}


def _tally(name: str) -> Tally:
    results = read_results(reference_folder(name))
    summary = results.summary
    reproduced = summary["verdict"].isin(["match", "close"])
    differing = summary["verdict"].isin(["higher", "lower"])
    compared = reproduced | differing
    exact = summary["exact"][compared]
    return Tally(
        published_cells=summary["published"].count(),
        cells=compared.sum(),
        exact=exact.sum() if exact.notna().any() else None,
        reproduced=reproduced.sum(),
        differing=differing.sum(),
        cpu_seconds=round(results.times["seconds"].sum()),
    )


def summary_text() -> str:
    """Make the summary that `arpm-bench papers` reads."""
    return library.TALLIES.dump_json(tallies(), indent=2).decode() + "\n"


def library_headline(_: str) -> Sequence[Block]:
    """Say in one sentence how much of the library reproduces."""
    runs = tallies().values()
    cells, exact, reproduced, differing = (
        sum(getattr(run, count) or 0 for run in runs)
        for count in ("cells", "exact", "reproduced", "differing")
    )
    uncounted = any(run.cells and run.exact is None for run in runs)
    papers = {name.partition("/")[0] for name in tallies()}
    return [
        f"Of {cells} published figures from {len(papers)} papers, {reproduced} reproduce and {differing} do "
        f"not. {'At least ' * uncounted}{exact} come out to the printed digit."
    ]


def library_table(_: str) -> Sequence[Block]:
    """Make a row for each table of the library."""
    rows = []
    for name in library.paper_names():
        run = tallies().get(name)
        paper = library.describe(name, run)
        counts = [*run.counts, run.time] if run else ["-"] * 4 + ["no stored run"]
        rows.append([name, paper.title, paper.needs, *counts])
    header = ["Name", "Table", "Needs", "Cells", "Exact", "Reproduce", "Differ", "CPU time"]
    return [TextTable(header, rows, "lllrrrrr")]


def library_sources(_: str) -> Sequence[Block]:
    """Say where each table's figures come from."""
    papers = [library.describe(name, None) for name in library.paper_names()]
    rows = [[paper.name, paper.source] for paper in papers if paper.source]
    return [TextTable(["Name", "The figures are from"], rows, "ll")]


def against_nested(name: str) -> Sequence[Block]:
    """Set each column of a stored run beside its twin with nested selection, on the sets that have both."""
    means = read_results(reference_folder(name)).wide()
    rows = []
    for twin in means.columns[means.columns.str.endswith(NESTED)]:
        method = twin.removesuffix(NESTED)
        both = means[[method, twin]].dropna()
        gain = both[method] - both[twin]
        averages = [number(mean, 2) for mean in both.mean()]
        spread = f"{signed(gain.mean(), 2)} ± {number(gain.sem(), 2)}"
        rows.append([method, str(len(both)), *averages, spread, f"{(gain > 0).sum()} / {(gain < 0).sum()}"])
    header = ["Column", "Sets", "Tuned once", "Nested", "Difference ± standard error", "Sets higher / lower"]
    return [TextTable(header, rows, "lrrrrr")]


WRITERS = (library_headline, library_table, library_sources, against_nested)

if __name__ == "__main__":
    print(*shipped_tables())
