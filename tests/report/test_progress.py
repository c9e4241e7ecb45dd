"""A run from Python shows its progress on a terminal, and writes nothing to a file or a pipe."""

import io
import sys

import pytest


@pytest.mark.parametrize("terminal", [True, False])
def test_a_bar_is_drawn_only_on_a_terminal(terminal, measure, monkeypatch):
    class Stream(io.StringIO):
        def isatty(self):
            return terminal

    monkeypatch.setattr(sys, "stderr", stream := Stream())
    monkeypatch.setattr("rich.console.Console.is_dumb_terminal", False)
    monkeypatch.setattr("arpm_bench.report.progress.REDRAW_SECONDS", 0)
    bayes = {"estimator": "sklearn.naive_bayes.GaussianNB"}
    measure({"datasets": ["iris"], "cv": {"folds": 2}, "methods": {"NB": bayes}})
    assert "2 tasks: 2 done" in stream.getvalue() if terminal else stream.getvalue() == ""
