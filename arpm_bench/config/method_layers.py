"""Putting a method's keys together: a standard method's, the entry's own, and then its overrides."""

from collections.abc import Sequence
from typing import Any, get_args

from arpm_bench.config.overlay import merge
from arpm_bench.config.places import Place
from arpm_bench.config.schema import MethodEntry, StandardName
from arpm_bench.config.standard import standard_entry
from arpm_bench.config.yaml_file import Document
from arpm_bench.metrics import TaskType

Layer = tuple[Place, dict[str, Any]]
"""Keys of a method as the config writes them, and where."""


def merged_entry(layers: Sequence[Layer], task: TaskType, document: Document) -> MethodEntry:
    """Lay each layer over those before it, and validate the result.

    A layer that names a standard method starts afresh from that. So does an estimator in place of one.
    """
    values: dict[str, Any] = {}
    standard = None
    for place, layer in layers:
        if layer.get("standard") in get_args(StandardName):
            standard = layer["standard"]
            values = standard_entry(standard, task)
            layer = {key: value for key, value in layer.items() if key != "standard"}
        elif standard and layer.get("estimator"):
            standard = None
            values = {}
        had_grid = bool(values.get("grid"))
        if standard:
            values = _without_fixed_axes(values, layer)
        values = merge(_with_input_settled(values), layer, document, place)
        if had_grid and not values.get("grid"):
            values.pop("draws", None)
    return MethodEntry.model_validate(values).model_copy(update={"standard": standard})


def _with_input_settled(values: dict[str, Any]) -> dict[str, Any]:
    """Say that scaled input is prepared, so that it stays so if an override drops the scaling."""
    is_scaled = values.get("scale") not in (None, "none")
    return values | {"input": "prepared"} if is_scaled and values.get("input") is None else values


def _without_fixed_axes(standard: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    """Take out of a standard search the parameters that the user fixes, which it would else override."""
    grid, fixed = standard.get("grid"), layer.get("params")
    if not isinstance(grid, dict) or not isinstance(fixed, dict):
        return standard
    return standard | {"grid": {name: axis for name, axis in grid.items() if name not in fixed}}
