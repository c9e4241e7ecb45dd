"""Splits, tasks, their execution and the cache."""
