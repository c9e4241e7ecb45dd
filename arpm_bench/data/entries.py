"""The keys of a catalogue: `datasets/catalogue.yaml`, or a `datasets.yaml` beside a config."""

from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from arpm_bench.config_model import ConfigModel, Count, FilePath, Name
from arpm_bench.metrics import Kind

Facts = dict[Literal["N", "d", "K", "M"], int]


def _inside(path: str) -> str:
    """Refuse a path that would lead out of the mirror, and so out of the cache."""
    if path.startswith("/") or ".." in PurePosixPath(path).parts or set(path) & set("\\:"):
        raise ValueError(f'"{path}" is not a path within a mirror, such as site/file.csv')
    return path


MirrorPath = Annotated[str, Field(min_length=1), AfterValidator(_inside)]


class SplitFile(ConfigModel):
    """Splits that are published with a data set."""

    file: MirrorPath
    reader: Annotated[str, Field(pattern=r"^\w+\.\w+$")] | None = None
    """MODULE.FUNCTION beside the catalogue, from the file's text to pairs of training and test rows.

    Without one, the file is like a config's `splits`.
    """

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str) else value


class Upstream(ConfigModel):
    """A set's original files, and the steps from them to the catalogue's table."""

    files: tuple[MirrorPath, ...] = ()
    """Paths within a mirror. The start of each names its site."""
    archive: MirrorPath | None = None
    """A tar or zip file within a mirror. The table and the split files are then its members."""
    openml: int | None = None
    """In place of files."""
    openml_task: int | None = None
    """In place of files: a task, which gives the target and the splits too."""
    first_splits: Count | None = None
    """Keep only so many of the set's splits."""
    splits: SplitFile | None = None
    tuning_splits: SplitFile | None = None
    sha256: tuple[str, ...] = ()
    """One for each of `files`, where the upstream bytes are established."""
    content: Name | None = None
    """The fingerprint of the table and its splits, for a set that does not ship."""
    read: dict[str, Any] = Field(default_factory=dict)
    """Reading options, as in a config: format, separator, header and so on."""
    target: Name | None = None
    drop: tuple[Name, ...] = ()
    complete: bool = False
    """Leave out the rows with a missing value."""
    fill: float | None = None
    """The number for a missing value."""
    codes: dict[str, float] = Field(default_factory=dict)
    """Numbers for the values of text columns."""
    merge: dict[Name, Name] = Field(default_factory=dict)
    """Classes that become another."""

    @property
    def split_files(self) -> dict[str, SplitFile]:
        """The split files that there are, by the field of the data set that each fills."""
        given = {"splits": self.splits, "tuning_splits": self.tuning_splits}
        return {field: file for field, file in given.items() if file}

    @property
    def all_files(self) -> list[str]:
        """The table's files, then the split files, each once."""
        return list(dict.fromkeys([*self.files, *(split.file for split in self.split_files.values())]))

    @property
    def downloads(self) -> list[str]:
        """What a mirror must hold."""
        return [self.archive] if self.archive else self.all_files

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if sum(map(bool, (self.files, self.openml, self.openml_task))) != 1:
            raise ValueError("upstream takes one of `files`, `openml` and `openml_task`")
        if not self.files and (self.archive or self.split_files):
            raise ValueError("`archive` and split files go with `files`, and not with `openml`")
        if self.archive and len(self.files) > 1:
            raise ValueError("with `archive`, `files` names one member")
        if self.sha256 and (self.archive or len(self.sha256) != len(self.files)):
            raise ValueError("`sha256` takes one digest for each of `files`, and none with `archive`")
        if self.complete and (self.split_files or self.openml_task):
            raise ValueError("`complete` leaves rows out, which the split files count")
        return self


class CatalogueEntry(ConfigModel):
    """A named data set."""

    title: Name = ""
    credit: str
    licence: str
    task: Literal["classification", "regression"] = "classification"
    kind: Kind | None = None
    """For a set whose K is not on record. It settles `task` too."""
    published: Facts = Field(default_factory=dict)
    """As the paper, or else the set's own description, has them."""
    corrected: Facts = Field(default_factory=dict)
    """Where the table departs from the paper's on purpose."""
    package: str | None = None
    """Where the shipped table was taken from. A set with none is downloaded."""
    table: FilePath | None = None
    """The shipped table, with a header and the target last. NAME.csv.gz by default."""
    mixed: bool = False
    """The table has text columns or missing values. Only the main catalogue needs to say so."""
    upstream: Upstream | None = None
    test_rows: Count | None = None
    """With a fixed test set, how many of the last rows it is."""
    plain: str | None = None
    """For a set in a paper's own form, the name of its usual form."""
    aliases: tuple[str, ...] = ()
    """Other names under which papers print it. They suggest a set, and do not load one."""
    oddities: tuple[str, ...] = ()

    @property
    def shape(self) -> dict[str, int]:
        """The N, d and K that the table has, as far as they are recorded."""
        return {fact: value for fact, value in (self.published | self.corrected).items() if fact != "M"}

    @model_validator(mode="before")
    @classmethod
    def _task_of_kind(cls, value: Any) -> Any:
        is_regression = isinstance(value, dict) and value.get("kind") == "regression"
        return {"task": "regression"} | value if is_regression else value

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if self.table is None and self.upstream is None:
            raise ValueError("a set needs one of `upstream`, `package`, `table` and `same_as`")
        if self.test_rows and self.upstream and self.upstream.splits:
            raise ValueError("a set takes only one of `test_rows` and `splits`")
        return self


class Catalogue(ConfigModel):
    """Named data sets, and where to get them."""

    sites: dict[str, str] = Field(default_factory=dict)
    """The address that each folder of a mirror stands for."""
    archives: dict[str, str] = Field(default_factory=dict)
    """Files that a mirror holds unpacked and upstream keeps inside a zip archive, and its address."""
    suites: dict[Name, tuple[Name, ...]] = Field(default_factory=dict)
    sets: dict[Name, CatalogueEntry]
