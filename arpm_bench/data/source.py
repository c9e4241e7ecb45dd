"""An entry of a config's `datasets`: where the rows are, and how to read them."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, Self, TypeVar
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, ValidationInfo, model_validator

from arpm_bench.config_model import ConfigModel, Count, FilePath, Name
from arpm_bench.data import catalogue
from arpm_bench.data.from_python.live import Live, LiveValue
from arpm_bench.errors import InputError

Format = Literal["csv", "xlsx", "arff", "keel", "libsvm", "parquet", "npz"]
COMPRESSED = (".gz", ".bz2", ".xz")
ORIGINS = ("path", "url", "openml", "openml_task", "generator", "X")
"""The keys that say where the rows are. An entry with none is a catalogue name."""
_ALTERNATIVES = (
    ORIGINS,
    ("test", "splits", "openml_task"),
    ("y", "target"),
    ("generator", "target"),
    ("groups", "group"),
)
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "blank": " ", "comma": ",", "semicolon": ";"}
_DIGITS = {"md5": 32, "sha1": 40, "sha256": 64, "sha512": 128}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value,)


def _word(value: Any) -> Any:
    """Turn a boolean back into text: YAML reads a class called true as one."""
    return str(value).lower() if isinstance(value, bool) else value


def _separator(text: str) -> str:
    """Return the character that a separator's name stands for."""
    character = _SEPARATOR_NAMES.get(text.lower(), text)
    if len(character) != 1 or character in '"\r\n':
        raise ValueError('a separator is one character other than a quote, or "tab" or "space"')
    return character


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("a url starts with http:// or https:// and a host; use `path` for a file")
    return text


def _checksum(text: str) -> str:
    """Spell a checksum as ALGORITHM:DIGITS. The number of digits tells an algorithm that is not named."""
    named, _, digits = text.strip().lower().rpartition(":")
    for algorithm, length in _DIGITS.items():
        if named in ("", algorithm) and re.fullmatch(f"[0-9a-f]{{{length}}}", digits):
            return f"{algorithm}:{digits}"
    raise ValueError("a checksum is sha256: and the 64 digits that sha256sum prints (or md5, sha1, sha512)")


T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_listed)]
ClassName = Annotated[Name, BeforeValidator(_word)]
Url = Annotated[str, AfterValidator(_url)]
Checksum = Annotated[Name, AfterValidator(_checksum)]


class ReadOptions(ConfigModel):
    """Options that settle what a file leaves ambiguous. Each is worked out from the file by default."""

    format: Format | None = None
    """The file format; csv is any delimited text."""
    member: Name | None = None
    """The file to read in a zip or tar archive. An archive with one table needs none."""
    encoding: str | None = None
    """The text encoding, such as cp1250."""
    separator: Annotated[str, AfterValidator(_separator)] | None = None
    """The character between values, or "tab", or "space" for any run of blanks."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. The other one may then group thousands."""
    header: bool | None = None
    """Whether the first row names the columns."""
    skip: Annotated[int, Field(ge=0, strict=True)] | None = None
    """The number of lines to pass over before the table."""
    sheet: Name | None = None
    """The sheet of a workbook, by name or by number from 1."""
    missing: OneOrMore[Name] = ()
    """More spellings of a missing value, such as -999."""
    categorical: OneOrMore[Name] = ()
    """Columns whose values are names, even though they look like numbers."""


