"""One comparison of `arpm-bench check`, and how its figures are written."""

import math
from dataclasses import dataclass
from typing import Literal

from arpm_bench.method import CellKey
from arpm_bench.metrics import Metric
from arpm_bench.results.tables import SummaryRow

CheckKind = Literal["run", "published", "reading", "reference", "metric", "claim", "lean", "margin"]
CheckStatus = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class Check:
    kind: CheckKind
    """Whether a cell ran, or what it was compared with."""
    subject: str
    """The cell or the claim."""
    status: CheckStatus
    finding: str
    advice: str = ""
    """The next step after a failure."""
    cell: CellKey | None = None
    traceback: str = ""
    """Of the estimator's crash, if that is why the cell has no score."""
    metric: str = ""
    """The further metric that was compared, if it was one."""


def has_score(cell: SummaryRow) -> bool:
    return cell.status == "ok" and not math.isnan(cell.mean)


def check_on(kind: CheckKind, cell: SummaryRow, finding: str, advice: str = "") -> Check:
    """Make a check on a cell. It has failed if there is advice to give."""
    status: CheckStatus = "failed" if advice else "passed"
    return Check(
        kind, f"{cell.dataset} / {cell.method}", status, finding, advice, (cell.dataset, cell.method)
    )


def written(metric: Metric, *figures: float) -> list[str]:
    """Write figures alike, with one more digit than a table has of the first two."""
    size = max(abs(figure) for figure in figures[:2] if not math.isnan(figure))
    return [metric.format(figure, like=size, extra=1) for figure in figures]
