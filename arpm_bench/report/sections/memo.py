"""Working a thing out once for a run, though each format asks for it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from arpm_bench.results.tables import Results

T = TypeVar("T")


def once_per_run(function: Callable[[Results], T]) -> Callable[[Results], T]:
    """Keep a function's value for as long as its results exist. Callers must not change that value."""
    values: WeakKeyDictionary[Results, T] = WeakKeyDictionary()

    @wraps(function)
    def remembering(results: Results) -> T:
        if results not in values:
            values[results] = function(results)
        return values[results]

    return remembering