class Generator(ConfigModel):
    """A function that returns X and y, such as those of sklearn.datasets."""

    object: LiveValue
    """Its import path. It gets the config's seed as `random_state`."""
    params: dict[str, Any] = Field(default_factory=dict)
    """Its arguments."""
    train: Count | None = None
    """With `test`: the training rows, drawn anew in each repeat."""
    test: Count | None = None
    """With `train`: the test rows, drawn anew in each repeat."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_function(cls, value: Any) -> Any:
        return {"object": value} if isinstance(value, str) or callable(value) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.train is None) != (self.test is None):
            raise ValueError("a generator takes both `train` and `test`, or neither")
        if self.train and "n_samples" in self.params:
            raise ValueError("`train` and `test` give the number of rows; remove `n_samples`")
        return self


class Source(ReadOptions):
    """A catalogue name or suite, a file, a URL, an OpenML id, a generator, or data from Python."""

    name: Name = ""
    """A catalogue name; for data from elsewhere, the name to give it."""
    catalogue: FilePath | None = None
    """The file that defines the name. By default a datasets.yaml beside the config, if that has it."""
    label: Name | None = None
    """The name as tables print it."""
    task: Literal["classification", "regression"] | None = None
    """This set's task, under `task: mixed`. By default the catalogue's, OpenML's or the target's own."""
    path: OneOrMore[FilePath] | None = None
    """A file, or several that form one set."""
    url: OneOrMore[Url] | None = None
    """The address of a file, or of several that form one set. Needs `checksum`."""
    checksum: OneOrMore[Checksum] = ()
    """One for each url, as sha256:DIGITS."""
    openml: Annotated[int, Field(ge=1)] | None = None
    """The id of an OpenML data set."""
    openml_task: Annotated[int, Field(ge=1)] | None = None
    """The id of an OpenML task, which gives the data set, the target and the splits."""
    generator: Generator | None = None
    """A function that makes the rows."""
    X: LiveValue | None = None
    """From Python only: the features, as a data frame, an array or a list of rows."""
    y: LiveValue | None = None
    """With X: the target of each row, or the name of a column of X."""
    groups: LiveValue | None = None
    """With X: the group of each row, or the name of a column of X."""
    test: OneOrMore[FilePath] | None = None
    """The test file of a fixed train and test pair; `path` or `url` is then the training set."""
    splits: FilePath | None = None
    """A file of the set's own splits, with columns row (from 0) and fold, and optionally repeat and part."""
    tuning_splits: FilePath | None = None
    """A file like `splits`, on which `select: once` chooses its point."""
    target: Name | None = None
    """The column to predict, by name or by number from 1. By default the last, unless the format says."""
    features: OneOrMore[Name] | None = None
    """The columns to use, in this order, by name or by number from 1. By default all the others."""
    drop: OneOrMore[Name] = ()
    """Columns to leave out, by name or by number from 1."""
    group: Name | None = None
    """A column, such as a patient's id, whose rows must stay on one side of every split."""
    weight: LiveValue | None = None
    """The column that weighs each row in fitting and scoring. From Python it may be an array."""
    classes: dict[ClassName, ClassName] = Field(default_factory=dict)
    """New names for classes. Those that get the same name are merged."""
    positive: ClassName | None = None
    """The class that ROC AUC, average precision, F1, precision and recall look for."""
    expect: dict[Literal["N", "d", "K", "M"], int] = Field(default_factory=dict)
    """Facts that the data must have."""

    @property
    def in_catalogue(self) -> bool:
        return all(getattr(self, key) is None for key in ORIGINS)

    @property
    def changes_table(self) -> bool:
        """Whether the entry asks for other columns, weights, classes or splits than a catalogue set has."""
        keys = (self.target, self.features, self.drop, self.group, self.weight, self.classes)
        return any((*keys, self.splits, self.tuning_splits))

    @model_validator(mode="before")
    @classmethod
    def _locate_and_name(cls, value: Any, info: ValidationInfo) -> Any:
        """Expand a bare name or path to a mapping, and name an entry that has no name."""
        if isinstance(value, PurePath):
            value = {"path": value}
        if isinstance(value, str):
            value = {"name": value}
        if not isinstance(value, dict):
            return value
        name = value.get("name")
        if isinstance(name, str) and all(value.get(key) is None for key in ORIGINS):
            value = value | _location(name, value.get("catalogue"), info.context or {})
        return value if value.get("name") not in (None, "") else value | {"name": _default_name(value)}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        """Refuse keys that do not go together."""
        given = {key for key, value in self if value is not None}
        for keys in _ALTERNATIVES:
            if len(clash := [key for key in keys if key in given]) > 1:
                raise ValueError(f"a data set takes only one of {' and '.join(clash)}")
        if self.catalogue and not self.in_catalogue:
            raise ValueError("`catalogue` goes with a bare name; remove it")
        if "X" in given and not given & {"y", "target"}:
            raise ValueError("X needs y: the target of each row, or the name of a column of X")
        if "X" not in given and given & {"y", "groups"}:
            raise ValueError("y and groups go with X; for the columns of a file, use `target` and `group`")
        if self.generator and self.generator.train and given & {"splits", "tuning_splits"}:
            raise ValueError("rows that are drawn anew cannot have given splits")
        if self.features == ():
            raise ValueError("`features` needs at least one column")
        if () in (self.path, self.url, self.test):
            raise ValueError("a list of files needs at least one file")
        if not self.name:
            raise ValueError("a data set needs a name, path, url or openml")
        if len(self.checksum) != len(self.url or ()):
            raise ValueError(
                "each url needs one checksum; in a config, write {url: ADDRESS, checksum: sha256:DIGITS}"
            )
        if self.path is None and self.url is None:
            allowed = ("missing", "categorical") if self.openml or self.openml_task else ()
            for key in (*ReadOptions.model_fields, "test"):
                if key not in allowed and getattr(self, key) not in (None, ()):
                    raise ValueError(f'`{key}` is for a path or a url, and "{self.name}" is neither')
        return self


