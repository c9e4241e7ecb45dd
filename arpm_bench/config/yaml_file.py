"""A YAML file as plain values, with the line of each."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import yaml

from arpm_bench.config.places import Place, expected_at
from arpm_bench.data.readers.opening import read_text
from arpm_bench.errors import InputError
from arpm_bench.text import quoted

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 40
MAX_VALUES = 200_000
"""Values once aliases are expanded."""

_TAG = "tag:yaml.org,2002:"
_PLAIN, _MERGE = "plain", "<<"
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}(_[0-9]{3}){0,30}")
_FLOAT = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_INFINITY = re.compile(r"[-+]?\.(inf|Inf|INF)")
_WORDS = {"true": True, "false": False}
# A classifier would take the text "no" for true, so parameters also know YAML 1.1's words and Python's.
_PARAMETER_WORDS = _WORDS | {"yes": True, "on": True, "no": False, "off": False}


@dataclass(frozen=True)
class Document:
    values: dict[str, Any]
    origins: Mapping[Place, str] = field(default_factory=dict)
    """file:line for each place. The empty place has the file alone."""
    spelt_none: Collection[Place] = ()
    """Parameters set to None, which unlike null is a value and removes nothing."""

    @property
    def method_names(self) -> list[str]:
        """The keys under `methods`, whether or not the document is valid."""
        methods = self.values.get("methods")
        return [str(name) for name in methods] if isinstance(methods, dict) else []

    def origin(self, place: Place) -> str:
        """Where a value was written or, if it is missing, the entry that lacks it."""
        while place and place not in self.origins:
            place = place[:-1]
        return self.origins.get(place, "config")


class _Composer(yaml.SafeLoader):
    """Leaves unquoted scalars as text: what they mean depends on where they stand."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]
    depth = 0

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        return _PLAIN if kind is yaml.ScalarNode and implicit[0] else super().resolve(kind, value, implicit)

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _problem(self.peek_event(), f"nested over {MAX_DEPTH} levels deep. Flatten it")
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def read_document(path: Path) -> Document:
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: a config may have {MAX_CHARACTERS:,} characters. Is this a data file?")
    reader = _Reader(str(path))
    try:
        root = yaml.compose(text, _Composer)
        values = None if root is None else reader.value(root, ())
    except yaml.MarkedYAMLError as error:
        raise InputError(_describe(path, text, error)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(
            f"{path}:{line}: YAML allows no character {error.character:#x}. Remove it."
        ) from None
    if not isinstance(values, dict):
        raise InputError(
            f"{path}:1: a config is a mapping with `datasets` and `methods`. `arpm-bench init` writes one."
        )
    return Document(values, reader.origins, reader.spelt_none)


def _problem(node: Any, text: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=text, problem_mark=node.start_mark)


def _describe(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    line = error.problem_mark.line if error.problem_mark else 0
    message = f"{path}:{line + 1}: {error.problem}"
    if type(error) is yaml.MarkedYAMLError:
        return f"{message}."
    if error.context_mark and error.context_mark.line != line:
        message += f" ({error.context}, from line {error.context_mark.line + 1})"
    if ":\xa0" in text:
        line = text.count("\n", 0, text.index(":\xa0"))
        return f"{path}:{line + 1}: a no-break space follows the colon. Replace it with a plain space."
    if "\t" in "".join(text.splitlines()[line : line + 1]):
        return f"{message}. YAML is indented with spaces: replace the tab."
    return f"{message}. Check the indentation and the brackets, and quote text that holds `: ` or `#`."


class _Reader:
    def __init__(self, file: str) -> None:
        self.file, self.count = file, 0
        self.origins: dict[Place, str] = {(): file}
        self.spelt_none: set[Place] = set()

    def value(self, node: yaml.Node, place: Place) -> Any:
        self._count(node, len(place))
        if node.tag not in (_PLAIN, *(_TAG + kind for kind in ("str", "seq", "map", "int", "float", "bool"))):
            raise _problem(node, f"the tag {quoted(node.tag)} is not allowed. Write a plain value")
        if isinstance(node, yaml.ScalarNode):
            if node.value == "None":
                self.spelt_none.add(place)
            return node.value if node.tag == _TAG + "str" else _scalar(node.value, place)
        if isinstance(node, yaml.SequenceNode):
            return [self._entry(item, item, (*place, index)) for index, item in enumerate(node.value)]
        # Keys are names, except inside a parameter's value, such as the classes of class_weight.
        typed = expected_at(place[:-1]).is_parameter
        return {
            int(name) if typed and _INTEGER.fullmatch(name) else name: self._entry(key, item, (*place, name))
            for name, (key, item) in self._pairs(node, len(place)).items()
        }

    def _count(self, node: yaml.Node, depth: int) -> None:
        self.count += 1
        if self.count > MAX_VALUES or depth > MAX_DEPTH:
            limits = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels"
            raise _problem(node, f"with its aliases expanded, the file is past {limits}. Use fewer aliases")

    def _entry(self, marked: yaml.Node, node: yaml.Node, place: Place) -> Any:
        self.origins[place] = f"{self.file}:{marked.start_mark.line + 1}"
        return self.value(node, place)

    def _pairs(self, node: yaml.Node, depth: int) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            raise _problem(node, f"{_MERGE} takes a mapping, or a list of them")
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, item in node.value:
            self._count(key, depth)
            if not isinstance(key, yaml.ScalarNode):
                raise _problem(key, "a key must be text. Put it in quotes")
            if key.value == _MERGE and key.tag == _PLAIN:
                others = item.value if isinstance(item, yaml.SequenceNode) else [item]
                for other in others:
                    self._count(other, depth)
                    merged = self._pairs(other, depth + 1) | merged
            elif key.value in own:
                first = own[key.value][0].start_mark.line + 1
                raise _problem(key, f"the key {quoted(key.value)} is already on line {first}. Remove one")
            else:
                own[key.value] = key, item
        return merged | own


def _scalar(text: str, place: Place) -> Any:
    """Read unquoted text as its place asks: a name stays text, even if it looks like a number."""
    expected = expected_at(place)
    parameter = expected.is_parameter
    if text in ("", "~", "null", "Null", "NULL") or (parameter and text == "None"):
        return None
    if expected.is_text:
        return text
    if _INTEGER.fullmatch(text):
        return int(text)
    if _FLOAT.fullmatch(text):
        return float(text)
    if _INFINITY.fullmatch(text):
        return float(text.replace(".", ""))
    return (_PARAMETER_WORDS if parameter else _WORDS).get(text.lower(), text)
