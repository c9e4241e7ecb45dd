"""Moved to `report.plots.style`."""

from arpm_bench.report.plots.style import *  # noqa: F403
