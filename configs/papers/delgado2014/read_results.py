"""The authors' results.txt: a line for each data set, with an accuracy for each classifier."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

SUMMARIES = ("min", "max", "mean", "std")


def read(text: str) -> Iterator[dict[str, Any]]:
    """Yield the accuracies. A rule parts the data sets from their summaries, and -- is a missing figure."""
    header, *lines = (line.split() for line in text.splitlines() if line.strip())
    for dataset, *figures in takewhile(lambda cells: not cells[0].startswith("---"), lines):
        for method, figure in zip(header[1:], figures, strict=True):
            if method not in SUMMARIES and figure != "--":
                yield {"dataset": dataset, "method": method, "figure": float(figure), "decimals": 1}
