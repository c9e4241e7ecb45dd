"""The standard methods, which standard.yaml defines."""

from functools import cache
from pathlib import Path
from typing import Any

from arpm_bench.config.overlay import merge
from arpm_bench.config.yaml_file import Document, read_document
from arpm_bench.metrics import Task

STANDARD_FILE = Path(__file__).with_name("standard.yaml")


def standard_entry(name: str, task: Task) -> dict[str, Any]:
    """Return the keys that `standard: NAME` stands for on the data sets of one task."""
    entry = dict(_document().values["methods"][name])
    own = entry.pop("per_task")[task]
    return merge(entry, own, _document(), ("methods", name, "per_task", task))


@cache
def _document() -> Document:
    return read_document(STANDARD_FILE)
