"""An author's choices for the LaTeX tables."""

from dataclasses import dataclass

from arpm_bench.errors import InputError

_MOST_DECIMALS = 8


@dataclass(frozen=True)
class TableLayout:
    """How to set the tables. The fields are the flags of `arpm-bench report`."""

    decimals: int | None = None
    """Of every score. By default each data set has as many as its figures need."""
    transpose: bool = False
    """Whether the methods are the rows."""
    wide: bool | None = None
    """Whether a float is a `table*`. By default it is one if it would not fit a column."""
    bare: bool = False
    """Whether to write the `tabular` alone, in one piece, with the caption as a comment."""
    spread: bool = True
    """Whether a score has its standard deviation."""
    means: bool = True
    """Whether to add each method's mean and mean rank."""
    ablation: tuple[str, ...] = ()
    """The methods that the ablation sets against the control. By default it has all."""

    def __post_init__(self) -> None:
        if self.decimals is not None and self.decimals not in range(_MOST_DECIMALS + 1):
            raise InputError(
                f"decimals is {self.decimals!r}. Give a whole number from 0 to {_MOST_DECIMALS}."
            )


DEFAULT_LAYOUT = TableLayout()
