"""The manual's tables of what side_studies.py measured. Each function takes its part of that."""

from collections.abc import Callable, Sequence
from typing import Any

from arpm_bench.config.stock_readings import AS_CONFIGURED, STOCK_READINGS
from arpm_bench.illustrations.toys import TOYS
from arpm_bench.report.document import Block, Items, TextTable
from arpm_bench.report.wording import number, signed
from scripts.side_studies import RECOVERY

_LAYER_STATEMENTS = {
    "hypothesis 1": "Hypothesis 1 as the paper tests it: rho with the linear SVM, over the data sets",
    "weakest layer": "Hypothesis 1 as worded: rho between layer 10 and the weakest layer before it",
    "recovering": f"Percent of models whose layer 10 is over {RECOVERY} points above their weakest layer",
    "hypothesis 2 as computed": "Hypothesis 2 as computed: rho over the data sets",
    "hypothesis 2 as worded": "Hypothesis 2 as worded: rho over the data sets",
    "last layer alone": "Mean gain in points from using only the latest layer's output",
}


def nodes(study: dict[str, Any]) -> Sequence[Block]:
    rows = [[kind, *(number(counts[kind]) for counts in study.values())] for kind in ("intervals", "kernels")]
    return [TextTable(["Nodes", *study], rows, "l" + "r" * len(study))]


def toys(study: dict[str, Any]) -> Sequence[Block]:
    def tally(run: dict[str, Any]) -> str:
        return f"{run['separating']} of {run['runs']} (best: {number(run['best'])}%)"

    rows = [[toy, TOYS[toy].paper, *map(tally, runs)] for toy, runs in study.items()]
    return [TextTable(["Problem", "The paper says", "One copy of the columns", "Three copies"], rows, "llrr")]


def explained(study: dict[str, Any]) -> Sequence[Block]:
    """Show each column with its own readings and its leads, and then each conclusion."""
    rows = []
    for method, found in study.items():
        rows.append([method, "published", "", *map(number, found["published"].values())])
        for fit in found["readings"]:
            if fit["name"] == AS_CONFIGURED or fit["standing"] or fit["name"] not in STOCK_READINGS:
                rows.append(
                    ["", fit["name"], number(fit["distance"], 2), *map(number, fit["cells"].values())]
                )
    datasets = list(next(iter(study.values()))["published"])
    table = TextTable(["Column", "Reading", "Distance", *datasets], rows, "llr" + "r" * len(datasets))
    return [table, Items([f"{method}: {found['conclusion']}" for method, found in study.items()])]


def causes(study: list[dict[str, Any]]) -> Sequence[Block]:
    """Show each reading that was tried on a deviating cell of the R² paper."""
    figures = ("published", "tolerance", "configured", "seed_spread", "mean")
    rows = [
        [
            row["dataset"],
            row["method"],
            row["reading"],
            *(number(row[key]) for key in figures),
            "fits" if row["standing"] == "cause" else row["standing"],
        ]
        for row in sorted(study, key=lambda row: (row["dataset"], row["method"]))
    ]
    header = [
        "Data set",
        "Method",
        "Reading",
        "Published",
        "Tolerance",
        "Measured",
        "Range over four seeds",
        "With the reading",
        "Outcome",
    ]
    return [TextTable(header, rows, "lllrrrrrl")]


def library(study: dict[str, Any]) -> Sequence[Block]:
    """Give the conclusion on each deviating column of the library."""
    rows = [
        [table, method, str(len(found["published"])), found["conclusion"]]
        for table, columns in study.items()
        for method, found in columns.items()
    ]
    return [TextTable(["Table", "Column", "Data sets", "What explain finds"], rows, "llrl")]


def layers(study: dict[str, Any]) -> Sequence[Block]:
    rows = [
        [words, *(number(figures[key], 2) for figures in study.values())]
        for key, words in _LAYER_STATEMENTS.items()
    ]
    return [TextTable(["Statement", *study], rows, "l" + "r" * len(study))]


def footnote(study: dict[str, Any]) -> Sequence[Block]:
    rows = [
        [source.capitalize(), f"{found['worse']} of {found['sets']}", signed(found["mean"])]
        for source, found in study.items()
    ]
    header = ["Figures", "Sets where the random model is worse", "Its mean gain over R2_1+SVM, in points"]
    return [TextTable(header, rows, "lrr")]


WRITERS: dict[str, Callable[[Any], Sequence[Block]]] = {
    writer.__name__: writer for writer in (nodes, toys, explained, causes, library, layers, footnote)
}
