"""`arpm-bench figure`: scatterogram, moons and spirals."""

import math
from pathlib import Path
from typing import Annotated

import typer

from arpm_bench.cli.console import say
from arpm_bench.cli.datasets import Drop, Target

app = typer.Typer(help="Draw the papers' own figures again, from our models.", no_args_is_help=True)

FOLDER = Path("results/figures")


def _positive(value: float) -> float:
    if not 0 < value < math.inf:
        raise typer.BadParameter("give a number above 0.")
    return value


Out = Annotated[
    Path, typer.Option(metavar="PATH", help="A .pdf, .svg or .png file, or a folder for a PDF and a PNG.")
]
Seed = Annotated[
    int, typer.Option(min=0, max=2**31, metavar="N", help="The model's seed, or the first run's.")
]
Runs = Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="Seeds to try.")]
Copies = Annotated[
    int, typer.Option(min=2, max=100, metavar="N", help="Copies of the columns in the lower row.")
]
Cost = Annotated[float, typer.Option(metavar="C", callback=_positive, help="The C of each layer's SVM.")]


@app.command()
def scatterogram(
    dataset: Annotated[
        str, typer.Option(metavar="SET", help="A catalogue name, a file or openml:ID.")
    ] = "cleveland",
    target: Target = None,
    drop: Drop = None,
    training_rows: Annotated[
        bool, typer.Option("--training-rows", help="Fit once and show the same rows, not held-out ones.")
    ] = False,
    seed: Seed = 0,
    out: Out = FOLDER,
) -> None:
    """aRPM's A(C|x) against A(not C|x), without and with the margin test."""
    from arpm_bench.data.describing.inputs import files_read
    from arpm_bench.data.loading import load
    from arpm_bench.data.source import source_from_flags
    from arpm_bench.illustrations.scatterogram import draw_scatterogram, fit_machines
    from arpm_bench.illustrations.summary import print_machines
    from arpm_bench.report.plots.saving import destinations, save

    source = source_from_flags({"name": dataset, "target": target, "drop": drop})
    paths = destinations(out, f"scatterogram-{source.name}", files_read(source))
    loaded = load(source)
    machines = fit_machines(loaded, seed, held_out=not training_rows)
    save(lambda: draw_scatterogram(loaded, machines), paths)
    print_machines(machines)
    _announce(paths)


@app.command("moons", help="Two moons through the layers of R2SVM, and how often it separates them.")
@app.command("spirals", help="Two spirals through the layers of R2SVM, and how often it separates them.")
def toy(
    context: typer.Context,
    runs: Runs = 1000,
    copies: Copies = 3,
    cost: Cost = 1000,
    seed: Seed = 0,
    out: Out = FOLDER,
) -> None:
    from arpm_bench.illustrations.layers import draw_layers
    from arpm_bench.illustrations.summary import print_searches
    from arpm_bench.illustrations.toys import search_seeds
    from arpm_bench.report.plots.saving import destinations, save

    name = str(context.info_name)
    paths = destinations(out, name)
    searches = search_seeds(name, runs, copies, cost, seed)
    save(lambda: draw_layers(name, searches), paths)
    print_searches(name, searches)
    _announce(paths)


def _announce(paths: list[Path]) -> None:
    say(f"Figure: {' and '.join(map(str, paths))}")
