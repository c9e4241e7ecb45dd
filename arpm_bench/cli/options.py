"""The options that `run`, `grid`, `check` and `explain` share."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from arpm_bench.locations import CONFIGS

if TYPE_CHECKING:
    from arpm_bench.api.options import Options

Command = TypeVar("Command", bound=Callable[..., None])


def option(panel: str, kind: Any, name: str, metavar: str | None, text: str, **more: Any) -> Any:
    """Make the annotation of an option that the help shows under a heading."""
    details = typer.Option(
        name, help=text, metavar=metavar, show_default=False, rich_help_panel=panel, **more
    )
    return Annotated[kind if kind is bool else kind | None, details]


def with_options(options: dict[str, Any]) -> Callable[[Command], Command]:
    """Give a command these options, which arrive in its **keywords. An option that is left out is None."""

    def add(command: Command) -> Command:
        own = [p for p in signature(command).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in options.items()
        ]
        command.__signature__ = signature(command).replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        return command

    return add


def chosen(given: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Pick those of the named options that the command line gave."""
    return {name: given[name] for name in names if given.get(name) is not None}


def options_from(given: Mapping[str, Any]) -> "Options":
    """Turn those of `RUN` that a command was given into the library's typed options."""
    from arpm_bench.api.options import Options
    from arpm_bench.cli.display import progress_display

    keywords = chosen(given, RUN.keys() - {"dry_run", "no_sweeps"})
    options = Options.of(**keywords, sweeps=not given.get("no_sweeps"), progress=progress_display())
    return replace(options, log_failures=False)


def grid_models() -> list[str]:
    return sorted(path.stem for path in CONFIGS.glob("grid/*.yaml"))


def _configs(incomplete: str) -> list[str]:
    from arpm_bench.config.extends import bundled_names

    folder = Path(incomplete if incomplete.endswith("/") else Path(incomplete).parent)
    return [*bundled_names(), *(path.as_posix() for path in folder.glob("*.y*ml"))]


def _datasets() -> list[str]:
    from arpm_bench.data.catalogue import names

    return names()


def _metrics() -> list[str]:
    from arpm_bench.metrics import METRICS

    return list(METRICS)


Config = Annotated[
    str,
    typer.Argument(
        metavar="CONFIG",
        help="A YAML file, or a bundled name such as table2. To run or check again, a results folder.",
        autocompletion=_configs,
    ),
]
_WHAT = "What to run"
_HOW = "How to run"
_GATE = "The gate"
_SETS = "A catalogue name or suite, a file or openml:ID, in place of the config's. Repeatable."
_DRIFT = "How far a cell may move from there. Or METRIC=X, once for each metric."

RUN = {
    "datasets": option(_WHAT, list[str], "--dataset", "SET", _SETS, autocompletion=_datasets),
    "methods": option(_WHAT, list[str], "--method", "NAME", "Run only this column. Repeatable."),
    "target": option(_WHAT, str, "--target", "COLUMN", "A file's class column; the last by default."),
    "repeats": option(_WHAT, int, "--repeats", "N", "Repeats of the cross-validation."),
    "seed": option(_WHAT, int, "--seed", "N", "The seed of the splits and the models."),
    "metric": option(_WHAT, str, "--metric", "NAME", "Another metric, such as mcc.", autocompletion=_metrics),
    "quick": option(_WHAT, bool, "--quick", None, "Only the part that the config names under `quick`."),
    "all_readings": option(_WHAT, bool, "--all-readings", None, "Also run the deviations' costly readings."),
    "out": option(_HOW, Path, "--out", "DIR", "The results folder; one under results/ by default."),
    "jobs": option(_HOW, int, "--jobs", "N", "Worker processes; all cores by default."),
    "scheduler": option(_HOW, str, "--scheduler", "ADDRESS", "Run on this Dask scheduler."),
    "timeout": option(_HOW, float, "--timeout", "SECONDS", "Fail a cell if one split takes longer."),
    "fresh": option(_HOW, bool, "--fresh", None, "Ignore the cache."),
    "no_sweeps": option(_HOW, bool, "--no-sweeps", None, "Fit every grid point on its own."),
    "predictions": option(_HOW, bool, "--predictions", None, "Store the predictions with the results."),
    "with_data": option(_HOW, bool, "--with-data", None, "Store your own data files with the results."),
    "dry_run": option(_HOW, bool, "--dry-run", None, "Show what would run, and how much is cached."),
}
EXPLAIN = {
    "datasets": option(_WHAT, list[str], "--dataset", "SET", "Look only at this data set. Repeatable."),
    "readings": option(_WHAT, list[str], "--reading", "NAME", "Try only this reading. Repeatable."),
    **{name: RUN[name] for name in ("repeats", "seed", "jobs", "scheduler", "timeout", "fresh", "no_sweeps")},
    "dry_run": RUN["dry_run"],
}
GATE = {
    "against": option(_GATE, Path, "--against", "DIR", "Also compare with this results folder."),
    "max_drift": option(_GATE, list[str], "--max-drift", "X", _DRIFT),
    "allow_better": option(_GATE, bool, "--allow-better", None, "Pass cells that only got better."),
    "skip_unavailable": option(_GATE, bool, "--skip-unavailable", None, "Pass over sets that cannot be had."),
    "strict": option(_GATE, bool, "--strict", None, "Also fail on a lean or an overstated margin."),
    "junit": option(_GATE, Path, "--junit", "FILE", "Write JUnit XML."),
}
