"""`arpm-bench datasets`: list, describe, export and fetch."""

import json
import sys
from textwrap import TextWrapper
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arpm_bench.cli.console import say, utf8_output
from arpm_bench.cli.options import option, with_options
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import printable, quoted

if TYPE_CHECKING:
    from arpm_bench.data.dataset import Dataset
    from arpm_bench.data.source import Source

app = typer.Typer(help="List, inspect and download data sets.", no_args_is_help=True)

WIDTH = 79
FACTS = "NdKM"
TASKS = ("classification", "regression")


Set = Annotated[str, typer.Argument(metavar="SET", help="A catalogue name, a file or openml:ID.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_USE, _FILE = "Options", "Reading a file"
Target = Annotated[str | None, typer.Option(metavar="COLUMN", help="What to predict; the last by default.")]
Drop = Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out. Repeatable.")]
SOURCE = {
    "target": Target,
    "task": option(_USE, str, "--task", "NAME", "classification (the default) or regression."),
    "features": option(_USE, list[str], "--features", "COLUMN", "Use only this column. Repeatable."),
    "drop": Drop,
    "group": option(_USE, str, "--group", "COLUMN", "The column of groups, such as patients."),
    "weight": option(_USE, str, "--weight", "COLUMN", "The column of the rows' weights."),
    "categorical": option(_FILE, list[str], "--categorical", "COLUMN", "Read numbers as names. Repeatable."),
    "missing": option(_FILE, list[str], "--missing", "TEXT", "A spelling of no value. Repeatable."),
    "member": option(_FILE, str, "--member", "NAME", "The file to read in a zip or tar archive."),
    "format": option(_FILE, str, "--format", "NAME", "csv, xlsx, arff, keel, libsvm, parquet or npz."),
    "encoding": option(_FILE, str, "--encoding", "NAME", "The text encoding, such as cp1250."),
    "separator": option(_FILE, str, "--separator", "MARK", "One character, tab or space."),
    "decimal": option(_FILE, str, "--decimal", "MARK", "A point or a comma."),
    "header": option(_FILE, bool | None, "--header/--no-header", None, "Whether the first row has names."),
    "skip": option(_FILE, int, "--skip", "N", "Lines above the table."),
    "sheet": option(_FILE, str, "--sheet", "NAME", "A workbook's sheet, by name or number."),
}


@app.command("list")
def list_sets() -> None:
    """Show the catalogue, measured beside published."""
    from arpm_bench.data import catalogue
    from arpm_bench.data.describing.inventory import listings

    def figures(values: dict[Any, Any]) -> str:
        return "".join(f"{values.get(fact, '-'):>{7 if fact == 'N' else 4}}" for fact in FACTS)

    heads = figures({fact: fact for fact in FACTS})
    print(f"{'':20}{'measured':>19}  {'published':>19}")
    print(f"{'name':20}{heads}  {heads}   status")
    for row in listings():
        print(f"{row.name:20}{figures(row.measured)}  {figures(row.published)}   {row.status}")
    print("\nN rows, d features, K classes (0: regression), M principal components for 95%\nof the variance.")
    suites = ", ".join(catalogue.contents().suites)
    print(f"Suites: {suites}. Any parityN up to parity{catalogue.MAX_PARITY} is generated.")


@app.command()
@with_options(SOURCE)
def describe(name: Set, as_json: AsJson = False, **given: Any) -> None:
    """Show a data set's size, classes, credit and oddities."""
    from arpm_bench.data.describing import inventory
    from arpm_bench.data.loading import summarise_target

    source, dataset = _load(given | {"name": name})
    about = inventory.describe(source, dataset)
    if as_json:
        print(json.dumps(about, indent=2))
        return
    lines = [
        ("name", about["name"]),
        ("title", about.get("title")),
        ("measured", ", ".join(f"{fact} = {about[fact]}" for fact in FACTS if fact != "K" or about[fact])),
        ("published", ", ".join(f"{fact} = {value}" for fact, value in about.get("published", {}).items())),
        ("class column" if dataset.classes else "target", about["target"]),
        ("classes" if dataset.classes else "it has", summarise_target(dataset)),
        ("given splits", len(dataset.splits)),
        ("features", _some(about["features"])),
        ("of them text", _some(about["text_features"])),
        ("missing values", about["missing_values"]),
        ("credit", about["credit"]),
        *(("upstream", address) for address in about.get("upstream", ())),
        *(("oddity", oddity) for oddity in about["oddities"]),
    ]
    utf8_output()
    wrapper = TextWrapper(WIDTH, subsequent_indent=" " * 16, break_on_hyphens=False, break_long_words=False)
    for label, value in lines:
        if value:
            wrapper.initial_indent = f"{label:16}"
            print(wrapper.fill(printable(str(value))))


@app.command()
@with_options(SOURCE)
def export(name: Set, **given: Any) -> None:
    """Print a data set as it was read: CSV, with the target last."""
    from arpm_bench.data.describing.export import write_csv

    _, dataset = _load(given | {"name": name})
    utf8_output()
    write_csv(dataset, sys.stdout)


@app.command()
def fetch(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SET]...", help="Names, suites, papers or openml:ID; the whole catalogue by default."
        ),
    ] = None,
) -> None:
    """Download data sets, and compare shipped ones with upstream."""
    from arpm_bench.api.fetching import fetch_named

    outcomes = set()
    for result in fetch_named(names or ()):
        outcomes.add(result.outcome)
        if result.outcome == "ok":
            print(result.message, flush=True)
        else:
            say(f"error: {result.message}")
    if "unavailable" in outcomes:
        raise typer.Exit(2)
    raise typer.Exit(1 if "differs" in outcomes else 0)


def _load(flags: dict[str, Any]) -> "tuple[Source, Dataset]":
    """Load the data set that a command's argument and options name."""
    from arpm_bench.data.loading import load
    from arpm_bench.data.named import usual_task
    from arpm_bench.data.source import source_from_flags

    if (task := flags["task"]) and task not in TASKS:
        raise InputError(f"--task: unknown task {quoted(task)}. {suggest(task, TASKS)}")
    source = source_from_flags(flags)
    return source, load(source, task=usual_task(source))


def _some(names: list[str], most: int = 40) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
