"""An entry of a config's `datasets`: where the rows are, and how to read them."""

from typing import Any, Literal

from pydantic import model_validator

from arpm_bench.section import FilePath, Name, Section


class Source(Section):
    """A catalogue name or suite, a file, a URL or an OpenML id."""

    name: Name = ""
    """A catalogue name; with path, url or openml, the name to give the data set."""
    label: Name | None = None
    """The name as tables print it."""
    path: FilePath | tuple[FilePath, ...] | None = None
    """A file, or several that form one set."""
    openml: int | None = None
    target: Name | None = None
    """The class column, by name or by number from 1."""
    expect: dict[Literal["N", "d", "K", "M"], int] = {}
    """Facts that the data must have."""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value
