"""`arpm-bench report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from arpm_bench.cli.console import Verbose, say
from arpm_bench.errors import InputError

_LATEX = "LaTeX tables"


def _switch(names: str, help: str) -> Any:
    return typer.Option(names, help=help, rich_help_panel=_LATEX, show_default=False)


Decimals = Annotated[
    int | None, typer.Option(metavar="N", help="Give every score N decimals.", rich_help_panel=_LATEX)
]
Transpose = Annotated[bool, _switch("--transpose", "Make the methods the rows.")]
Wide = Annotated[
    bool | None, _switch("--wide/--narrow", "Use table*, or table. By default the table's width decides.")
]
Bare = Annotated[bool, _switch("--bare", "Write the tabular alone, without float and caption.")]
NoSpread = Annotated[bool, _switch("--no-spread", "Leave out the standard deviations.")]
NoMeans = Annotated[bool, _switch("--no-means", "Leave out the mean and the mean rank.")]
Ablation = Annotated[
    list[str] | None,
    typer.Option(
        metavar="METHOD",
        help="Keep only this method beside the control in ablation.tex. Repeatable.",
        rich_help_panel=_LATEX,
    ),
]


def report(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="One or more results folders.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write to this folder. Needed to merge several.")
    ] = None,
    verbose: Verbose = False,
    decimals: Decimals = None,
    transpose: Transpose = False,
    wide: Wide = None,
    bare: Bare = False,
    no_spread: NoSpread = False,
    no_means: NoMeans = False,
    ablation: Ablation = None,
) -> None:
    """Render a results folder again, or merge several that were made on the same splits."""
    from arpm_bench.report.folder import merge_folders, render_again
    from arpm_bench.report.latex.layout import TableLayout
    from arpm_bench.report.terminal import print_results

    if out is None and len(folders) > 1:
        raise InputError(f"merging {len(folders)} folders makes a new one. Name it with --out DIR.")
    layout = TableLayout(
        decimals,
        transpose,
        wide,
        bare,
        spread=not no_spread,
        means=not no_means,
        ablation=tuple(ablation or ()),
    )
    results = render_again(folders[0], layout) if out is None else merge_folders(folders, out, layout)
    print_results(results, verbose=verbose)
    say(f"Report: {(out or folders[0]) / 'report.html'}")
