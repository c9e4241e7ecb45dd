"""Compare with plain scikit-learn at length: python -m benchmarks.differential [STUDIES [FIRST]].

Runs random studies, and every estimator that scikit-learn lists. Prints each difference, and exits 1 if a
figure is wrong. With no arguments, it stores its counts in benchmarks/measured/differential.json.
"""

import json
import logging
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

from threadpoolctl import threadpool_limits

import arpm_bench
from arpm_bench.report.document import Block, TextTable
from tests.differential.catalogue import CLASSES, compare_estimator
from tests.differential.comparison import STAND_INS, compare, compare_mixed
from tests.differential.studies import TWISTS, draw_mixed, draw_study

STORED = Path(__file__).parent / "measured" / "differential.json"
STUDIES = 56
_STAND_IN = "the SVC stand-in"
_run = partial(arpm_bench.run, jobs=1)


def _studies(seeds: range, folder: Path) -> Iterator[tuple[str, Any]]:
    """Yield each compared cell with its part. Every fourth seed also gives a study of each further part."""
    for seed in seeds:
        for cell in compare(draw_study(seed, also=[STAND_INS[seed % 2]]), _run, folder):
            yield _STAND_IN if cell.kind in STAND_INS else "other grids", cell
        if seed % 4:
            continue
        turn = seed // 4
        for twists in TWISTS[1:]:
            for cell in compare(draw_study(turn, twists=twists), _run, folder):
                yield " and ".join(twists), cell
        for cell in compare_mixed(draw_mixed(turn, TWISTS[turn % len(TWISTS)]), _run, folder):
            yield "mixed tasks", cell


def _counts(cells: Sequence[Any]) -> dict[str, float]:
    """Count the cells and the choices of a point. Regret is that of `Choice`."""
    choices = [choice for cell in cells for choice in cell.choices]
    other = [choice for choice in choices if not choice.same]
    wrong = sum(bool(cell.faults) for cell in cells)
    return {
        "equal": len(cells) - wrong,
        "wrong": wrong,
        "choices": len(choices),
        "other_choices": len(other),
        "most_regret": max((float(choice.regret) for choice in other), default=0),
    }


def _random_studies(seeds: range, folder: Path) -> dict[str, dict[str, float]]:
    parts: dict[str, list[Any]] = {}
    for part, cell in _studies(seeds, folder):
        parts.setdefault(part, []).append(cell)
        for fault in cell.faults:
            print(fault, flush=True)
        for choice in (choice for choice in cell.choices if not choice.same):
            print(f"{cell.label}: another point, {choice.regret:.2g} worse when chosen", flush=True)
    return {part: _counts(cells) for part, cells in parts.items()}


def _catalogue() -> dict[str, dict[str, int]]:
    """Count the verdicts on each form of the table."""
    forms: dict[str, Counter[str]] = {}
    for name in CLASSES:
        for case in compare_estimator(name, _run):
            forms.setdefault(case.form, Counter(equal=0, refused=0, wrong=0))[case.verdict] += 1
            if case.verdict != "equal":
                print(f"{name}, {case.form}: {case.verdict}: {case.detail}", flush=True)
    return {form: dict(counts) for form, counts in forms.items()}


def table(part: str) -> list[Block]:
    """Write the manual's table of the `studies` or of the `catalogue`, from the stored run."""
    stored = json.loads(STORED.read_text())
    return _studies_table(stored) if part == "studies" else _catalogue_table(stored)


def _studies_table(stored: dict[str, Any]) -> list[Block]:
    header = [
        "Studies of",
        "Cells equal",
        "Wrong",
        "Choices of a point",
        "Not scikit-learn's",
        "Worse by at most",
    ]
    rows = []
    for part, counts in sorted(stored["studies"].items(), key=lambda item: item[0] != _STAND_IN):
        numbers = [str(counts[key]) for key in ("equal", "wrong", "choices", "other_choices")]
        rows.append([part, *numbers, f"{counts['most_regret']:.2g}" if counts["other_choices"] else ""])
    return [TextTable(header, rows, "lrrrrr")]


def _catalogue_table(stored: dict[str, Any]) -> list[Block]:
    rows = [[form, *map(str, counts.values())] for form, counts in stored["catalogue"].items()]
    return [
        f"scikit-learn {stored['scikit-learn']} lists {stored['estimators']} estimators.",
        TextTable(["Given", "Equal", "Refused", "Wrong"], rows, "lrrr"),
    ]


def main(studies: int = STUDIES, first: int = 0) -> int:
    logging.getLogger("arpm_bench").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, ARPM_BENCH_CACHE=folder),
        threadpool_limits(1),
    ):
        parts, forms = _random_studies(range(first, first + studies), Path(folder)), _catalogue()
    counts = {"scikit-learn": version("scikit-learn"), "estimators": len(CLASSES), "seeds": studies}
    text = json.dumps(counts | {"studies": parts, "catalogue": forms}, indent=1)
    print(text)
    if (studies, first) == (STUDIES, 0):
        STORED.parent.mkdir(exist_ok=True)
        STORED.write_text(f"{text}\n")
    return int(any(one["wrong"] for one in (*parts.values(), *forms.values())))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
