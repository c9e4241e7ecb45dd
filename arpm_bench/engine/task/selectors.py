"""Noticing a column selector that picks nothing, which drops columns from a model in silence."""

import warnings
from collections.abc import Iterator
from typing import Any

_MOST_MEMBERS = 20
"""The later members of a large ensemble are like the first."""


class EmptySelectorWarning(UserWarning):
    """A selector of a ColumnTransformer picked no column, and some columns went to no transformer."""


def warn_of_empty_selectors(model: Any) -> None:
    """Look through a fitted model. A selector with nothing to pick is harmless if no column is left over."""
    for transformer in _column_transformers(model, set()):
        picked = {name: columns for name, _, columns in transformer.transformers_}
        for name, _, selector in transformer.transformers:
            if callable(selector) and "remainder" in picked and not len(picked[name]):
                warnings.warn(
                    f'the selector of "{name}" picks no column, and some columns go to no transformer. Text '
                    'from a file has the type "category", so a selector of text must include that type.',
                    EmptySelectorWarning,
                    stacklevel=2,
                )


def _column_transformers(part: Any, seen: set[int]) -> Iterator[Any]:
    """Yield the fitted ColumnTransformers among an estimator's attributes, at any depth."""
    if id(part) in seen:
        return
    seen.add(id(part))
    if isinstance(part, list | tuple):
        inside = part[:_MOST_MEMBERS]
    elif hasattr(type(part), "get_params"):
        inside = list(getattr(part, "__dict__", {}).values())
        if type(part).__name__ == "ColumnTransformer" and hasattr(part, "transformers_"):
            yield part
    else:
        return
    for item in inside:
        yield from _column_transformers(item, seen)
