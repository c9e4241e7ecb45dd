"""MATLAB's .mat files up to version 7, whose variables are laid out like the arrays of an npz file."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import scipy.io
import scipy.sparse

from arpm_bench.data.readers.binary import parsing
from arpm_bench.data.readers.npz import Shapes, table_of_arrays
from arpm_bench.data.table import Columns
from arpm_bench.errors import InputError

_ADVICE = "Save a matrix of features and a vector of classes with save('mine.mat', 'X', 'y')."
_OBJECTS = " A string, categorical or table cannot be read: convert it with cellstr or table2array."


def read_matlab(data: bytes, origin: str) -> Columns:
    """Read the table that the variables of a workspace form."""

    def load(name: str) -> np.ndarray:
        array = scipy.io.loadmat(BytesIO(data), variable_names=[name])[name]
        if scipy.sparse.issparse(array):
            array = array.toarray()
        if array.dtype == object and all(cell.dtype.kind == "U" for cell in array.flat):
            array = np.array(["".join(cell.flat) for cell in array.flat])
        return array.reshape(shapes[name])

    with parsing(origin, "MATLAB"):
        shapes, has_objects = _shapes(data)
        advice = _ADVICE + _OBJECTS if has_objects else _ADVICE
        table = table_of_arrays(shapes, load, origin, advice)
    if has_objects and table.target is None:
        raise InputError(f"{origin}: no variable that can be read holds the classes. {advice}")
    if has_objects:
        return replace(table, warnings=(f"{origin}: left out its objects.{_OBJECTS}",))
    return table


def _shapes(data: bytes) -> tuple[Shapes, bool]:
    """Give the shape of each array, and tell whether there are also objects, which scipy cannot list."""
    files = [BytesIO(data)]
    if scipy.io.matlab.matfile_version(BytesIO(data))[0] > 0:
        # The variable with no name holds the content of the objects.
        files = [file for name, file in scipy.io.matlab.varmats_from_mat(BytesIO(data)) if name]
    shapes: Shapes = {}
    has_objects = False
    for file in files:
        try:
            shapes |= {name: _without_orientation(shape) for name, shape, _ in scipy.io.whosmat(file)}
        except TypeError:
            has_objects = True
    return shapes, has_objects


def _without_orientation(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Take a row vector and a column vector alike: MATLAB has no array of one dimension."""
    return (shape[0] * shape[1],) if len(shape) == 2 and 1 in shape else shape
