"""`arpm-bench init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arpm_bench.cli.options import with_options
from arpm_bench.cli.table import FORMATS, TABLE, choices_from
from arpm_bench.errors import InputError


@with_options(TABLE)
def init(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The config to write.")] = Path(
        "experiment.yaml"
    ),
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="TABLE", help=f"Start from a paper's table: {FORMATS}."),
    ] = None,
    **given: Any,
) -> None:
    """Write a commented starter config: one that runs as it is, or one for a paper's table."""
    from arpm_bench.config.from_table import write_from_table
    from arpm_bench.config.starter import write_starter
    from arpm_bench.published.choices import Choices

    choices = choices_from(given)
    if source is not None:
        figures = write_from_table(file, source, choices)
        print(f"Wrote {file} and {figures}. Settle each line marked TODO, then: arpm-bench run {file}")
    elif choices != Choices():
        raise InputError("these options say how to read a table. Name the table with --from.")
    else:
        schema = write_starter(file)
        print(f"Wrote {file}, and {schema.name} for your editor. Run it with: arpm-bench run {file}")
