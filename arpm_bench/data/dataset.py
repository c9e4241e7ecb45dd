"""A data set in memory: the table as read, and the same rows as numbers."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from functools import cached_property
from typing import Any, Literal
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from arpm_bench.data.split import Split
from arpm_bench.errors import InputError
from arpm_bench.metrics import Kind


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows as they were read. Imputing, encoding and scaling happen later, inside each training fold.

    A method with prepared input starts from `X` and `y`; one with raw input gets `table` and `raw_target`.
    """

    name: str
    X: NDArray[np.float64]
    """(N, d), C order. NaN is a missing value; a text column holds indices into its `levels`."""
    y: NDArray[Any]
    """(N,) int64 indices into `classes`, every one of which occurs; under regression, float64 values."""
    classes: tuple[str, ...]
    """Sorted by value if all are numbers, else as text. Empty under regression."""
    features: tuple[str, ...]
    target: str = "class"
    levels: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The sorted values of each text column, by column index."""
    typed: Mapping[int, Any] = field(default_factory=dict)
    """The columns whose file keeps their type, such as an ordered category, as pandas Series by index."""
    groups: NDArray[np.int64] | None = None
    """(N,) group indices. Rows of one group never fall on both sides of a split."""
    weights: NDArray[np.float64] | None = None
    """(N,) each row's weight in fitting and scoring: finite, not negative, and not all zero."""
    splits: tuple[Split, ...] = ()
    """The splits that come with the data, which replace those of the config's protocol."""
    file_rows: NDArray[np.int64] | None = None
    """(N,) each row's place in the file, from 0, if rows with no target were dropped."""
    drawn_anew: bool = False
    """Each of `splits` is a fresh draw from a generator, and shares no row with another."""
    tuning_splits: tuple[Split, ...] = ()
    """The splits on which `select: once` chooses its point."""
    positive: int | None = None
    """The class that ROC AUC and average precision look for, if the config names one."""
    credit: str = ""
    oddities: tuple[str, ...] = ()
    """What a reader of the results should know: catalogue oddities, or warnings about a user's file."""
    unencodable: str = ""
    """Why prepared input cannot be made of `X`, if it cannot."""
    own_table: Any = None
    """A copy of the X that was given from Python."""
    own_target: Any = None
    """A copy of the y that was given from Python, if it was a Series or an array and is used as it is."""
    own_classes: NDArray[Any] | None = None
    """(K,) the classes of the y that was given from Python, in their own type."""

    @property
    def task(self) -> Literal["classification", "regression"]:
        return "classification" if self.classes else "regression"

    @property
    def kind(self) -> Kind:
        return kind_with(len(self.classes))

    @cached_property
    def table(self) -> Any:
        """The features as read: the X given from Python, or a data frame with untyped text as categories."""
        if self.own_table is not None:
            return self.own_table
        # pandas is slow to import, and prepared input does without it.
        import pandas as pd

        if not self.levels and not self.typed:
            return pd.DataFrame(self.X, columns=list(self.features), copy=False)
        columns = dict(enumerate(self.X.T))
        for index, levels in self.levels.items():
            codes = np.nan_to_num(columns[index], nan=-1).astype(np.int64)
            columns[index] = pd.Categorical.from_codes(codes, pd.Index(levels))
        for index, series in self.typed.items():
            columns[index] = series.reset_index(drop=True).infer_objects()
        return pd.DataFrame(columns).set_axis(list(self.features), axis="columns")

    @property
    def class_labels(self) -> NDArray[Any]:
        """(K,) the data's own label for each class.

        A file's are integers if all are whole numbers, and else text: scikit-learn refuses a class of 0.5.
        """
        if self.own_classes is not None:
            return self.own_classes
        numbers = map(_number, self.classes)
        whole = [int(n) for n in numbers if n is not None and abs(n) < 2**63 and n == int(n)]
        if len(set(whole)) == len(self.classes):
            return np.array(whole, dtype=np.int64)
        return np.array(self.classes, dtype=object)

    @property
    def labels(self) -> NDArray[Any]:
        """(N,) the data's own labels; under regression, its values."""
        return self.class_labels[self.y] if self.classes else self.y

    @property
    def raw_target(self) -> Any:
        """The target for raw input: the y given from Python, or else `labels`."""
        return self.labels if self.own_target is None else self.own_target

    def class_index(self, label: object) -> int | None:
        """Find the class that a config, or an estimator with raw input, means by a label."""
        return match_class(label, self.classes)

    def require_encodable(self) -> None:
        """Refuse a set of which prepared input cannot be made, such as one too wide to one-hot encode."""
        if self.unencodable:
            raise InputError(self.unencodable)

    @cached_property
    def digest(self) -> str:
        """A hash of the numbers that a fit on prepared input can see."""
        digest = hashlib.sha256(json.dumps([self.X.shape, sorted(self.levels)]).encode())
        digest.update(np.ascontiguousarray(self.X, dtype="<f8").data)
        digest.update(np.ascontiguousarray(self.y, dtype="<i8" if self.classes else "<f8").data)
        if self.groups is not None:
            digest.update(np.ascontiguousarray(self.groups, dtype="<i8").data)
        if self.weights is not None:
            digest.update(b"weights" + np.asarray(self.weights, dtype="<f8").tobytes())
        return digest.hexdigest()

    @cached_property
    def raw_digest(self) -> str:
        """A hash of all that a fit on raw input can see: also names, types, categories, index and labels."""
        import joblib

        names = (self.features, sorted(self.levels.items()), self.class_labels, self.typed)
        return str(joblib.hash((self.digest, names, self.own_table, self.own_target), hash_name="sha1"))

    def __getstate__(self) -> dict[str, Any]:
        """Leave `table` out of a pickle, where it would double the size."""
        return {key: value for key, value in vars(self).items() if key != "table"}


def kind_with(n_classes: int) -> Kind:
    """Name the kind of a data set with so many classes. A regression has none."""
    if not n_classes:
        return "regression"
    return "binary" if n_classes == 2 else "multiclass"


def match_class(label: object, classes: Sequence[str]) -> int | None:
    """Find a class by its exact name, else in any case and spacing, else by value: 1, 1.0, +1 or true.

    At last a final full stop is passed over, since the reader takes it off the classes of a C4.5 file.
    """
    for key in (str, _folded, _value, _without_stop):
        wanted = key(str(label))
        found = [index for index, name in enumerate(classes) if key(name) == wanted]
        if wanted is not None and len(found) == 1:
            return found[0]
    return None


def _folded(text: str) -> str:
    return "".join(normalize("NFKC", text).casefold().split())


def _without_stop(text: str) -> str:
    return _folded(text).removesuffix(".")


def _value(text: str) -> Decimal | None:
    return _number({"false": "0", "true": "1"}.get(text.lower(), text))


def _number(text: str) -> Decimal | None:
    """Read a plain numeral with all its digits, so that long codes do not run together."""
    try:
        number = Decimal(text.replace("\N{MINUS SIGN}", "-"))
    except InvalidOperation:
        return None
    # Python reads 1_2 as twelve, and 1e999999999 overflows in arithmetic.
    return number if number.is_finite() and "_" not in text and number.adjusted() < 400 else None
