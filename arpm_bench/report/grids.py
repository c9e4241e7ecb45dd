"""Moved to `report.sections.grids`."""

from arpm_bench.report.sections.grids import *  # noqa: F403
