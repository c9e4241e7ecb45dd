import shutil
import subprocess

import pytest

from arpm_bench.report.folder import read_results
from arpm_bench.report.latex.tables import render_latex
from tests import made_up
from tests.conftest import ROOT

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext"
)


def typeset(table, folder, preamble=""):
    """The text of a document that inputs the table, and pdflatex's log."""
    (folder / "table.tex").write_text(table, encoding="utf-8")
    (folder / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}{preamble}\begin{{document}}\input{{table}}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    return subprocess.check_output(
        ["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, encoding="utf-8"
    ), done.stdout


def test_best_in_bold_and_marks_against_the_control():
    table = render_latex(made_up.results({"a": [80, 95, 60, 81]}, "ABCD", control="A"))
    (row,) = (line.split("&")[1:] for line in table.splitlines() if line.startswith("a &"))
    found = [[word for word in ("textbf", "circ", "bullet") if word in cell] for cell in row]
    assert found == [[], ["textbf", "circ"], ["bullet"], []]


@needs_latex
def test_names_come_out_as_typed(tmp_path):
    names = [*made_up.AWKWARD_NAMES, r"\input{x}", "a&b#~^", "--", "Σ 漢 é ż"]
    results = made_up.results({"[x]": [-5, 80, 70, 60, "failed", 1], "*y": [50] * 6}, names, control=names[0])
    text, _ = typeset(render_latex(results), tmp_path, r"\usepackage{graphicx}")
    # The default font draws an underscore as a rule, which is no text.
    for name in [*names[:-1], "[x]", "*y", "\u22125.0"]:
        assert name.replace("_", "").replace(" ", "") in "".join(text.replace("_", "").split())


@needs_latex
def test_a_table_too_large_for_a_page_is_split(tmp_path):
    results = made_up.results({f"set{i}": [50.5] * 11 for i in range(45)}, "ABCDEFGHIJK")
    text, log = typeset(render_latex(results), tmp_path, r"\usepackage{graphicx}")
    assert text.count("50.5±") == 45 * 11
    assert "too large" not in log


@needs_latex
@pytest.mark.parametrize("name", ["table2", "r2"])
def test_both_papers_tables_compile_with_booktabs_alone(name, tmp_path):
    folder = ROOT / "results/reference" / name
    if not folder.is_dir():
        pytest.skip("no reference results")
    results = read_results(folder)
    text, _ = typeset(render_latex(results), tmp_path)
    assert all(f"{mean:.1f}" in text for mean in results.summary["mean"].dropna())
