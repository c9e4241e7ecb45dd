"""One cell of a published table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PublishedFigure:
    """A published cell, in the metric's own unit."""

    mean: float
    sd: float | None = None
    decimals: int | None = None
    """The most that the method's column prints, since files drop trailing zeros. 0.831 as 83.1 has one."""
    own_decimals: int | None = None
    """Those that this cell prints. None for a whole number, which may have lost its zeros."""
    imputed: bool = False
    """Whether the benchmark put another method's figure here, since this one gave none."""
    seconds: float | None = None
    """The time that training took, if the table has it."""
