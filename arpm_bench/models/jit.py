"""The numba decorator behind every kernel.

numba's disk cache notices edits only to the file that defines a kernel, so kernels that call each
other stay in one file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _compile(function: _Function, fastmath: bool | set[str]) -> _Function:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
    try:
        return cast(_Function, njit(cache=True, **options)(function))
    except RuntimeError:  # No folder is writable: compile in memory.
        return cast(_Function, njit(**options)(function))


def kernel(function: _Function) -> _Function:
    """Compile with IEEE arithmetic, in the order written."""
    return _compile(function, fastmath=False)


def vector_kernel(function: _Function) -> _Function:
    """Compile with sums reordered so that loops vectorise. The inputs must hold no NaN."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz", "arcp", "nnan"})
