import math
import re
import shutil
import subprocess

import pypdfium2 as pdfium
import pytest

from arpm_bench.config.standard import standard_entry
from arpm_bench.report.folder import read_results, write_results
from arpm_bench.report.latex.tables import render_appendix, render_latex
from arpm_bench.report.sections.methods import methods_table
from tests import made_up
from tests.conftest import ROOT

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext"
)


def typeset(table, folder, preamble="", columns="onecolumn"):
    """The text of a document that inputs the table, and pdflatex's log."""
    (folder / "table.tex").write_text(table, encoding="utf-8")
    opening = rf"\documentclass[{columns}]{{article}}\usepackage{{booktabs}}{preamble}"
    (folder / "paper.tex").write_text(opening + r"\begin{document}\input{table}\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    text = subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder, encoding="utf-8")
    return text, done.stdout


def standard_entries(names):
    entries = {name: standard_entry(name, "classification") for name in names}
    for name, entry in entries.items():
        entry["per_task"] = {"regression": standard_entry(name, "regression")}
    return entries


def smallest_digits(folder):
    """The size in TeX's points of the smallest decimal point in paper.pdf. No exponent has one."""
    sizes, matrix = [], pdfium.raw.FS_MATRIX()
    for page in pdfium.PdfDocument((folder / "paper.pdf").read_bytes()):
        text = page.get_textpage()
        for index in range(text.count_chars()):
            if chr(pdfium.raw.FPDFText_GetUnicode(text, index)) == ".":
                pdfium.raw.FPDFText_GetMatrix(text, index, matrix)
                sizes.append(pdfium.raw.FPDFText_GetFontSize(text, index) * math.hypot(matrix.a, matrix.b))
    return min(sizes) * 72.27 / 72


@needs_latex
def test_every_table_and_plot_of_a_mixed_study_fits_a_two_column_article(mixed, tmp_path):
    write_results(mixed, tmp_path / "study")
    tables, plots = sorted(tmp_path.glob("study/*.tex")), sorted(tmp_path.glob("study/figures/*.pdf"))
    assert {path.stem for path in tables} == {"table", "leaderboard", "margins", "ablation", "methods"}
    assert {"leaderboard", "search", "curve-5-1", "time"} <= {path.stem for path in plots}
    body = [rf"\input{{study/{path.name}}}" for path in tables]
    body += [mixed.to_latex(name, transpose=True) for name in ("table", "ablation")]
    for path in plots:
        image = rf"\includegraphics[width=\linewidth]{{study/figures/{path.name}}}"
        body.append(rf"\begin{{figure}}{image}\end{{figure}}")
    text, log = typeset("\n".join(body), tmp_path, r"\usepackage{graphicx}", "twocolumn")
    assert not re.search("Overfull|arpm-bench Warning|too large", log)
    assert smallest_digits(tmp_path) >= 7
    assert "k-NN" in text
    assert "C: log-uniform in [0.01, 100]" in " ".join(text.split())


@needs_latex
def test_a_table_that_cannot_fit_stays_at_7_pt_and_says_what_to_change(mixed, tmp_path):
    _, log = typeset(mixed.to_latex(wide=False), tmp_path, r"\usepackage{graphicx}", "twocolumn")
    assert smallest_digits(tmp_path) == pytest.approx(7.01, abs=0.01)
    assert "--wide or --no-spread" in log.replace("\n", "")


def test_the_bare_tabular_with_two_decimals_and_the_methods_as_rows(mixed):
    table = mixed.to_latex(bare=True, transpose=True, decimals=2, spread=False, means=False)
    lines = [line for line in table.splitlines() if not line.startswith("%")]
    assert (lines[0], lines[-1]) == (r"\begin{tabular}{lrrrrrr}", r"\end{tabular}")
    (row,) = (line for line in lines if line.startswith("{$k$-NN} &"))
    assert re.findall(r"\d+\.\d\d\b", row) == ["88.00", "92.00", "7.40", "1850.00", "0.20", "1.40"]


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
    assert (text.count("Table 1:"), text.count("(continued)")) == (4, 3)


@needs_latex
@pytest.mark.parametrize("name", ["table2", "r2"])
def test_both_papers_tables_compile_with_booktabs_alone_and_fit_a_plain_article(name, tmp_path):
    folder = ROOT / "results/reference" / name
    if not folder.is_dir():
        pytest.skip("no reference results")
    results = read_results(folder)
    text, log = typeset(render_latex(results) + render_appendix(results), tmp_path)
    assert "-methods is wider" not in log
    assert all(f"{mean:.1f}" in text for mean in results.summary["mean"].dropna())
    _, log = typeset(render_latex(results) + render_appendix(results), tmp_path, r"\usepackage{graphicx}")
    assert not re.search("Overfull|arpm-bench Warning|too large", log)
    assert smallest_digits(tmp_path) >= 7


@needs_latex
def test_the_standard_methods_have_one_row_each_without_internals(tmp_path):
    names = ["linear", "knn", "svm", "forest", "boosting", "lightgbm", "xgboost", "catboost"]
    results = made_up.results({"a": [50] * 8}, names, entries=standard_entries(names))
    text, log = typeset(render_appendix(results), tmp_path, r"\usepackage{graphicx}")
    assert not re.search("Overfull|arpm-bench Warning|too large", log)
    assert "Table 2" not in text
    rows = {row[0]: " ".join(row) for row in methods_table(results).rows}
    assert not re.search(r'__|"|arpm_bench|estimator=', " ".join(rows.values()))
    assert rows["knn"].count("n_neighbors") == 1
    assert "SVR on a standardised target" in rows["svm"]
    assert "Regression: C: log-uniform in [0.5, 100]" in rows["svm"]
    assert "xgboost.XGBRegressor with early stopping n_estimators=1000" in rows["xgboost"]


def test_a_mark_follows_its_figures_before_any_padding():
    scores = {"a": [[80, 81, 80, 81], [60, 61, 60, 61]], "b": [[50] * 4, [30, 70, 30, 70]]}
    table = render_latex(made_up.results(scores, control="A"))
    assert re.search(r"60.5\$\\pm\$0.6\\makebox\S*bullet\S*phantom", table)


@needs_latex
def test_eight_methods_of_a_usual_study_make_one_float(tmp_path):
    own = {"estimator": "mine.Classifier", "grid": {"gamma": [0.1, 1, 10]}, "params": {"skip": False}}
    entries = dict.fromkeys("ABC", own) | standard_entries(["linear", "knn", "svm", "forest", "boosting"])
    table = render_appendix(made_up.results({"a": [50] * 8}, list(entries), entries=entries))
    assert table.count(r"\caption") == 1
    assert "too large" not in typeset(table, tmp_path, r"\usepackage{graphicx}")[1]
