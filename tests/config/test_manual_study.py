"""The manual's mixed study against the standard methods."""

import re
import shlex
from pathlib import Path

import pandas as pd

MANUAL = (Path(__file__).parents[2] / "docs" / "compare.md").read_text(encoding="utf-8")


def test_it_runs_as_typed(call, tmp_path):
    text, command = re.search(
        r"(?s)`mixed.yaml`:\s*```yaml\n(.*?)```\s*```sh\narpm-bench (.*?)\n", MANUAL
    ).groups()
    assert len(text.splitlines()) < 20
    (tmp_path / "mixed.yaml").write_text(text, encoding="utf-8")
    run = call(*shlex.split(command), "--jobs", "1")
    assert run.returncode == 0, run.stderr

    summary, leaderboard, margins = (
        pd.read_csv(tmp_path / "results" / "mixed" / f"{name}.csv")
        for name in ("summary", "leaderboard", "margins")
    )
    assert list(summary["metric"].unique()) == ["roc_auc", "log_loss", "rmse"]
    assert set(summary["status"]) == {"ok"}
    assert list(leaderboard["datasets"]) == [3] * 6
    assert list(margins["rival"]) == ["Linear", "kNN", "SVM", "Forest", "Boosting"]
