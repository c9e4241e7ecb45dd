"""The mistakes of a config, gathered so that one run reports them all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from arpm_bench.config.places import Place, expected_at
from arpm_bench.config.yaml_file import Document
from arpm_bench.errors import InputError, suggest
from arpm_bench.text import quoted

_MOST_SHOWN = 30
_FIT_ARGUMENTS = ("fit_params", "sample_weight")
_SCIKIT_LEARN_KEYS = {
    "param_grid": "grid",
    "param_distributions": "grid",
    "n_iter": "draws",
    "scoring": "metric",
}
_SHAPES = {
    "model_type": "a mapping of keys, such as {key: value}",
    "dict_type": "a mapping of keys, such as {key: value}",
    "tuple_type": "a list, such as [a, b]",
    "list_type": "a list, such as [a, b]",
}


class Mistakes:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.found: list[str] = []

    def add(self, place: Place, message: str) -> None:
        subject = f'method "{place[1]}": ' if len(place) > 1 and place[0] == "methods" else ""
        self.found.append(f"{self.document.origin(place)}: {subject}{message}")

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Note what the block raises about this place, and go on."""
        try:
            yield
        except InputError as error:
            self.add(place, str(error))
        except ValidationError as error:
            # A union reports once for each of its members.
            described: dict[Place, list[str]] = {}
            for detail in error.errors():
                where, message = _describe(detail, (*place, *detail["loc"]), self.document.values)
                described.setdefault(where, []).append(message)
            for where, messages in described.items():
                if not any(other[: len(where)] == where != other for other in described):
                    self.add(where, " ".join(dict.fromkeys(messages)))

    def raise_any(self) -> None:
        if found := sorted(dict.fromkeys(self.found), key=_file_and_line):
            rest = [f"... and {len(found) - _MOST_SHOWN} more."] if len(found) > _MOST_SHOWN else []
            heading = [f"the config has {len(found)} mistakes:"] if len(found) > 1 else []
            raise InputError("\n".join([*heading, *found[:_MOST_SHOWN], *rest]))


def _file_and_line(message: str) -> tuple[str, int]:
    start = re.match(r"(.*?):(\d+): ", message)
    return (start[1], int(start[2])) if start else ("", 0)


def _describe(detail: ErrorDetails, location: Place, values: Any) -> tuple[Place, str]:
    kind = detail["type"]
    place = _written(location, values)
    given = detail["input"]
    if kind == "missing":
        return (*place, location[-1]), f'the key "{location[-1]}" is missing. Add it.'
    if kind == "extra_forbidden":
        keys = expected_at(tuple(step for step in location[:-1] if not str(step).startswith("<"))).keys
        return place, f"unknown key {quoted(location[-1])}. {_hint(str(location[-1]), keys)}"
    if kind == "value_error":
        return place, f"{detail['msg'].removeprefix('Value error, ').rstrip('.')}."
    key = next((step for step in reversed(place) if isinstance(step, str)), "the config")
    if kind == "too_short" or given is None:
        return place, f"{key} is empty. Give it a value, or remove it."
    if kind in _SHAPES:
        return place, f"{key} must be {_SHAPES[kind]}, not {quoted(given)}."
    if kind == "literal_error" and key != "folds":
        options = str(detail["ctx"]["expected"]).split("'")[1::2]
        return place, f"{key} cannot be {quoted(given)}. {suggest(str(given), options)}"
    wanted = detail["msg"].replace("Input should", "Or it may" if kind == "literal_error" else "It must")
    return place, f"{wanted}." if kind == "literal_error" else f"{key} cannot be {quoted(given)}. {wanted}."


def _hint(key: str, keys: list[str]) -> str:
    if key in _FIT_ARGUMENTS:
        return (
            "To weigh rows, give the data set a `weight`. For other arguments of `fit`, wrap the estimator."
        )
    return suggest(_SCIKIT_LEARN_KEYS.get(key, key), keys)


def _written(location: Place, values: Any) -> Place:
    """The steps of pydantic's location that are in the file; the others name members of unions."""
    place = []
    for step in location:
        listed = isinstance(values, list) and isinstance(step, int) and step < len(values)
        if listed or (isinstance(values, dict) and step in values):
            place.append(step)
            values = values[step]
    return tuple(place)
