"""Moved to `report.sections.scores`."""

from arpm_bench.report.sections.scores import *  # noqa: F403
