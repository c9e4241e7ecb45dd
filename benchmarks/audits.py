"""Audit three papers of the library on their data sets of up to 1,000 rows, and store what comes out.

python -m benchmarks.audits [CONFIG ...]
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arpm_bench.api.auditing import audit
from arpm_bench.engine.fingerprints import hardware, libraries
from arpm_bench.report.document import Block, Styled, TextTable
from arpm_bench.report.wording import listed, signed
from arpm_bench.results.folder import read_results

STORED = Path(__file__).with_suffix(".json")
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
        stored = _stored() if STORED.exists() else {}
        stored[config] = found | {"libraries": libraries(), "hardware": hardware()}
        STORED.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


def _stored() -> dict[str, Any]:
    return dict(json.loads(STORED.read_text(encoding="utf-8")))


def table(config: str) -> list[Block]:
    """Write one stored audit for the manual."""
    found = _stored()[config]
    rows: list[list[Styled | str]] = []
    for rival in found["rivals"]:
        run = f"with {listed(rival['repairs'])}" if rival["repairs"] else rival["kind"].replace("-", " ")
        published = "" if rival["published"] is None else signed(rival["published"])
        interval = f"{signed(rival['low'])} to {signed(rival['high'])}"
        rows.append([rival["name"], run, published, signed(rival["measured"]), interval, rival["support"]])
    summary = (
        f"{found['method']} on {len(found['cells'])} data sets, by {listed(found['metrics'])}. "
        f"Weak rivals: {listed(found['weak']) or 'none'}. "
        f"The fits took {found['seconds'] / 60:.1f} minutes of processor time."
    )
    header = ["Rival", "Run", "Published", "Measured", "95% interval", "Margin is"]
    return [summary, TextTable(header, rows, "llrrrl")]


def paragraph(config: str) -> list[Block]:
    """Quote one stored audit's paragraph."""
    return [_stored()[config]["paragraph"]]


if __name__ == "__main__":
    main(sys.argv[1:])
