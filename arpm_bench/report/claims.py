"""Moved to `report.sections.claims`."""

from arpm_bench.report.sections.claims import *  # noqa: F403
