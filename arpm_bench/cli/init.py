"""`arpm-bench init`."""

from pathlib import Path
from typing import Annotated

import typer


def init(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The config to write.")] = Path(
        "experiment.yaml"
    ),
) -> None:
    """Write a commented starter config that runs as it is."""
    from arpm_bench.config.starter import write_starter

    schema = write_starter(file)
    print(f"Wrote {file}, and {schema.name} for your editor. Run it with: arpm-bench run {file}")
