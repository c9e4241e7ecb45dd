"""Imports go one way, and only metrics.py knows the metrics by name."""

import ast
from graphlib import TopologicalSorter

import pytest

from arpm_bench.engine import fingerprints
from arpm_bench.locations import PACKAGE
from arpm_bench.metrics import METRICS
from arpm_bench.user_code.modules import imports_in

BASE = {"errors", "locations", "config_model", "text", "writing", "scoring", "metrics", "user_code", "method"}
MAY_IMPORT = {
    **dict.fromkeys(BASE, BASE),
    "models": set(),
    "data": BASE,
    "published": BASE | {"data"},
    "config": BASE | {"data", "published"},
    "comparison": BASE,
    "results": BASE | {"data", "comparison"},
    "engine": BASE | {"data", "config", "models", "results"},
    "analysis": BASE | {"data", "published", "config", "comparison", "results"},
    "explaining": BASE | {"data", "published", "config", "comparison", "results", "engine", "analysis"},
    "auditing": BASE | {"data", "config", "comparison", "results", "engine", "analysis", "explaining"},
    "report": BASE
    | {"data", "config", "comparison", "results", "engine", "analysis", "explaining", "auditing"},
    "illustrations": BASE | {"data", "models", "report"},
}
MAY_IMPORT["api"] = set(MAY_IMPORT)
MAY_IMPORT["cli"] = set(MAY_IMPORT)
MAY_IMPORT["__main__"] = {"cli"}
FILES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path.parent != PACKAGE or path.stem != "__init__"
}


@pytest.fixture(scope="module")
def imports():
    """What each module takes from the package, by any form of import."""
    found = {module: imports_in(path.read_bytes()) for module, path in FILES.items()}
    return {
        module: {name.removeprefix("arpm_bench.") for name in names if name.startswith("arpm_bench.")}
        for module, names in found.items()
    }


def test_a_part_imports_only_what_comes_before_it(imports):
    wrong = []
    for module, names in imports.items():
        part = module.partition(".")[0]
        allowed = {part, "__version__", *MAY_IMPORT[part]}
        wrong += [(module, name) for name in names if name.partition(".")[0] not in allowed]
    assert wrong == []


def test_the_cache_key_finds_the_imports_that_a_parser_does(imports):
    for module, path in FILES.items():
        parsed = {FILES[name] for name in imports[module] & FILES.keys()}
        assert fingerprints._imported_by(path.read_bytes()) >= parsed, module


def test_no_modules_import_each_other(imports):
    order = TopologicalSorter({module: names & FILES.keys() for module, names in imports.items()})
    assert set(order.static_order()) == set(FILES)


def test_only_one_module_compares_the_name_of_a_metric():
    # "error" is also an everyday word, so only a comparison with something called a metric counts.
    wrong = []
    for module, path in FILES.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Compare) and "metric" in ast.unparse(node) and module != "metrics":
                texts = {part.value for part in ast.walk(node) if isinstance(part, ast.Constant)}
                wrong += [f"{module}:{node.lineno}"] if texts & METRICS.keys() else []
    assert wrong == []
