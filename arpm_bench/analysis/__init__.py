"""Predictions to tables, verdicts, claims and statistics. Pure: no files, no printing."""
