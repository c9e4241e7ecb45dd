"""`arpm-bench table`, and the options that say how to read a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arpm_bench.errors import InputError

if TYPE_CHECKING:
    from arpm_bench.published.choices import Choices


def _option(flag: str, metavar: str | None, text: str) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=text, show_default=False, rich_help_panel="How to read the table"
    )


FORMATS = "CSV, Markdown, LaTeX, PDF, HTML, xlsx, Weka's output or text from a PDF"
MethodsInRows = Annotated[bool, _option("--methods-in-rows", None, "Each row is a method.")]
MethodsInColumns = Annotated[bool, _option("--methods-in-columns", None, "Each column is a method.")]
Part = Annotated[
    list[str] | None, _option("--part", "NAME", "Of several metrics or blocks, the one to read. Repeatable.")
]
Number = Annotated[
    str | None,
    _option(
        "--table", "N", "Of several tables or sheets, the one to read. In PDF and HTML, the paper's number."
    ),
]
Column = Annotated[
    str | None, _option("--column", "NAME", "The column of a long table that holds the scores.")
]
Page = Annotated[int | None, _option("--page", "N", "The page of a PDF that has the table, counted from 1.")]
DatasetColumn = Annotated[
    str | None, _option("--dataset-column", "NAME", "The column of a long table that names the data sets.")
]
MethodColumn = Annotated[
    str | None, _option("--method-column", "NAME", "The column of a long table that names the methods.")
]
DecimalMark = Annotated[str | None, _option("--decimal", "MARK", "The decimal mark: a point or a comma.")]
Ignore = Annotated[list[str] | None, _option("--ignore", "NAME", "Leave out a row or column. Repeatable.")]
Keep = Annotated[
    list[str] | None, _option("--keep", "NAME", "Read what looks like a size or a summary. Repeatable.")
]


def table(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=f"{FORMATS}.")],
    methods_in_rows: MethodsInRows = False,
    methods_in_columns: MethodsInColumns = False,
    part: Part = None,
    number: Number = None,
    column: Column = None,
    ignore: Ignore = None,
    keep: Keep = None,
    page: Page = None,
    dataset_column: DatasetColumn = None,
    method_column: MethodColumn = None,
    decimal: DecimalMark = None,
) -> None:
    """Print a paper's table as it is read: CSV, with the data sets in the rows. Or list a PDF's tables."""
    choices = choices_in(locals())
    from arpm_bench.published.scores import table_or_listing

    print(table_or_listing(file, choices), end="")


def choices_in(given: Mapping[str, Any]) -> "Choices":
    """Turn a command's arguments into the choices that the library takes."""
    from arpm_bench.published.choices import Choices

    in_rows, in_columns = given["methods_in_rows"], given["methods_in_columns"]
    if in_rows and in_columns:
        raise InputError("--methods-in-rows and --methods-in-columns contradict each other. Give one.")
    if given["decimal"] not in (None, ".", ","):
        raise InputError("--decimal is a point or a comma. Write --decimal . or --decimal ,")
    return Choices(
        table=given["number"],
        part=given["part"] or (),
        methods_in="rows" if in_rows else "columns" if in_columns else None,
        ignore=given["ignore"] or (),
        keep=given["keep"] or (),
        **{key: given[key] for key in ("column", "page", "dataset_column", "method_column", "decimal")},
    )
