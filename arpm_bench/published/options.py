"""A config's `published` entry: where the paper's table is, and how to read it."""

from typing import Annotated, Literal

from pydantic import Field

from arpm_bench.config_model import Count, Name
from arpm_bench.published.source import TableSource

Tolerance = Annotated[float, Field(gt=0)]


class Published(TableSource):
    """The paper's table."""

    source: str | None = None
    """Where the figures come from, as reports should say it."""
    values: Literal["accuracy", "error"] | None = None
    """accuracy if the figures are scores, and error if they are error rates."""
    unit: Literal["percent", "fraction"] | None = None
    """percent (83.1) or fraction (0.831). It is inferred when that is unambiguous."""
    column: Name | None = None
    """In a long table with several columns of figures, the one to read."""
    dataset_column: Name | None = None
    """In a long table, the heading of the data sets' names; inferred from the usual ones."""
    method_column: Name | None = None
    """The same for the methods' names."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. The other one may then group thousands."""
    methods_in: Literal["rows", "columns"] | None = None
    """rows or columns: where a wide table has its methods. It is inferred from the names."""
    table: Name | None = None
    """In a file with several tables or sheets, the number or the name of the one to read."""
    page: Count | None = None
    """In a PDF, the page that has the table, counted from 1."""
    part: tuple[Name, ...] | Name = ()
    """In a table with several metrics or blocks, the heading of the one to read."""
    keep: tuple[Name, ...] = ()
    """Rows and columns that hold scores, though they look like sizes or summaries."""
    rename: dict[Name, Name] = {}
    """The paper's spellings of data sets and methods, mapped to the config's."""
    ignore: tuple[Name, ...] = ()
    """Rows and columns of the table that the config does not run."""
    rivals: bool = False
    """Whether the table's methods that the config does not run join the leaderboard, as printed."""
    subset: bool = False
    """Whether the config runs only some of the table's data sets. The others are left out, and named."""
    anchor: Name | None = None
    """The method whose Elo is 1,000. Without one, the mean Elo is 1,000."""
    not_comparable: dict[Name, str] = {}
    """Data sets whose published figures come from other data, each with the reason."""
    tolerance: Tolerance | dict[Name, Tolerance] | None = None
    """In the metric's unit, for all data sets or by data set; replaces the default."""
    test_rows: Count | None = None
    """The rows that the paper scored, if fewer than the data set has."""

    def tolerance_for(self, dataset: str) -> float | None:
        """The tolerance that the config sets for a data set, if it sets one."""
        return self.tolerance.get(dataset) if isinstance(self.tolerance, dict) else self.tolerance
