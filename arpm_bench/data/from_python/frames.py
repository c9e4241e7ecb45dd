"""Data from Python: `X`, `y` and `groups` as data frames, arrays, Series or lists."""

import math
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing

from arpm_bench.data import limits
from arpm_bench.data.assembly.building import side_by_side, too_wide_to_encode
from arpm_bench.data.assembly.given_splits import read_splits
from arpm_bench.data.assembly.roles import find_features, is_target
from arpm_bench.data.assembly.targets import renamed, task_of_values
from arpm_bench.data.assembly.weights import as_numbers, checked
from arpm_bench.data.columns import labels, numerals
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.from_python.live import Live
from arpm_bench.data.source import Source
from arpm_bench.data.table import Columns, FileColumn, Part, numbered
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
"""What pandas calls the kinds of column that hold numbers."""


def from_python(source: Source, X: Any, given_y: Any, task: str) -> Dataset:
    """Build a data set that keeps a copy of X for raw input, beside the numbers for prepared input."""
    name = source.name
    X = _container(X, name)
    frame = _as_frame(X, name)
    columns = tuple(FileColumn(str(label), ()) for label in frame.columns)
    header = Columns(columns, (Part(name, range(len(frame)), ", row "),))
    target, y = _vector(given_y, "y", X, frame, header)
    own_target = given_y if target is None else _column_of(X, frame, target)
    given_groups = source.group if source.groups is None else source.groups.value
    group, groups = (
        (None, None) if given_groups is None else _vector(given_groups, "groups", X, frame, header)
    )
    weight, weights = _weights(source, X, frame, header)
    if weight is not None and weight == target:
        raise is_target(header, weight, "weight")
    chosen = find_features(header, source, target, (group, weight))
    if chosen != list(range(len(columns))):
        X = _safe_indexing(frame.to_numpy() if isinstance(X, np.ndarray) else X, chosen, axis=1)
        frame = frame.iloc[:, chosen]

    if task == "mixed":
        task = _task_of(y, name)
    names = tuple(columns[index].name for index in chosen)
    numbers, levels, unencodable = _as_numbers(frame, name)
    codes, classes, own_classes = (
        (_values(y, name), (), None) if task == "regression" else _classes(y, source)
    )
    return Dataset(
        name=name,
        X=numbers,
        y=codes,
        classes=classes,
        features=names,
        target="y" if y.name is None else str(y.name),
        levels=levels,
        groups=None if groups is None else _numbered(groups, "groups", name)[0],
        weights=weights,
        splits=read_splits(source.splits, len(y)) if source.splits else (),
        tuning_splits=read_splits(source.tuning_splits, len(y)) if source.tuning_splits else (),
        unencodable=unencodable or too_wide_to_encode(name, len(y), names, levels),
        own_table=deepcopy(X),
        own_target=deepcopy(own_target) if _usable_as_given(own_target, y, source, task) else None,
        own_classes=own_classes,
    )


def _as_numbers(
    frame: pd.DataFrame, name: str
) -> tuple[NDArray[np.float64], dict[int, tuple[str, ...]], str]:
    """Return the numbers for prepared input, the text columns' levels, and why it cannot be made, if so."""
    if (frame.dtypes == np.float64).all():
        # Taking a large array apart by columns would cost several times as much.
        numbers = np.array(frame, order="C")
        if not np.isinf(numbers).any():
            return numbers, {}, ""
    values = []
    levels = {}
    unencodable = ""
    for position, label in enumerate(frame.columns):
        try:
            numbers, texts = _encoded(frame.iloc[:, position])
        except (TypeError, OverflowError) as error:
            numbers, texts = np.zeros(len(frame)), ()
            unencodable = unencodable or (
                f"{name}: the column {quoted(label)} of X cannot be prepared: {error}. "
                "Correct it, `drop` it, or give the method `input: raw`."
            )
        values.append(numbers)
        if texts:
            levels[position] = texts
    return side_by_side(values), levels, unencodable


