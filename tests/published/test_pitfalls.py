"""Tables that are easily misread give their true figures, or a question that one option settles."""

import zipfile

import openpyxl
import pytest

from arpm_bench.errors import InputError
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_directed_scores

CLEAN = "dataset,SVM,kNN\niris,95.1,96.3\nwine,70.5,71.5\n"
ROWS = r"Data set & SVM & kNN \\ iris & 95.1 & 96.3 \\ wine & 70.5 & 71.5 \\"


def tabular(rows=ROWS, columns="lcc"):
    return f"\\begin{{tabular}}{{{columns}}}\n{rows}\n\\end{{tabular}}\n"


@pytest.mark.parametrize(
    ("cell", "figure"),
    [
        ("$10^{-3}$", "0.001"),
        ("1.2\u00d710\u207b\u00b3", "0.0012"),
        ("$1.2e^{-3}$", "0.0012"),
        ("$95^{2}$", "95"),
        ("1.062,3", "1062.3"),
        ("75\u00b73", "75.3"),
    ],
)
def test_powers_and_points(clean, cell, figure):
    assert clean(tabular(ROWS.replace("95.1", cell))) == CLEAN.replace("95.1", figure)


@pytest.mark.parametrize("cell", ["$2^{10}$", "$5^{-3}$", "75:3"])
def test_what_is_partly_a_figure_is_refused_with_the_grid(clean, cell):
    with pytest.raises(InputError, match=r"(?s)is not a figure.*\| wine +\| 70\.5"):
        clean(
            tabular(ROWS.replace("95.1", cell).replace("96.3", cell).replace("iris", "unknown")),
            keep=["unknown"],
        )


@pytest.mark.parametrize(
    "text",
    [
        r"\providecommand{\x}{95.1}\providecommand{\x}{10.0}" + tabular(ROWS.replace("95.1", r"\x")),
        tabular(columns="l*{999}{*{999}{*{999}{|}}}cc"),
        tabular(ROWS.replace("kNN", r"kNN \\ & 1 & 2").replace("96.3", r"96.3 \\ & -- & 1,2")),
        r"\newcommand{\be}{\begin{equation}}\newcommand{\ee}{\end{equation}}\verb|{%|" + tabular(),
        "method  SVM  kNN\ndataset\niris  95.1  96.3\nwine  70.5  71.5\n",
        "nr,task_id,learner_id,iters,classif.ce\n1,iris,classif.SVM,3,95.1\n2,iris,classif.kNN,3,96.3\n"
        "3,wine,classif.SVM,3,70.5\n4,wine,classif.kNN,3,71.5\n",
    ],
)
def test_one_table_behind_many_quirks(clean, text):
    assert clean(text) == CLEAN


def test_a_column_of_decimals_may_lack_the_part_before_its_point(clean):
    rows = r"Data set & \multicolumn{2}{c}{SVM} & \multicolumn{2}{c}{kNN} \\ iris & & 953 & 1 & 000"
    assert clean(tabular(rows, "lr@{.}lr@{.}l")) == "dataset,SVM,kNN\niris,0.953,1.000\n"


@pytest.mark.parametrize(
    "text",
    [
        "iris,95.1,96.3\nwine,70.5,71.5\nglass,60.1,61.2\n",
        "one,95.1,96.3\ntwo,70.5,71.5\nthree,60.1,61.2\n",
        "one,95,96\ntwo,70,71\n",
        ",95.1,96.3\nwine,70.5,71.5\n",
        "Method\nA\nB\n\nx\ny\n94.1 89.3\n95.3 97.8\n\nsonar\n71.5\n83.0\n\nliver\n63.1\n72.4\n",
    ],
)
def test_a_header_of_scores_is_refused(clean, text):
    with pytest.raises(InputError, match="holds figures and no names"):
        clean(text)


@pytest.mark.parametrize("header", ["dataset,0.1,95.5", "lambda,0.1,0.5", ",1,3"])
def test_numbers_may_name_the_methods(clean, header):
    assert (
        clean(f"{header}\niris,95.1,96.3\nwine,70.5,71.5\n")
        .split("\n")[0]
        .endswith(header[header.index(",") :])
    )


@pytest.mark.parametrize(("mark", "figure"), [(",", "1234"), (".", "1.234")])
def test_a_point_among_decimal_commas_is_asked_about(clean, mark, figure):
    text = "dataset;SVM;kNN\niris;1.234;987,5\n"
    with pytest.raises(InputError, match="--decimal ,"):
        clean(text)
    assert clean(text, decimal=mark) == f"dataset,SVM,kNN\niris,{figure},987.5\n"


