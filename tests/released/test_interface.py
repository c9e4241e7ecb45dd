"""Programs that were written against a release keep working."""

import inspect
import json
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer
import yaml

from arpm_bench.api.options import Options
from arpm_bench.cli.main import app
from arpm_bench.config.loading import load_experiment
from arpm_bench.config.starter import schema_text

RELEASES = [yaml.safe_load(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.yaml"))]


def pinned(kind):
    """The names of one kind from every release, each with its details if it has any."""
    parts = [release.get(kind, []) for release in RELEASES]
    return [item for part in parts for item in (part.items() if isinstance(part, dict) else part)]


@pytest.mark.parametrize(("words", "flags"), pinned("commands"))
def test_a_command_keeps_its_flags(words, flags):
    command = typer.main.get_command(app)
    for word in words.split()[1:]:
        command = command.commands[word]
    offered = {flag for option in command.params for flag in [*option.opts, *option.secondary_opts]}
    assert set(flags) <= offered


@pytest.mark.parametrize(("path", "arguments"), pinned("calls"))
def test_a_call_keeps_its_arguments_with_their_order_and_defaults(path, arguments):
    signature = inspect.signature(resolve_name(path))
    parameters = {str(p.replace(annotation=p.empty)): p for p in signature.parameters.values()}
    positional = [text for text, p in parameters.items() if p.kind is p.POSITIONAL_OR_KEYWORD]
    assert positional[: len(arguments)] == arguments[: len(positional)]
    # `check` and `explain` take their other arguments from the options of `run`.
    shared = {str(p.replace(annotation=p.empty)) for p in inspect.signature(Options.of).parameters.values()}
    assert set(arguments) <= parameters.keys() | (shared if "**options" in parameters else set())
    added = [p for text, p in parameters.items() if text not in arguments and p.kind is not p.VAR_KEYWORD]
    assert all(p.default is not p.empty for p in added)


@pytest.mark.parametrize(("path", "names"), pinned("attributes"))
def test_a_result_keeps_its_attributes(path, names):
    kind = resolve_name(path)
    assert set(names) <= {*dir(kind), *kind.__dataclass_fields__}


@pytest.mark.parametrize("path", pinned("classes"))
def test_a_class_stays_where_pickles_look_for_it(path):
    assert inspect.isclass(resolve_name(path))


@pytest.mark.parametrize("name", pinned("configs"))
def test_a_bundled_config_keeps_its_name(name):
    assert load_experiment(name).config.methods


def test_a_config_keeps_its_keys():
    schema = json.loads(schema_text())

    def keys(node, prefix=""):
        if prefix.count(".") > 4:
            return
        if "$ref" in node:
            yield from keys(schema["$defs"][node["$ref"].rpartition("/")[2]], prefix)
        for name, child in node.get("properties", {}).items():
            yield prefix + name
            yield from keys(child, f"{prefix}{name}.")
        options = [*node.get("anyOf", ()), *node.get("oneOf", ())]
        for child in [*options, node.get("items"), node.get("additionalProperties")]:
            if isinstance(child, dict):
                yield from keys(child, prefix)

    assert set(pinned("keys")) <= set(keys(schema))
