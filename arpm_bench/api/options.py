"""The options of a run, typed. A command or a public function makes them once, and passes them down."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from pathlib import Path, PurePath
from typing import Any

from arpm_bench.config.flags import Flags
from arpm_bench.engine.progress import Watcher
from arpm_bench.engine.runner import Execution
from arpm_bench.errors import suggest
from arpm_bench.report.progress import default_progress

Display = AbstractContextManager[Watcher | None]


@dataclass(frozen=True)
class Options:
    flags: Flags = field(default_factory=Flags)
    """What to run."""
    execution: Execution = field(default_factory=Execution)
    """How to run it."""
    out: Path | None = None
    """The results folder. Without it, none is written."""
    predictions: bool = False
    all_readings: bool = False
    progress: Display | None = None
    with_data: bool = False
    log_failures: bool = True
    """Whether a failed cell is a warning. A command prints the failures under its table instead."""

    @classmethod
    def of(
        cls,
        *,
        out: str | PurePath | None = None,
        predictions: bool = False,
        all_readings: bool = False,
        progress: Display | None = None,
        with_data: bool = False,
        **keywords: Any,
    ) -> "Options":
        """Make the options from the keyword arguments of `run`."""
        what = _taken_by(Flags, keywords)
        how = _taken_by(Execution, keywords)
        for name in keywords.keys() - what.keys() - how.keys():
            known = [one.name for kind in (Flags, Execution) for one in fields(kind)]
            raise TypeError(f'there is no argument "{name}". {suggest(name, known)}')
        folder = None if out is None else Path(out)
        return cls(Flags.of(**what), Execution(**how), folder, predictions, all_readings, progress, with_data)

    def display(self) -> Display:
        """Give what shows the progress: the caller's own, or else a bar in a notebook or on a terminal."""
        return self.progress or default_progress()


def _taken_by(kind: type[Flags] | type[Execution], keywords: dict[str, Any]) -> dict[str, Any]:
    return {one.name: keywords[one.name] for one in fields(kind) if one.name in keywords}