def _container(X: Any, name: str) -> Any:
    """Return X as something whose rows can be selected: a frame, a Series, an array or a sparse matrix."""
    if isinstance(X, pd.DataFrame | pd.Series) or hasattr(X, "to_pandas"):
        return X
    if issparse(X):
        return X.tocsr()
    if isinstance(X, np.ma.MaskedArray):
        return np.ma.filled(X.astype(np.float64), np.nan)
    array = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
    if array.ndim == 0:
        raise InputError(
            f"{name}: X is a {type(X).__name__}. Give a data frame, an array or a list of rows; "
            "for a file, use `path`."
        )
    if array.dtype.names:
        return pd.DataFrame(array)
    # Left to itself, NumPy would turn the numbers of a list with any text in it into text.
    if array is not X and pd.api.types.infer_dtype(array.ravel(), skipna=False) in _NUMBERS:
        return np.array(X)
    return np.asarray(array)


def _as_frame(X: Any, name: str) -> pd.DataFrame:
    """View X as named columns. Further dimensions, such as those of images, are laid side by side."""
    if hasattr(X, "to_pandas"):
        X = X.to_pandas()
    rows, width = X.shape[0], math.prod(X.shape[1:])
    if not rows or not width:
        raise InputError(f"{name}: X has no {'columns' if rows else 'rows'}. Give it the features.")
    what = "X, as a dense array" if issparse(X) else "X"
    limits.check_shape(rows, width, f"{name}: {what}")
    if isinstance(X, pd.DataFrame | pd.Series):
        return pd.DataFrame(X)
    array = X.toarray() if issparse(X) else X.reshape(rows, width)
    return pd.DataFrame(array, columns=numbered(width), copy=False)


def _vector(given: Any, key: str, X: Any, frame: pd.DataFrame, header: Columns) -> tuple[int | None, Any]:
    """Return `y`, `groups` or `weight` as a Series, with the index of any column that it names."""
    name, index = header.origin, None
    if isinstance(given, str | int):
        index = header.find(str(given), key)
        given = frame.iloc[:, index]
    series = _as_series(given, key, name)
    if len(series) != len(frame):
        raise InputError(
            f"{name}: X has {len(frame):,} rows, but {key} has {len(series):,}. Give one value for each row."
        )
    indexed = all(isinstance(value, pd.DataFrame | pd.Series) for value in (X, given))
    if indexed and not series.index.equals(frame.index):
        raise InputError(
            f"{name}: X and {key} have different indexes, so their rows may not belong together. "
            f"Give {key}.loc[X.index] to pair them by index, or {key}.to_numpy() to pair them by position."
        )
    if (absent := series.isna().to_numpy()).any():
        raise InputError(
            f"{name}: {key} is missing in {absent.sum():,} of {len(series):,} rows, first in row "
            f"{absent.argmax()} (from 0). Fill those in, or remove them from both X and {key}."
        )
    return index, series


def _column_of(X: Any, frame: pd.DataFrame, index: int) -> Any:
    """Take one column out of a data frame, as a Series of the frame's own library."""
    if isinstance(X, pd.DataFrame):
        return X.iloc[:, index]
    return X[frame.columns[index]] if hasattr(X, "to_pandas") else None


def _usable_as_given(given: Any, y: Any, source: Source, task: str) -> bool:
    """Tell whether raw input can have y as it was given: a Series or an array, with its values unchanged."""
    if len(getattr(given, "shape", ())) != 1 or source.classes:
        return False
    if task == "regression":
        return bool(y.dtype.kind in "iuf")
    # scikit-learn refuses numbers of the type object as classes.
    return bool(y.dtype != object or pd.api.types.infer_dtype(y) == "string")


def _weights(
    source: Source, X: Any, frame: pd.DataFrame, header: Columns
) -> tuple[int | None, NDArray[np.float64] | None]:
    """Return the column that `weight` names, if it names one, and the weights, if there are any."""
    if source.weight is None:
        return None, None
    name = source.name
    index, series = _vector(source.weight.value, "weight", X, frame, header)
    weights = as_numbers(series, len(frame), name)
    return index, checked(weights, lambda row: f"{name}, row {row} (from 0)", name)


