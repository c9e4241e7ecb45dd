"""`arpm-bench table`, and the options that say how to read a table."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arpm_bench.cli.console import utf8_output
from arpm_bench.cli.options import chosen, option, with_options
from arpm_bench.errors import InputError

if TYPE_CHECKING:
    from arpm_bench.published.choices import Choices


FORMATS = "CSV, Markdown, LaTeX, PDF, HTML, xlsx, Weka's output or text from a PDF"
_option = partial(option, "How to read the table")
TABLE = {
    "methods_in_rows": _option(bool, "--methods-in-rows", None, "Each row is a method."),
    "methods_in_columns": _option(bool, "--methods-in-columns", None, "Each column is a method."),
    "part": _option(
        list[str], "--part", "NAME", "Of several metrics or blocks, the one to read. Repeatable."
    ),
    "table": _option(str, "--table", "N", "The table or sheet to read. In PDF and HTML, the paper's number."),
    "column": _option(str, "--column", "NAME", "The column of a long table that holds the scores."),
    "ignore": _option(list[str], "--ignore", "NAME", "Leave out a row or column. Repeatable."),
    "keep": _option(list[str], "--keep", "NAME", "Read what looks like a size or a summary. Repeatable."),
    "page": _option(int, "--page", "N", "The page of a PDF that has the table, counted from 1."),
    "dataset_column": _option(str, "--dataset-column", "NAME", "A long table's column of data sets."),
    "method_column": _option(str, "--method-column", "NAME", "A long table's column of methods."),
    "decimal": _option(str, "--decimal", "MARK", "The decimal mark: a point or a comma."),
}


@with_options(TABLE)
def table(file: Annotated[Path, typer.Argument(metavar="FILE", help=f"{FORMATS}.")], **given: Any) -> None:
    """Print a paper's table as it is read: CSV, with the data sets in the rows. Or list a PDF's tables."""
    from arpm_bench.published.scores import table_or_listing

    utf8_output()
    print(table_or_listing(file, choices_from(given)), end="")


def choices_from(given: Mapping[str, Any]) -> "Choices":
    """Turn those of `TABLE` that a command was given into the choices that the library takes."""
    from arpm_bench.published.choices import Choices

    in_rows = given["methods_in_rows"]
    in_columns = given["methods_in_columns"]
    if in_rows and in_columns:
        raise InputError("--methods-in-rows and --methods-in-columns contradict each other. Give one.")
    if given["decimal"] not in (None, ".", ","):
        raise InputError("--decimal is a point or a comma. Write --decimal . or --decimal ,")
    keywords = chosen(given, TABLE.keys() - {"methods_in_rows", "methods_in_columns"})
    if in_rows or in_columns:
        keywords["methods_in"] = "rows" if in_rows else "columns"
    return Choices(**keywords)
