"""The manual is true: its commands run, its links lead somewhere, and its tables are current."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import typer

from arpm_bench.cli.main import app
from arpm_bench.config.loading import load_experiment
from scripts.write_docs import REFERENCE, ROOT, generated

BIN = os.environ.get("MANUAL_BIN", "")
"""The bin folder of the installation that runs the commands. CI names one made from the wheel."""
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def words_of(text):
    """Leave out the line breaks and the rules, which follow the terminal's width."""
    return " ".join(text.replace("─", "").split())


@pytest.mark.skipif(not BIN, reason="set MANUAL_BIN to the bin folder of an installation, as .ci/run does")
@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("reviewer", ["SVM is a weak rival"]),
        ("author", ["Check passed"]),
        ("compare", ["Mine", "PCA+LR", "read 106 rows"]),
        ("python", ["Logistic", "truth", "learning_rate"]),
        ("check", ["1 match"]),
        ("rank", ["comes", "not an official rating"]),
        ("figures", ["tabular"]),
        ("tables", ["Iris,4.6,4.4", '"Average"', "Check passed"]),
    ],
)
def test_a_page_works_as_typed_in_an_empty_folder(tmp_path, page, expected):
    text, output = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), ""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for name, language, body in re.findall(r"(?s)(?:this as\s`(\S+)`[^`]*)?```(\w+)\n(.*?)```", text):
        if name:
            (tmp_path / name).write_text(body, encoding="utf-8")
            continue
        if language == "text":  # The page quotes what the commands above it printed.
            assert words_of(body) in words_of(output)
            continue
        command = {"sh": ["sh", "-ec", body], "python": [Path(BIN, "python"), "-c", body]}[language]
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stderr
        output += run.stdout + run.stderr
    assert [word for word in expected if word not in words_of(output)] == []


def test_the_columns_that_are_explained_exist():
    text = (ROOT / "docs" / "explain.md").read_text(encoding="utf-8")
    typed = [shlex.split(line)[::2] for line in re.findall(r"(?m)^ +arpm-bench explain (.*)", text)]
    called = re.findall(r'explain\("(.*?)", method="(.*?)"', text)
    assert typed
    for paper, method in [*typed, *called]:
        assert method in load_experiment(paper).config.methods


def flags_of(command):
    for option in command.params:
        if option.param_type_name == "option":
            yield option.opts[0]
    for part in getattr(command, "commands", {}).values():
        yield from flags_of(part)


def test_the_page_of_commands_names_every_flag():
    named = re.findall(r"--[a-z-]+", (ROOT / "docs" / "cli.md").read_text(encoding="utf-8"))
    assert set(flags_of(typer.main.get_command(app))) - set(named) == set()


def test_generated_tables_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_reference_results_stay_small():
    assert 0 < sum(path.stat().st_size for path in REFERENCE.rglob("*.*")) < 10_000_000
