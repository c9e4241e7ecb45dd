"""Moved to `report.plots.files`."""

from arpm_bench.report.plots.files import *  # noqa: F403