def _task_of(y: Any, name: str) -> str:
    """Tell the task of a target, under `task: mixed`."""
    if isinstance(y.dtype, pd.CategoricalDtype):
        return "classification"
    return task_of_values([str(value) or "?" for value in y.unique()], y.name or "y", name)


def _as_series(given: Any, key: str, name: str) -> Any:
    if isinstance(given, pd.Series):
        return given
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        return given.iloc[:, 0]
    array = np.array(given, dtype=object) if isinstance(given, list | tuple) else np.asanyarray(given)
    if array.ndim == 0 or array.size != len(array):
        raise InputError(
            f"{name}: {key} is a {Live(given)}. Give one value for each row, or the name of a column of X."
        )
    return pd.Series(array.ravel(), name=getattr(given, "name", None) or None)


def _encoded(column: Any) -> tuple[NDArray[np.float64], tuple[str, ...]]:
    """Turn a column into numbers, with the levels of a text column. Times become seconds.

    Raises TypeError, with the reason, for a column that has no such form.
    """
    kind = pd.api.types.infer_dtype(column)
    if kind == "complex":
        raise TypeError("it holds complex numbers")
    if kind in ("datetime64", "datetime", "date"):
        column = (pd.to_datetime(column, utc=True) - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    elif kind in ("timedelta64", "timedelta"):
        column = pd.to_timedelta(column).dt.total_seconds()
    elif kind not in _NUMBERS:
        codes, distinct = pd.factorize(column)
        coded = labels.encode(list(map(str, distinct)))
        return np.append(coded.codes, np.nan)[codes], coded.names
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    if (infinite := np.isinf(values)).any():
        raise TypeError(f"row {infinite.argmax()} (from 0) is infinite")
    return values, ()


def _values(y: Any, name: str) -> NDArray[np.float64]:
    """Read the target of a regression."""
    if pd.api.types.infer_dtype(y) not in _NUMBERS:
        y = y.astype(object)
    numbers = pd.to_numeric(y, errors="coerce").to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    if (bad := ~np.isfinite(numbers)).any():
        row = int(bad.argmax())
        raise InputError(
            f"{name}: y is {quoted(y.iloc[row])} in row {row} (from 0), which is not a finite number. "
            "Correct it, or set `task: classification`."
        )
    if numbers.min() == numbers.max():
        raise InputError(f"{name}: y has only the value {numbers[0]:g}. Give a target that varies.")
    return np.asarray(numbers)


def _numbered(series: Any, key: str, name: str) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """Number the values in scikit-learn's order, and return the distinct ones too."""
    plain = pd.Series(series.to_numpy()).infer_objects()
    if pd.api.types.infer_dtype(plain).startswith("mixed"):
        kinds = " and ".join(sorted({type(value).__name__ for value in plain}))
        raise InputError(
            f"{name}: {key} holds values of the type {kinds}. Make them all numbers or all text."
        )
    codes, distinct = pd.factorize(plain, sort=True)
    return codes.astype(np.int64), distinct.to_numpy()


def _classes(y: Any, source: Source) -> tuple[NDArray[np.int64], tuple[str, ...], NDArray[Any] | None]:
    """Return the class indices, the classes' names, and their own labels unless they were renamed."""
    codes, own = _numbered(y, "y", source.name)
    if own.dtype.kind == "f" and not all(label.is_integer() for label in own.tolist()):
        raise InputError(
            f"{source.name}: y looks continuous: it has {len(own):,} different numbers, not all whole. "
            "Set `task: regression`, or turn them into classes."
        )
    names = map(numerals.spell if own.dtype.kind == "f" else str, own)
    classes = renamed(labels.Labels(codes, tuple(names)), source)
    if len(classes.names) < 2:
        raise InputError(f"{source.name}: y has only the class {quoted(classes.names[0])}. Two are needed.")
    return classes.codes, classes.names, None if source.classes else own
