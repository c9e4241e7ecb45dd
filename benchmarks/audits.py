"""Audit three papers of the library on their data sets of up to 1,000 rows, and store what comes out.

python -m benchmarks.audits [CONFIG ...]
"""

import json
import math
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from arpm_bench.api.auditing import audit
from arpm_bench.auditing.findings import Rival
from arpm_bench.auditing.reruns import Reruns
from arpm_bench.auditing.setting import Setting
from arpm_bench.engine.fingerprints import hardware, libraries
from arpm_bench.report.audit import ReportedAudit, margin_table
from arpm_bench.report.document import Block
from arpm_bench.report.wording import listed
from arpm_bench.results.folder import read_results

STORED = Path(__file__).parent / "measured" / "audits.json"
REFERENCE = Path(__file__).parents[1] / "results" / "reference"
MOST_ROWS = 1000
AUDITS = {
    "table2": ("aRPM(LDA)", []),
    # The paper's other four columns are variants of its own method.
    "r2": ("R2SVM", ["SVM+RBF", "ELM+SIG", "SVM"]),
    "breiman2001": ("Selection", []),
}


def small_sets(config: str) -> list[str]:
    datasets = read_results(REFERENCE / config).record.datasets
    return [name for name, dataset in datasets.items() if 0 < dataset.facts.get("N", 0) <= MOST_ROWS]


def main(configs: Sequence[str]) -> None:
    for config in configs or AUDITS:
        method, rivals = AUDITS[config]
        found = audit(config, method, rivals=rivals, datasets=small_sets(config), jobs=1).to_dict()
        del found["paragraph"]  # The manual words it anew from the figures.
        stored = _stored() if STORED.exists() else {}
        stored[config] = found | {"libraries": libraries(), "hardware": hardware()}
        STORED.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


def _stored() -> dict[str, Any]:
    return dict(json.loads(STORED.read_text(encoding="utf-8")))


def _audit(config: str) -> ReportedAudit:
    """Read one stored audit back."""
    stored = _stored()[config]
    rivals = {key: [_rival(one) for one in stored[key]] for key in ("rivals", "printed_rivals")}
    values = stored | rivals | {"reruns": Reruns(**stored["reruns"]), "setting": Setting(**stored["setting"])}
    return ReportedAudit(**{field.name: values[field.name] for field in fields(ReportedAudit)})


def _rival(stored: dict[str, Any]) -> Rival:
    values: dict[str, Any] = {key: math.nan if value is None else value for key, value in stored.items()}
    return Rival(**values)


def table(config: str) -> list[Block]:
    """Write one stored audit for the manual."""
    found = _audit(config)
    summary = (
        f"{found.method} on {len(found.cells)} data sets, by {listed(found.metrics)}. "
        f"Weak rivals: {listed(found.weak) or 'none'}. "
        f"The fits took {found.seconds / 60:.1f} minutes of processor time."
    )
    return [summary, margin_table(found)]


def paragraph(config: str) -> list[Block]:
    """Quote one stored audit's paragraph."""
    return [_audit(config).paragraph]


if __name__ == "__main__":
    main(sys.argv[1:])
