"""What a new user starts from: a commented config, and the JSON Schema by which editors check it."""

import json
from pathlib import Path
from typing import Any

from arpm_bench.config.schema import Config
from arpm_bench.errors import InputError

SCHEMA_FILE = "arpm-bench.schema.json"

_STARTER = f"""\
# yaml-language-server: $schema={SCHEMA_FILE}
title: My experiment

# extends: table2          # start from a bundled experiment, and list only what differs

datasets:                  # `arpm-bench datasets list` shows the catalogue
  - iris
  - wine
  # - {{path: mine.csv, target: diagnosis, drop: [notes], group: patient}}

cv: {{folds: 5, repeats: 2, seed: 0}}
metric: accuracy           # or error, f1_macro, roc_auc, ...; with `task: regression`, rmse, mae, ...

methods:
  Tree:
    estimator: sklearn.tree.DecisionTreeClassifier
    params: {{max_depth: 3}}
  kNN:
    estimator: sklearn.neighbors.KNeighborsClassifier
    scale: standard        # fitted on the training rows; or minmax, or none
    grid:                  # searched on the training rows of each split
      n_neighbors: [1, 3, 5, 9]
  # Mine: {{estimator: mine.Mine}}     # the class Mine in mine.py, beside this file

# published: paper.csv     # the paper's table, as printed; each cell then gets a verdict

claims:                    # `arpm-bench check` exits 1 unless they hold
  - says: kNN reaches 90% on every set
    threshold: {{method: kNN, at_least: 90}}
"""


def write_starter(path: Path, text: str = _STARTER) -> Path:
    """Write the config and, beside it, the schema, whose path is returned."""
    require_new(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    schema = path.with_name(SCHEMA_FILE)
    schema.write_text(schema_text(), encoding="utf-8")
    path.write_text(text, encoding="utf-8")
    return schema


def require_new(path: Path) -> None:
    """Refuse to write over a file."""
    if path.exists():
        raise InputError(f"{path}: this exists already. Give `init` another file name.")


def schema_text() -> str:
    """The models' schema, widened to what a file may hold before it is merged and its shorthands read."""
    schema = Config.model_json_schema()
    definitions = schema["$defs"]
    # With `extends`, another file may give any key.
    schema |= {"if": {"not": {"required": ["extends"]}}, "then": {"required": schema.pop("required")}}
    for name in ("MethodEntry", "Range"):
        del definitions[name]["required"]
    _widen_datasets(definitions)
    _widen_methods(definitions["MethodEntry"])
    _allow(schema["properties"]["also"], "string")
    _allow(definitions["Published"]["properties"]["table"], "integer")
    _allow(definitions["Published"]["properties"]["part"], "number")
    for name in ("CrossValidation", "Inner"):
        # A splitter may stand in place of the mapping.
        definitions[name]["properties"] |= {"object": {"type": "string"}, "params": {"type": "object"}}
    for name in ("DatasetEntry", "Generator", "Published"):
        _allow(definitions[name], "string")
    return json.dumps({"$schema": "http://json-schema.org/draft-07/schema#", **schema}, indent=1) + "\n"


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
    for mapping in (one_grid, keys["readings"], keys["per_dataset"]):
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
