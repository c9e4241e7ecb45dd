"""The standard methods, which standard.yaml defines."""

from functools import cache
from pathlib import Path
from typing import Any

from arpm_bench.config.grids import drawn_points
from arpm_bench.config.overlay import merge
from arpm_bench.config.schema import MethodEntry
from arpm_bench.config.yaml_file import Document, read_document
from arpm_bench.method import Method
from arpm_bench.metrics import TaskType

STANDARD_FILE = Path(__file__).with_name("standard.yaml")


def standard_method(name: str, task: TaskType, draws: int, seed: int) -> Method:
    """Make a standard method that searches so many points."""
    entry = MethodEntry.model_validate(standard_entry(name, task))
    points = drawn_points(entry.grid, draws, seed)
    return Method(entry.estimator, entry.params, points, scale=entry.scale, drawn=True)


def standard_entry(name: str, task: TaskType) -> dict[str, Any]:
    """Return the keys that `standard: NAME` stands for on the data sets of one task."""
    entry = dict(_document().values["methods"][name])
    own = entry.pop("per_task")[task]
    return merge(entry, own, _document(), ("methods", name, "per_task", task))


@cache
def _document() -> Document:
    return read_document(STANDARD_FILE)
