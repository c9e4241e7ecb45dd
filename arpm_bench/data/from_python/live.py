"""Python objects as values in an entry of `datasets`: data frames, arrays and functions."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema


class Live:
    """Holds an object, so that an entry can be compared, printed and stored without touching its data.

    In a file or a manifest, the object is text: a column's name, an import path or a description.
    """

    def __init__(self, value: Any) -> None:
        self.value: Any = value.value if isinstance(value, Live) else value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Live):
            return NotImplemented
        if isinstance(self.value, str) and isinstance(other.value, str):
            return self.value == other.value
        return self.value is other.value

    def __hash__(self) -> int:
        return hash(self.value) if isinstance(self.value, str) else id(self.value)

    def __repr__(self) -> str:
        value, kind = self.value, type(self.value).__name__
        if isinstance(value, str | int):
            return str(value)
        if hasattr(value, "__qualname__"):
            return f"{value.__module__}.{value.__qualname__}"
        shape = (len(value),) if isinstance(value, list | tuple) else getattr(value, "shape", ())
        return f"{kind} of {' x '.join(map(str, shape))}" if shape else kind


LiveValue = Annotated[
    Live,
    PlainValidator(lambda value: Live(value)),
    PlainSerializer(lambda live, info: repr(live) if info.mode_is_json() else live),
    WithJsonSchema({"type": "string"}),
]
