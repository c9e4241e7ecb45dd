"""What a new user starts from: a commented config, and the JSON Schema by which editors check it."""

from pathlib import Path

from arpm_bench.config.json_schema import schema_text
from arpm_bench.errors import InputError
from arpm_bench.writing import JSON_SCHEMA, require_replaceable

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
    schema = path.with_name(SCHEMA_FILE)
    require_replaceable(schema, JSON_SCHEMA, option="`init`")
    path.parent.mkdir(parents=True, exist_ok=True)
    schema.write_text(schema_text(), encoding="utf-8")
    path.write_text(text, encoding="utf-8")
    return schema


def require_new(path: Path) -> None:
    """Refuse to write over a file."""
    if path.exists():
        raise InputError(f"{path}: this exists already. Give `init` another file name.")