def test_options_name_the_columns_of_a_long_table(clean):
    text = "who,where,got\nSVM,iris,95.1\nkNN,iris,96.3\nSVM,wine,70.5\nkNN,wine,71.5\n"
    assert clean(text, dataset_column="where", method_column="who") == CLEAN
    with pytest.raises(InputError, match='Did you mean "where"'):
        clean(text, dataset_column="wher", method_column="who")


def test_folds_are_averaged_only_if_all_are_there(clean, caplog):
    rows = "r1,iris,A,0,0.9\nr2,iris,A,1,0.8\nr3,iris,B,0,0.7\nr4,iris,B,1,\n"
    assert clean(f"id,task,framework,fold,result\n{rows}") == "dataset,A,B\niris,0.8500,-\n"
    assert '"B on iris" has 1 of 2 figures' in caplog.text


def test_training_and_test_figures_are_never_averaged(clean):
    with pytest.raises(InputError, match="--part train"):
        clean("dataset,method,split,score\niris,A,train,0.9\niris,A,test,0.8\n")


def test_ir_is_iris_among_data_sets_and_a_time_is_no_method(clean):
    assert (
        clean("Method,BC,IR\n1R,68.7,93.5\nC4,72.0,93.8\n") == "dataset,1R,C4\nBC,68.7,72.0\nIR,93.5,93.8\n"
    )
    rows = "a,4.1,5.1,4.6\nb,13.1,12.5,16.1\nc,28.1,21.1,30.2\n"
    assert clean(f"dataset,A,B,Time (s)\n{rows}").startswith("dataset,A,B\n")
    assert clean(f"dataset,A,B,IR\n{rows.replace('4.6', '1.1')}").startswith("dataset,A,B\n")


def test_names_that_mention_metrics_are_parts_only_if_those_differ_in_direction(clean, caplog):
    text = "dataset,SVM-AUC,SVM-F1,SVM-acc\niris,95.3,94.1,96.2\n"
    assert clean(text) == text
    assert "--part AUC" in caplog.text
    text = (
        "dataset,Net RMSE (old),Net RMSE (new),Net Test LL (old),Net Test LL (new)\nyacht,4.0,3.5,-2.1,-2.0\n"
    )
    with pytest.raises(InputError, match='"RMSE", "Test LL"'):
        clean(text)
    assert clean(text, part=["LL"]) == "dataset,Net (old),Net (new)\nyacht,-2.1,-2.0\n"


BODY = "Net,0.50,0.85\nTrees,0.43,0.87\nLinear,0.72,0.82\n"


@pytest.mark.parametrize(
    "text",
    [
        ",CA ↓,AD ↑\n" + BODY,
        "Datasets,CA,AD\nmetrics,rmse,acc\n" + BODY,
        "Method,CA,AD\n,↓,↑\n" + BODY,
        "Method,CA (RMSE),AD (AUC)\n" + BODY,
        "dataset,metric,Net,Trees\nCA,neg. log likelihood,0.50,0.43\nAD,neg_rmse,0.85,0.87\n",
        "dataset,Net,Trees,Linear\nRegression (RMSE),,,\nCA,0.50,0.43,0.72\nAccuracy,,,\nAD,0.85,0.87,0.82\n",
        "dataset,method,metric,score\nCA,Trees,mae,0.43\nCA,Net,mae,0.5\nAD,Trees,f1,0.87\nAD,Net,f1,0.85\n",
    ],
)
def test_each_data_set_may_have_its_direction(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, encoding="utf-8")
    scores = read_directed_scores(tmp_path / "t.csv")
    assert list(scores.lower_is_better.values()) == [True, False]
    assert scores.figures["Trees"].tolist() == [0.43, 0.87]


def test_methods_cannot_differ_in_direction(clean):
    with pytest.raises(InputError, match="differ in which way is better"):
        clean("dataset,COMET ↑,WER ↓\niris,0.9,0.1\nwine,0.8,0.2\n")


def test_each_tabular_of_a_float_has_its_own_caption(clean):
    text = rf"\begin{{table}}\caption{{First}}{tabular()}\caption{{Second}}{tabular()}\end{{table}}"
    with pytest.raises(InputError, match=r'1, "First".*2, "Second"'):
        clean(text)


