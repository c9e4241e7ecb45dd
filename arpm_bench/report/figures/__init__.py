"""Moved to `report.plots`."""
