"""`arpm-bench explain`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from arpm_bench.cli.console import say
from arpm_bench.cli.options import EXPLAIN, Config, options_from, with_options

Method = Annotated[str, typer.Option("--method", metavar="NAME", help="The column.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FigureFile = Annotated[
    Path | None, typer.Option("--figure", metavar="FILE", help="Also save the picture: .pdf, .svg or .png.")
]


@with_options(EXPLAIN)
def explain(
    config: Config, method: Method, as_json: AsJson = False, figure: FigureFile = None, **given: Any
) -> None:
    """Look for the reason why a column does not reproduce."""
    from arpm_bench.api.explaining import cost_with, explain_with
    from arpm_bench.report.explanation import print_explanation
    from arpm_bench.report.explanation_cost import cost_as_dict, print_cost

    options = options_from(given)
    readings = given["readings"] or ()
    if given["dry_run"]:
        cost = cost_with(config, method, readings, options)
        if as_json:
            print(json.dumps(cost_as_dict(cost), indent=2))
        else:
            print_cost(cost)
        return
    if figure:
        from arpm_bench.report.plots.saving import destinations, save

        paths = destinations(figure, method, option="--figure")
    found = explain_with(config, method, readings, options)
    if figure:
        save(found.plot, paths)
        say(f"Figure: {paths[0]}")
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        print_explanation(found)
