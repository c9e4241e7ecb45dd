"""`arpm-bench init`."""

from pathlib import Path
from typing import Annotated

import typer

from arpm_bench.cli import table as options
from arpm_bench.errors import InputError


def init(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The config to write.")] = Path(
        "experiment.yaml"
    ),
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="TABLE", help=f"Start from a paper's table: {options.FORMATS}."),
    ] = None,
    methods_in_rows: options.MethodsInRows = False,
    methods_in_columns: options.MethodsInColumns = False,
    part: options.Part = None,
    number: options.Number = None,
    column: options.Column = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    page: options.Page = None,
    dataset_column: options.DatasetColumn = None,
    method_column: options.MethodColumn = None,
    decimal: options.DecimalMark = None,
) -> None:
    """Write a commented starter config: one that runs as it is, or one for a paper's table."""
    from arpm_bench.config.from_table import write_from_table
    from arpm_bench.config.starter import write_starter
    from arpm_bench.published.choices import Choices

    choices = options.choices_in(locals())
    if source is not None:
        figures = write_from_table(file, source, choices)
        print(f"Wrote {file} and {figures}. Settle each line marked TODO, then: arpm-bench check {file}")
    elif choices != Choices():
        raise InputError("these options say how to read a table. Name the table with --from.")
    else:
        schema = write_starter(file)
        print(f"Wrote {file}, and {schema.name} for your editor. Run it with: arpm-bench run {file}")
