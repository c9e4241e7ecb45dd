"""Moved to `report.plots.charts`."""

from arpm_bench.report.plots.charts import *  # noqa: F403
