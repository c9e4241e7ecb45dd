"""NumPy archives: features and classes as two arrays, one table, or an array for each column."""

import math
from collections.abc import Callable
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy

from arpm_bench.data import limits
from arpm_bench.data.readers.binary import open_zip, parsing
from arpm_bench.data.table import CLASS_NAMES, Columns, FileColumn, Part, numbered
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

Shapes = dict[str, tuple[int, ...]]
_FEATURE_ARRAYS = ("x", "data", "features")
_ADVICE = "Save the features and the classes with numpy.savez(file, X=X, y=y)."


def read_npz(data: bytes, origin: str) -> Columns:
    """Read the table that the arrays of a NumPy archive form."""
    with parsing(origin, "npz"):
        archive = open_zip(data, origin)
        members = [name for name in archive.namelist() if name.endswith(".npy")]
        shapes = {name.removesuffix(".npy"): _shape(archive, name, origin) for name in members}
        return table_of_arrays(shapes, lambda name: _array(archive, name, origin), origin, _ADVICE)


def table_of_arrays(shapes: Shapes, load: Callable[[str], np.ndarray], origin: str, advice: str) -> Columns:
    """Choose among named arrays by their shapes, and load those that form the table."""
    used, target = _layout(shapes, origin, advice)
    rows = shapes[used[0]][0]
    limits.check_shape(rows, sum(math.prod(shapes[name][1:]) for name in used), origin)
    columns: list[FileColumn] = []
    for name in used:
        array = load(name).reshape(rows, -1)
        if array.dtype.kind not in "biufUS":
            raise InputError(
                f"{origin}: the array {quoted(name)} holds neither real numbers nor text. {advice}"
            )
        names = [name] if array.shape[1] == 1 else numbered(array.shape[1])
        if name != target and shapes.get("feature_names") == array.shape[1:]:
            names = load("feature_names").astype(str).tolist()
        columns += map(_column, names, array.T)
    unused = [quoted(name) for name in shapes if name not in (*used, "feature_names")]
    notes = (f"{origin}: left out the arrays {', '.join(unused)}",) if unused else ()
    return Columns(tuple(columns), (Part(origin, range(1, rows + 1), ", row "),), target=target, notes=notes)


def _shape(archive: ZipFile, member: str, origin: str) -> tuple[int, ...]:
    """Read an array's shape from its header, and check its size before it is loaded."""
    with archive.open(member) as file:
        old = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(file)
    limits.check_bytes(math.prod(shape) * dtype.itemsize, origin)
    return shape


def _layout(shapes: Shapes, origin: str, advice: str) -> tuple[list[str], str | None]:
    """Choose the arrays that form the table, with the class last, and name the class array."""
    used = [name for name in shapes if name != "feature_names"]
    features = [name for name in used if name.lower() in _FEATURE_ARRAYS]
    vectors = [name for name in used if shapes[name][1:] in ((), (1,))]
    classes = [name for name in used if name.lower() in CLASS_NAMES]
    if not classes and len(used) == 2 and len(vectors) == 1:
        classes = vectors
    target = classes[0] if len(classes) == 1 else None
    if target:
        paired = len(features) == 1 and len(shapes[features[0]]) > 1 and features != classes
        used = [*(features if paired else (name for name in used if name != target)), target]
    lengths = {shapes[name][:1] for name in used}
    matrices = [name for name in used if name not in vectors]
    if len(lengths) != 1 or lengths & {(), (0,)} or len(matrices) > 1 or target in matrices:
        found = ", ".join(f"{quoted(name)} {shape}" for name, shape in list(shapes.items())[:10])
        raise InputError(f"{origin}: the arrays do not form one table: {found or 'there are none'}. {advice}")
    return used, target


def _array(archive: ZipFile, name: str, origin: str) -> np.ndarray:
    """Load an array, unless it is pickled."""
    try:
        with archive.open(f"{name}.npy") as file:
            return npy.read_array(file, allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise InputError(
            f"{origin}: the array {quoted(name)} holds pickled objects, which could run code. "
            "Save it with .astype(float) or .astype(str)."
        ) from None


def _column(name: str, values: np.ndarray) -> FileColumn:
    if values.dtype.kind in "US":
        texts = np.strings.decode(values, "utf-8") if values.dtype.kind == "S" else values
        # Encoding refuses code points that no output could print.
        return FileColumn(name, [text.encode().decode().strip() for text in texts.tolist()])
    numbers = values.astype(np.float64)
    # Long ids would run together as floats.
    exact = values.dtype.kind == "f" or (np.abs(numbers) < 2**53).all()
    return FileColumn(name, numbers if exact else values.astype(str).tolist())
