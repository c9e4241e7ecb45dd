"""A fitted machine's nodes as rules, in the units of the input."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arpm_bench.models.arpm.nodes import IntervalNode, KernelNode, Network
from arpm_bench.models.scaling import Standard

_DIGITS = 5


def list_rules(
    network: Network, scaler: Standard, features: Sequence[str], classes: Sequence[Any]
) -> list[str]:
    """One line for each node, from the one that covers most training rows to the one that covers fewest."""
    conditions = [(node, _interval(node, scaler, features)) for node in network.intervals]
    nearness = [(node, _kernel(node, network.kernel, scaler, features)) for node in network.kernels]
    return [
        f"class {classes[node.label]} ({node.correct} of {node.covered} rows) if {condition}"
        for node, condition in sorted([*conditions, *nearness], key=lambda pair: -pair[0].covered)
    ]


def _digits(offset: float) -> int:
    """Values that lie many times their spread from zero need more digits."""
    return _DIGITS + int(np.log10(1 + offset))


def _interval(node: IntervalNode, scaler: Standard, features: Sequence[str]) -> str:
    weights = node.direction / scaler.sd
    unit = np.abs(weights).max()
    low, high = (np.array([node.low, node.high]) + weights @ scaler.mean) / unit
    digits = _digits(np.abs(weights * scaler.mean).sum())
    terms = [
        f"{'-' if weight < 0 else '+'} " + (name if abs(weight) == 1 else f"{abs(weight):.{digits}g}*{name}")
        for weight, name in zip(weights / unit, features, strict=True)
        if weight
    ]
    projection = " ".join(terms).removeprefix("+ ")
    if np.isinf(high):
        return f"{projection} > {low:.{digits}g}"
    return f"{'' if np.isinf(low) else f'{low:.{digits}g} < '}{projection} <= {high:.{digits}g}"


def _kernel(node: KernelNode, kernel: str, scaler: Standard, features: Sequence[str]) -> str:
    centre = node.centre * scaler.sd + scaler.mean
    widths = node.sigma * scaler.sd
    centre[np.abs(centre) < 1e-12 * scaler.sd] = 0.0
    terms = (
        f"{name} = {at:.{_digits(abs(at) / width)}g} ± {width:.{_DIGITS}g}"
        for name, at, width in zip(features, centre, widths, strict=True)
    )
    return f"near ({kernel}) {', '.join(terms)}"
