"""The arithmetic of a spearman claim. It is parsed and walked, never executed."""

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arpm_bench.errors import InputError

FACTS = ("N", "d", "K", "M")
_MAX_LENGTH = 300
_QUOTED = re.compile(r"`([^`]+)`")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
_FUNCTIONS: dict[str, np.ufunc] = {
    "abs": np.absolute,
    "log": np.log,
    "sqrt": np.sqrt,
    "min": np.minimum,
    "max": np.maximum,
}

_Lookup = Callable[[str, bool], ArrayLike]
"""The values of a name, given whether it was in backticks."""


def names_in(expression: str) -> set[str]:
    """The method names and facts that an expression uses."""
    names = set()

    def note(name: str, quoted: bool) -> float:
        names.add(name)
        return 1.0

    _compute(expression, note)
    if not names:
        raise InputError(f'the expression "{expression}" is a constant. Use a method or one of N, d, K, M.')
    return names


def evaluate(
    expression: str, scores: Mapping[str, ArrayLike], facts: Mapping[str, ArrayLike]
) -> NDArray[np.float64]:
    """The value for each data set; not finite where it is undefined.

    Where a method is called N, d, K or M, the bare name is the fact and the one in backticks the method.
    """

    def look_up(name: str, quoted: bool) -> ArrayLike:
        return ({**facts, **scores} if quoted else {**scores, **facts})[name]

    return _compute(expression, look_up)


def _compute(expression: str, look_up: _Lookup) -> NDArray[np.float64]:
    quoted: dict[str, str] = {}

    def hide(match: re.Match[str]) -> str:
        placeholder = f"_quoted_{len(quoted)}_"
        quoted[placeholder] = match[1]
        return f" {placeholder} "

    def walk(node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return float(number)
            case ast.Name(id=name):
                return np.asarray(look_up(quoted.get(name, name), name in quoted), dtype=float)
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](walk(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](walk(left), walk(right))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if (
                name in _FUNCTIONS and len(arguments) == _FUNCTIONS[name].nin
            ):
                return _FUNCTIONS[name](*map(walk, arguments))
        raise _malformed(expression)

    if len(expression) > _MAX_LENGTH:
        raise InputError(
            f'the expression "{expression[:40]}..." is over {_MAX_LENGTH} characters. Shorten it.'
        )
    source = " ".join(_QUOTED.sub(hide, expression).split())
    # Python would take "#" for a comment, and only warn about "1if" or a bad escape in a string.
    if re.search(r"""[#'"]|\d(?:if|in|is|or|and|not|else|for)""", source):
        raise _malformed(expression)
    try:
        tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError):
        raise _malformed(expression) from None
    with np.errstate(all="ignore"):
        return np.asarray(walk(tree.body), dtype=float)


def _malformed(expression: str) -> InputError:
    return InputError(
        f'cannot read the expression "{expression}". Use numbers, + - * / **, parentheses, abs, log, sqrt, '
        "min(a, b), max(a, b), the facts N, d, K, M, and method names in backticks, as in `SVM+RBF` / `SVM`."
    )
