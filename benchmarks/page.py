"""The measured part of docs/performance.md. It is written from the stored rows alone."""

import inspect
import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import asdict
from datetime import date
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

from arpm_bench.engine.fingerprints import hardware
from benchmarks.measure import ROOT, Row

STORED = Path(__file__).parent / "measured" / "speed.json"
PAGE = ROOT / "docs" / "performance.md"
_BLOCK = re.compile(r"(?<=<!-- make bench -->\n).*?(?=<!-- end of make bench -->)", re.DOTALL)


def store(part: Callable[..., Any], rows: list[Row]) -> None:
    """Keep a part's rows, with its docstring as their method."""
    measured = {
        "run": _this_run(),
        "method": inspect.getdoc(part),
        "rows": [asdict(row) | {"met": bool(row.met)} for row in rows],
    }
    _save(_load() | {part.__name__: measured})


def forget(names: list[str]) -> None:
    """Drop these parts' rows, so that a part that fails leaves no older figure in the page."""
    _save({name: part for name, part in _load().items() if name not in names})


def write(names: list[str]) -> None:
    """Put the stored parts into the page, in this order."""
    stored = _load()
    missing = [name for name in names if name not in stored]
    block = render({name: stored[name] for name in names if name in stored}, missing)
    text, found = _BLOCK.subn(lambda _: block, PAGE.read_text(encoding="utf-8"))
    if not found:
        raise SystemExit(f'{PAGE} has lost its "make bench" comments. Restore them from git.')
    PAGE.write_text(text, encoding="utf-8")


def render(parts: dict[str, Any], missing: list[str]) -> str:
    """Lay out stored parts as Markdown: a summary, then a section for each."""
    if not parts:
        return "\nNo run is stored.\n\n"
    met = [row["met"] for part in parts.values() for row in part["rows"]]
    lines = ["", f"Targets: {sum(met)} met, {len(met) - sum(met)} missed."]
    runs: dict[str, list[str]] = {}
    for name, part in parts.items():
        runs.setdefault(part["run"], []).append(f"`{name}`")
    for run, names in runs.items():
        lines.append(f"{'All parts' if len(runs) == 1 and not missing else ', '.join(names)} ran {run}.")
    if missing:
        lines.append(f"These parts failed or were not run: {', '.join(f'`{name}`' for name in missing)}.")
    for name, part in parts.items():
        lines += ["", f"### `{name}`", "", part["method"], ""]
        lines += ["| Work | Measured | Target | Result |", "|---|---|---|---|"]
        for row in part["rows"]:
            result = "met" if row["met"] else "**missed**"
            lines.append(f"| {row['work']} | {row['measured']} | {row['target']} | {result} |")
    return "\n".join([*lines, "", ""])


def _this_run() -> str:
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=ROOT, text=True).strip()
    machine = "{cores} cores ({cpu}), {system}".format(**hardware())
    software = f"Python {python_version()} and scikit-learn {version('scikit-learn')}"
    return f"on {date.today()} at commit {commit}, on {machine}, with {software}"


def _load() -> dict[str, Any]:
    return json.loads(STORED.read_text(encoding="utf-8")) if STORED.exists() else {}


def _save(parts: dict[str, Any]) -> None:
    STORED.parent.mkdir(exist_ok=True)
    STORED.write_text(json.dumps(parts, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
