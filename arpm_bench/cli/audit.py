"""`arpm-bench audit`."""

import json
from typing import Annotated, Any

import typer

from arpm_bench.cli.options import RUN, Config, options_from, with_options

Method = Annotated[
    str, typer.Option("--method", metavar="NAME", help="The method that claims to win.", show_default=False)
]
Rivals = Annotated[
    list[str] | None,
    typer.Option("--rival", metavar="NAME", help="Of the config's rivals, run only this one. Repeatable."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_NOT_TAKEN = ("methods", "quick", "out", "predictions", "all_readings", "with_data")


@with_options({name: option for name, option in RUN.items() if name not in _NOT_TAKEN})
def audit(
    config: Config, method: Method, rivals: Rivals = None, as_json: AsJson = False, **given: Any
) -> None:
    """Ask whether a method's margin survives fair rivals."""
    from arpm_bench.api.auditing import audit_with, fits_of, plan_with
    from arpm_bench.report.audit import print_audit, print_cost

    options = options_from(given)
    if given["dry_run"]:
        planned = plan_with(config, method, rivals or (), options)
        fits = fits_of(planned, options)
        if as_json:
            columns = {name: {"fits": total, "cached": cached} for name, (total, cached) in fits.items()}
            print(json.dumps({"method": method, "fits": columns}, indent=2))
        else:
            print_cost(planned, fits)
        return
    found = audit_with(config, method, rivals or (), options)
    if as_json:
        print(json.dumps(found.to_dict(), indent=2))
    else:
        print_audit(found)
