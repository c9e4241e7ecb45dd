"""Moved to `report.sections.notes`."""

from arpm_bench.report.sections.notes import *  # noqa: F403
