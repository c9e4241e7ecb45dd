"""Moved to `report.plots.drawing`."""

from arpm_bench.report.plots.drawing import *  # noqa: F403
