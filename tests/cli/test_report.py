import os
import shutil
from pathlib import Path

from arpm_bench.report.folder import write_results
from tests import made_up
from tests.conftest import ROOT

FORMAT_1 = ROOT / "tests/fixtures/format-1/results"


def test_a_format_1_folder_renders_with_no_data_and_no_cache(call, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "old")
    (folder / "notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = call("report", "old")
    assert done.returncode == 0, done.stderr
    assert "1 of 2 published cells reproduces: 1 match.\n1 does not: 1 higher (better)." in done.stdout
    assert "| Heart | 83.0 ± 2.8 | **84.3 ± 2.8** |" in (folder / "table.md").read_text(encoding="utf-8")
    assert r"\textbf{84.3}" in (folder / "table.tex").read_text(encoding="utf-8")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "the made-up figure is far too low" in page
    assert page.count("<svg") == len(list(folder.glob("figures/*.pdf"))) > 0
    assert {path: path.read_bytes() for path in before} == before
    assert [path.name for path in Path(os.environ["ARPM_BENCH_CACHE"]).iterdir()] == ["figures"]


def test_the_flags_set_the_latex_tables_and_a_users_own_is_kept(call, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "old")
    (folder / "methods.tex").write_text("Our methods are these.")
    assert "methods.tex" in call("report", "old").stderr
    assert (folder / "methods.tex").read_text() == "Our methods are these."
    done = call("report", "old", "--out", "new", "--decimals", "2", "--no-spread", "--transpose", "--wide")
    assert done.returncode == 0, done.stderr
    table = (tmp_path / "new/table.tex").read_text(encoding="utf-8")
    assert all(part in table for part in (r"\begin{table*}", "Method &", r"\textbf{84.3"))
    assert r"\pm" not in table


def test_the_ablation_can_be_cut_to_some_methods(call, tmp_path):
    write_results(
        made_up.results({"a": [80, 70, 60]}, ["Mine", "Bare", "Rival"], control="Mine"), tmp_path / "run"
    )
    assert 'Did you mean "Bare"' in call("report", "run", "--ablation", "bare").stderr
    assert call("report", "run", "--ablation", "Bare").returncode == 0
    ablation, table = ((tmp_path / f"run/{name}.tex").read_text() for name in ("ablation", "table"))
    assert ("Bare" in ablation, "Rival" in ablation, "Rival" in table) == (True, False, True)