def test_weka_cuts_counts_and_leaves_blanks(clean, caplog):
    text = """Dataset        (1) rules.Ze | (2) trees (3) lazy.
-------------------------------------------------
iris          (1000   33.33 |   53.33 v   73.33 v
glass         (100)   34.33 |             74.33 *

Key:
(1) rules.ZeroR '' 48055541465867954
(2) trees.J48 '-C 0.25 -M 2' -217733168393644444
(3) lazy.IBk '-K 1' -3080186098777067172
"""
    assert clean(text).splitlines()[1:] == ["iris,33.33,53.33,73.33", "glass,34.33,-,74.33"]
    assert "WARNING" not in caplog.text


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).replace(old, new) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_workbooks_of_other_kinds(tmp_path):
    path, book = tmp_path / "t.xlsx", openpyxl.Workbook()
    for row in (["dataset", "A", "B"], ["iris", 1.5, 2.5]):
        book.active.append(row)
    book.active.merge_cells("E1:F1")
    book.save(path)
    rewritten(path, b"schemas.openxmlformats.org/spreadsheetml/2006/", b"purl.oclc.org/ooxml/spreadsheetml/")
    assert read_directed_scores(path).figures.to_dict("index") == {"iris": {"A": 1.5, "B": 2.5}}
    rewritten(path, b"E1:F1", b"E1:Z1048576")
    with pytest.raises(InputError, match="cells are merged"):
        read_directed_scores(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", "")
    with pytest.raises(InputError, match="Save it as a web page"):
        read_directed_scores(path)


ARXIV = """<html><body><table class="ltx_equation ltx_eqn_table"><tr><td>a</td><td>1</td></tr>
<tr><td>b</td><td>2</td></tr></table>
<figure class="ltx_table"><figcaption><span class="ltx_tag">Table 3: </span>Test error.</figcaption>
<table class="ltx_tabular"><thead>
<tr><th rowspan="2">Data set</th><th colspan="2">SVM <cite>[12]</cite></th>
<th rowspan="2">kNN<sup>†</sup></th></tr>
<tr><th>lin</th><th>rbf</th></tr></thead><tbody>
<tr><th>iris</th><td><math><semantics><mrow><mn>5.1</mn><mo>±</mo><mn>0.2</mn></mrow>
<annotation>5.1\\pm 0.2</annotation></semantics></math></td>
<td><span style="visibility:hidden">1</span><b>4.5</b><span class="ltx_note">7 runs</span></td>
<td><math><msup><mn>10</mn><mrow><mo>&#x2212;</mo><mn>2</mn></mrow></msup></math></td></tr></tbody></table></figure>
<figure class="ltx_table"><span class="ltx_tabular"><span class="ltx_tbody">
<span class="ltx_tr"><span class="ltx_td">Data set</span>
<span class="ltx_td">A</span><span class="ltx_td">B</span></span>
<span class="ltx_tr"><span class="ltx_td">wine</span>
<span class="ltx_td">1.5</span><span class="ltx_td">2.5</span></span>
</span></span><figcaption>Table 7: Scaled.</figcaption></figure></body></html>"""


def test_a_web_page_has_the_papers_numbers(clean):
    with pytest.raises(InputError, match=r'3, "Test error\.".*7, "Scaled\."'):
        clean(ARXIV)
    assert clean(ARXIV, table="3") == "dataset,SVM lin,SVM rbf,kNN\niris,5.1 ± 0.2,4.5,0.01\n"
    assert clean(ARXIV, table="7") == "dataset,A,B\nwine,1.5,2.5\n"


@pytest.mark.parametrize("name", ["mlr3.csv", "amlb.csv", "wide.html", "printed-frame.txt"])
def test_what_other_programs_write(outside, name):
    folder = outside / "tables" / "made-up"
    found = read_directed_scores(folder / name, Choices()).figures
    truth = read_directed_scores(folder / "truth.csv").figures
    assert found.to_dict() == truth.to_dict()


def test_figures_in_place_of_names_draw_a_warning(clean, caplog):
    clean("SVM,kNN,RF\n95.1,96.3,91.2\n70.5,71.5,72.5\n")
    assert "rows are named by figures" in caplog.text


def test_tables_of_a_web_page_never_share_a_number(clean):
    tables = [f"<table><tr><td>Data set<td>A<tr><td>iris<td>{index}.5</table>" for index in range(3)]
    page = f"{tables[0]}<figure><figcaption>Table 1: Both</figcaption>{tables[1]}{tables[2]}</figure>"
    found = [clean(page, table=number).split(",")[-1] for number in ("u1", "1a", "1b")]
    assert found == ["0.5\n", "1.5\n", "2.5\n"]
