"""Moved to `report.sections.statistics`."""

from arpm_bench.report.sections.statistics import *  # noqa: F403
