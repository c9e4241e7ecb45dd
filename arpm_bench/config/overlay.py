"""Laying one mapping of a config over another: mappings merge, lists replace, and null removes."""

import logging
from typing import Any

from pydantic import ValidationError

from arpm_bench.config.cross_validation import without_replaced
from arpm_bench.config.grids import Range, is_distribution
from arpm_bench.config.metric_entries import is_by_kind
from arpm_bench.config.places import Place
from arpm_bench.config.yaml_file import Document
from arpm_bench.errors import InputError, suggest

log = logging.getLogger(__name__)

_MOST_SHOWN = 8


def merge(base: dict[str, Any], over: dict[str, Any], document: Document, place: Place) -> dict[str, Any]:
    """Merge `over`, which stands at that place in the document, into a copy of `base`."""
    merged = without_replaced(base, over) if place == ("cv",) else dict(base)
    for key, value in over.items():
        here, inherited = (*place, key), merged.get(key)
        removes = value is None and here not in document.spelt_none
        if removes and key in base and not _is_standard(base, place):
            merged.pop(key, None)
        elif value is None and place == ("methods",):
            raise InputError(
                f'{document.origin(here)}: there is no method "{key}" to remove. {suggest(str(key), base)}'
            )
        elif isinstance(value, dict) and isinstance(inherited, dict) and _of_one_kind(value, inherited, here):
            merged[key] = merge(inherited, value, document, here)
            if place[-1:] == ("grid",):
                _warn_of_inherited_steps(merged[key], value, f"{document.origin(here)}: {key}")
        else:
            merged[key] = value
    return merged


def _is_standard(entry: dict[str, Any], place: Place) -> bool:
    """Whether this is a standard method's entry. A null stays there, to remove the standard's key too."""
    return len(place) == 2 and place[0] == "methods" and bool(entry.get("standard"))


def _of_one_kind(value: dict[str, Any], inherited: dict[str, Any], place: Place) -> bool:
    """Whether two mappings can merge. A distribution, another object or another method starts afresh."""
    if place == ("metric",) and is_by_kind(value) != is_by_kind(inherited):
        return False
    if _is_standard(value, place):
        return value["standard"] == inherited.get("standard")
    if _is_standard(inherited, place):
        return not value.get("estimator")
    same_object = value.get("object", inherited.get("object")) == inherited.get("object")
    return same_object and not is_distribution(value) and not is_distribution(inherited)


def _warn_of_inherited_steps(merged: dict[str, Any], own: dict[str, Any], subject: str) -> None:
    """A range that looks whole, such as {from: 1, to: 10}, may give other values than it seems to."""
    inherited = [key for key in ("base", "step", "count") if key in merged and key not in own]
    try:
        axis = Range.model_validate(merged)
    except ValidationError:
        return  # The config's own check reports it.
    if not inherited:
        return
    values = ", ".join(f"{value:.4g}" for value in axis.values()) if axis.size <= _MOST_SHOWN else _ends(axis)
    log.warning(
        "%s inherits %s, so its values are %s. If that is not meant, add %s.",
        *(subject, " and ".join(f"{key}: {merged[key]}" for key in inherited), values),
        ", ".join(f"{key}: null" for key in inherited),
    )


def _ends(axis: Range) -> str:
    first, second, last = (axis.value(index) for index in (0, 1, axis.size - 1))
    return f"{first:.4g}, {second:.4g}, ... {last:.4g}"
