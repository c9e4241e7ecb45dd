"""The JSON Schema of a config, for editors."""

import json
from typing import Any

from arpm_bench.config.schema import Config


def schema_text() -> str:
    """Write the models' schema, widened to what a file may hold before it is merged and read."""
    schema = Config.model_json_schema()
    definitions = schema["$defs"]
    # With `extends`, another file may give any key.
    schema |= {"if": {"not": {"required": ["extends"]}}, "then": {"required": schema.pop("required")}}
    for name in ("Range", "OwnMetric"):
        del definitions[name]["required"]
    _widen_datasets(definitions)
    _widen_methods(definitions["MethodEntry"])
    _allow(schema["properties"]["also"], "string", "object")
    _allow(definitions["Published"]["properties"]["table"], "integer")
    _allow(definitions["Published"]["properties"]["part"], "number")
    for name in ("CrossValidation", "Inner"):
        # A splitter may stand in place of the mapping.
        definitions[name]["properties"] |= {"object": {"type": "string"}, "params": {"type": "object"}}
    for name in ("DatasetEntry", "Generator", "Published"):
        _allow(definitions[name], "string")
    text = json.dumps({"$schema": "http://json-schema.org/draft-07/schema#", **schema}, indent=1)
    # With no key required, an empty mapping fits several members of a union.
    return text.replace('"oneOf":', '"anyOf":') + "\n"


def _widen_datasets(definitions: dict[str, Any]) -> None:
    """One value may stand for a list, and a name may look like a number."""
    keys = definitions["DatasetEntry"]["properties"]
    for key in ("path", "url", "checksum", "test", "features", "drop", "missing", "categorical"):
        _allow(keys[key], "string", "number", "array")
    for key in ("name", "label", "target", "group", "positive", "sheet", "member"):
        _allow(keys[key], "number", "boolean")
    _allow(keys["classes"]["additionalProperties"], "number", "boolean")
    for key in ("X", "y", "groups"):  # Only Python can give these.
        del keys[key]


def _widen_methods(method: dict[str, Any]) -> None:
    """Null removes whatever is inherited: a method, a key, an axis or a reading."""
    keys = method["properties"]
    one_grid = keys["grid"]["oneOf"][0]
    for mapping in (one_grid, keys["readings"], keys["per_task"], keys["per_dataset"]):
        _allow(mapping["additionalProperties"], "null")
    for entry in (*keys.values(), method):
        _allow(entry, "null")


def _allow(entry: dict[str, Any], *types: str) -> None:
    """Let an entry of the schema also be of these types."""
    notes: dict[str, Any] = {
        key: entry.pop(key) for key in ("title", "description", "default") if key in entry
    }
    options = [dict(entry), *({"type": name} for name in types)]
    entry.clear()
    entry.update(notes, anyOf=options)