def source_from_flags(flags: Mapping[str, Any]) -> Source:
    """Make a source from a command's `name` and those of its options that are keys of an entry."""
    given = {key: value for key, value in flags.items() if value not in (None, (), [])}
    try:
        entry = {key: given[key] for key in given if key in Source.model_fields}
        return Source.model_validate(entry, context={"folder": Path()})
    except ValidationError as error:
        first = error.errors()[0]
        flag = f"--{first['loc'][0]}: " if first["loc"] else ""
        raise InputError(f"{flag}{first['msg'].removeprefix('Value error, ')}.") from None


def _location(text: str, own_catalogue: Any, context: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys that a bare string stands for.

    The context has the config's `folder`, and may have the `inherited` folders of those that it extends.
    """
    if own_catalogue is not None:
        return {}
    folder = context.get("folder")
    for candidate in filter(None, [folder, *context.get("inherited", ())]):
        if local := catalogue.local_file(candidate, text):
            return {"catalogue": local}
    if text.lower().startswith("openml:"):
        number = text.partition(":")[2].strip()
        if not re.fullmatch("[0-9]{1,12}", number):
            raise ValueError(f'"{text}" is not an OpenML id; write the number, as in openml:37')
        return {"name": "", "openml": int(number)}
    if re.match("(?i)https?://", text):
        return {"name": "", "url": text}
    is_file = re.search(r"[./\\]", text) or Path(folder or "", text[:255]).is_file()
    if is_file and not catalogue.reserves(text):
        return {"name": "", "path": text}
    return {}


def _default_name(entry: dict[str, Any]) -> str:
    """Name a data set after its id, its function or its first file."""
    if entry.get("X") is not None:
        return "data"
    if entry.get("openml_task") is not None:
        return f"openml-task:{entry['openml_task']}"
    if (generator := entry.get("generator")) is not None:
        function = generator.get("object") if isinstance(generator, dict) else generator
        return repr(Live(function)).rpartition(".")[2]
    if entry.get("openml") is not None:
        return f"openml:{entry['openml']}"
    for path in _listed(entry.get("path") or ()):
        return _stem(str(path))
    for url in _listed(entry.get("url") or ()):
        return _stem(unquote(urlsplit(str(url)).path))
    return ""


def _stem(text: str) -> str:
    """Return a file's name without its folder and suffixes: big for data/big.csv.gz."""
    path = PurePath(text)
    return PurePath(path.stem if path.suffix.lower() in COMPRESSED else path.name).stem or "data"
