"""Moved to `report.sections.verdicts`."""

from arpm_bench.report.sections.verdicts import *  # noqa: F403
