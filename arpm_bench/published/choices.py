"""What the user has said about how to read a table, by flags or under `published`."""

import json
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from arpm_bench.metrics import Metric
from arpm_bench.published.words import DATASETS, METHODS, mentions

Side = Literal["rows", "columns"]
ALL_PARTS = "all"


@dataclass(frozen=True)
class Choices:
    """The options of a table. `Published` describes each."""

    table: str | None = None
    part: Sequence[str] = ()
    column: str | None = None
    methods_in: Side | None = None
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    page: int | None = None
    dataset_column: str | None = None
    method_column: str | None = None
    decimal: str | None = None
    rivals: bool = False
    keep_all: bool = False
    """Whether the table is one of ours, which has only scores."""
    config: Mapping[str, Callable[[str], bool]] | None = None
    """Under "datasets" and "methods", whether the config has a name. None where the options came as flags."""
    metric: Metric | None = None
    """The config's, if all its data sets have the same."""

    @property
    def names_all(self) -> bool:
        """Whether a config names every method, so that any other name is refused or left out."""
        return self.config is not None and not self.rivals

    @property
    def say_which_side(self) -> str:
        """The sentence that names the option for the side of the methods."""
        flags = "Say which with --methods-in-rows or --methods-in-columns."
        return "Set published.methods_in to rows or columns." if self.config else flags

    def knows(self, name: str, among: str) -> bool:
        """Whether the config, or else the literature, has the name among its "datasets" or "methods"."""
        usual = DATASETS if among == "datasets" else METHODS
        return self.config[among](name) if self.config else mentions(name, usual)

    def ignores(self, name: str) -> bool:
        return any(name == " ".join(ignored.split()) for ignored in self.ignore)

    def keeps(self, name: str) -> bool:
        """Whether the name is known to be a data set or a method, whatever it looks like."""
        return self.keep_all or name in self.keep or any(has(name) for has in (self.config or {}).values())

    def option(self, key: str, value: str | None = None) -> str:
        """An option as this user would write it, for a message."""
        name = f"published.{key}" if self.config else f"--{key.replace('_', '-')}"
        if value is None:
            return name
        if not self.config:
            return f"{name} {shlex.quote(value)}"
        text = json.dumps(value, ensure_ascii=False)
        return f"{name}: [{text}]" if key in ("ignore", "keep") else f"{name}: {text}"

    def ignore_or_keep(self, label: str) -> str:
        """Say how to settle whether a row or column holds scores."""
        ignore = self.option("ignore", label)
        keep = self.option("keep", label)
        return f"If it is no score, use {ignore}; if it is, {keep}."
