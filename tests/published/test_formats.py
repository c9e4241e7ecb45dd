"""Each format gives the table that its page or its program shows."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from arpm_bench.errors import InputError
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_bare_table, read_directed_scores, wide_csv

CLEAN = "dataset,kNN,SVM\niris,95.1,96.3\nbreast cancer,97.0,-\n"
SPREADS = "dataset,kNN,SVM\niris,95.1 ± 1.2,96.3 ± 0.4\n"


def tabular(rows, columns="lrr"):
    return f"\\begin{{tabular}}{{{columns}}}\n{rows}\n\\end{{tabular}}\n"


ROWS = r"Data set & kNN & SVM \\ iris & 95.1 & 96.3 \\ breast cancer & 97.0 & -- \\"


@pytest.mark.parametrize(
    "text",
    [
        tabular(ROWS),
        ROWS,
        tabular(ROWS + r"\iffalse wine & 1 & 2 \\ \fi \begin{comment} glass & 1 & 2 \\ \end{comment}"),
        tabular(ROWS.replace("iris", r"\rowstyle{\bf} \hskip 2pt iris\T").replace("95.1", "95.1(12)")),
        tabular(ROWS, r"@{}l*{2}{>{$}c<{$}}@{}"),
        tabular(ROWS).replace("{tabular}{", r"{tabular*}{\linewidth}[t]{").replace("{tabular}", "{tabular*}"),
        r"\begin{table}\caption{Scores}\resizebox{\linewidth}{!}{" + tabular(ROWS) + r"}\end{table}",
        tabular(ROWS.replace(r"\\", r"\\[2pt] \cmidrule(lr){2-3} \rowcolor[gray]{.9} % 1 & 2 \\" + "\n")),
        tabular(ROWS.replace("kNN", r"\rotatebox[origin=c]{90}{\makecell[l]{kNN~\cite[p. 3]{a}}}")),
        tabular(ROWS.replace("SVM", r"\begin{tabular}[c]{@{}c@{}}SVM\\ \end{tabular}$^\dagger$")),
        tabular(ROWS.replace("95.1", r"\cellcolor{red!20}$\mathbf{95.1}^{2}$")),
        tabular(ROWS.replace("95.1", r"\best{95.1}\tnote{3}").replace("SVM", r"\SVM{}")),
        tabular(ROWS.replace("95.1", r"\phantom{0}95.1 $\bullet$").replace("96.3", r"$9.63\times 10^{1}$")),
        tabular(
            ROWS.replace("95.1", "95.1 (+1.2)")
            .replace("97.0", r"97.0 $\pm$ NA")
            .replace("96.3", "96.3 [95.0, 97.1]")
        ),
        r"\newcommand{\heat}[2][9]{\cellcolor{red!#1}#2}\def\k#1{k#1}"
        + tabular(ROWS.replace("95.1", r"\heat[20]{95.1}").replace("96.3", r"\heat{96.3}")).replace(
            "kNN", r"\k{NN}"
        ),
        tabular(
            r"& \multicolumn{2}{c}{kNN} & \multicolumn{2}{c}{SVM} \\ iris & 95 & 1 & 96 & 3 \\"
            r"breast cancer & 97 & 0 & \multicolumn{2}{c}{--}",
            "lr@{.}lr@{.}l",
        ),
        "Table 2: Accuracy, in %, on 2\nData set kNN SVM\niris 95.1* 96.3 •\nbreast cancer 97.0 —\nSee it.",
        "Table 1\n" + CLEAN.replace(",", "\n"),
        "kNN SVM\niris 95,1 96,3\nbreast cancer 97,0 -\nAverage 96,0 96,3\n",
        "A title\nof three lines, with a comma\nand more\n" + CLEAN + "Notes: one, two, three, four\n",
    ],
)
def test_one_table_in_many_spellings(clean, text):
    assert clean(text) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        tabular(r"& kNN & SVM \\ iris & $95.1_{\pm 1.2}$ & 96.3{\tiny$\pm$0.4}"),
        tabular(r"& kNN & SVM \\ iris & $95.1_{1.2}$ & \makecell{96.3 \\ (0.4)}"),
        tabular(r"& kNN & SVM \\ iris & 95.1 & 96.3 \\ & (1.2) & (0.4)"),
        tabular(
            r"& \multicolumn{2}{c}{kNN} & \multicolumn{2}{c}{SVM} \\ iris & 95.1 & 1.2 & 96.3 & 0.4",
            r"l*{2}{r@{$\,\pm\,$}l}",
        ),
        tabular(
            r"Dataset & \multicolumn{3}{c}{kNN} & \multicolumn{4}{c}{SVM} \\"
            r"iris & 95.1 & $\pm$ & 1.2 & 96.3 & $\pm$ & 0.4 & $\circ$"
        ),
        "Dataset kNN SVM\niris 95.1 ± 1.2 96.3 (0.4)\n",
        "dataset;kNN;SVM\niris;95,1 ± 1,2;96,3 ± 0,4\n",
        "dataset,kNN_mean,kNN_std,SVM_mean,SVM_std\niris,95.1,1.2,96.3,0.4\n",
        "dataset,kNN,sd,SVM,sd\niris,95.1,1.2,96.3,0.4\n",
        ",mean,mean,std,std\ndataset,kNN,SVM,kNN,SVM\niris,95.1,96.3,1.2,0.4\n",
        "dataset,,kNN,SVM\niris,mean,95.1,96.3\n,std,1.2,0.4\n",
    ],
)
def test_spreads_in_many_places(clean, text):
    assert clean(text) == SPREADS


@pytest.mark.parametrize("seed", range(8))
def test_random_tables_come_back_from_every_text_format(tmp_path, seed):
    random = np.random.default_rng(seed)
    datasets = random.choice(
        ["iris", "breast cancer", "Année", "d-2", "heart (statlog)", "x"], 4, replace=False
    )
    methods = random.choice(["C4.5", "k-NN", "SVM(L)", "B", "Ours"], 3, replace=False)
    frame = pd.DataFrame(random.normal(0, 50, (4, 3)).round(2), datasets, methods)
    printed = (frame.T if seed % 2 else frame).rename_axis("Method" if seed % 2 else "Dataset").reset_index()
    for text in (
        printed.to_latex(index=False),
        printed.to_string(index=False),
        printed.to_csv(index=False, sep=";", decimal=","),
        printed.to_csv(index=False, sep="\t"),
    ):
        (tmp_path / "t").write_text(text, encoding="utf-8")
        assert read_directed_scores(tmp_path / "t").figures.to_dict() == frame.to_dict()


def test_names_of_several_words_in_pasted_text(clean):
    rows = "\nmonks 1 95.1 96.3\nmonks 2 97.0 91.0\n"
    expected = "dataset,Random forest,SVM (RBF)\nmonks 1,95.1,96.3\nmonks 2,97.0,91.0\n"
    assert clean('Dataset "Random forest" SVM (RBF)' + rows) == expected
    assert clean("Dataset   Random forest   SVM (RBF)" + rows) == expected
    with pytest.raises(InputError, match="quotes around each name"):
        clean("Dataset Random forest SVM (RBF)\niris 95.1 96.3\n")


def test_wekas_output(clean):
    text = """Analysing:  Percent_correct

Dataset                   (2) lazy.IBk '-K | (1) trees.J48  (3) lazy.IBk
---------------------------------------------------------------------------
'a very long relation name(100)   66.91( 6.11) |   70.30( 1.37) v   54.28(16.05) *
---------------------------------------------------------------------------
Average                           66.91        |   70.30            54.28
                                       (v/ /*) |        (1/0/0)          (0/0/1)

Key:
(1) trees.J48 '-M 2' -21773
(2) lazy.IBk '-K 1' 30801
(3) lazy.IBk '-K 3' 30801
"""
    assert clean(text).splitlines() == [
        "dataset,lazy.IBk -K 1,trees.J48,lazy.IBk -K 3",
        "a very long relation name,66.91 ± 6.11,70.30 ± 1.37,54.28 ± 16.05",
    ]


def test_a_workbook_with_merged_cells_and_percentages(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    sheet = book.active
    for row in ([], ["", "", "kNN", "", "SVM"], ["", "Data set", "AUC", "Acc", "AUC", "Acc"]):
        sheet.append(row)
    sheet.append(["", "iris", 0.5, 0.951, 0.6, 0.07])
    sheet.merge_cells("C2:D2")
    sheet.merge_cells("E2:F2")
    sheet["D4"].number_format = sheet["F4"].number_format = "0.0%"
    other = book.create_sheet("Times")
    other.append(["set", "A"])
    other.append(["iris", 3])
    book.save(path)
    with pytest.raises(InputError, match=r'2, "Times".*--table 1'):
        read_directed_scores(path)
    table = read_bare_table(path, Choices(table="sheet", part=["acc"]))
    assert wide_csv(table, whole=True) == "dataset,kNN,SVM\niris,95.1%,7%\n"
    sheet["C4"] = "=1/2"
    book.save(path)
    with pytest.raises(InputError, match="C4 has no saved result"):
        read_directed_scores(path)


@pytest.mark.parametrize("write", ["to_latex", "to_csv", "to_excel"])
@pytest.mark.parametrize("turned", [False, True])
def test_what_pandas_writes_with_two_levels(tmp_path, write, turned):
    columns = pd.MultiIndex.from_product([["kNN", "SVM"], ["accuracy", "F1"]], names=["method", "metric"])
    index = pd.Index(["iris", "wine"], name="dataset")
    frame = pd.DataFrame([[0.5, 0.25, 0.75, 0.125], [0.1, 0.2, 0.3, 0.4]], index, columns)
    path = tmp_path / "t.xlsx"
    getattr(frame.T if turned else frame, write)(path)
    with pytest.raises(InputError, match="--part accuracy"):
        read_directed_scores(path)
    scores = read_directed_scores(path, Choices(part=["F1"])).figures
    assert scores.to_dict() == frame.xs("F1", axis=1, level=1).to_dict()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tabular(ROWS.replace("95.1", r"\val{95.1}{1.2}")), r"txt:2: .*does not define \\val"),
        (tabular(ROWS.replace("95.1", r"95{\tiny 2}")), "is not a figure"),
        (tabular(ROWS.replace("95.1", "95.1 & 3")), "Give every column a name|no method"),
        (r"\def\a{\a\a}\a" + tabular(ROWS), "without end"),
        ("{" * 2000 + tabular(ROWS), "without end"),
        (tabular(ROWS) + tabular(ROWS), "txt:5: a second table.*--table 1"),
        ("%PDF-1.7", "not a readable PDF"),
    ],
    ids=range(7),
)
def test_mistakes(clean, text, message):
    with pytest.raises(InputError, match=message):
        clean(text)


@pytest.mark.parametrize(
    ("name", "asked", "options"),
    [
        ("02.tex", "--part", {"part": ["MSE"]}),
        ("03.tex", None, {}),
        ("05.tex", None, {}),
        ("08.tex", "--part", {"part": ["Validation"]}),
        ("09.tex", "--methods-in-rows", {"methods_in": "rows"}),
        ("10.tex", None, {}),
        ("14.tex", None, {}),
    ],
)
def test_real_latex_tables(outside, name, asked, options):
    path = outside / "tables" / name
    expected = json.loads(path.with_name("expected.json").read_text())[name]
    if asked:
        with pytest.raises(InputError, match=asked):
            read_directed_scores(path)
    scores = read_directed_scores(path, Choices(**options)).figures
    assert scores.shape == (expected["datasets"], expected["methods"])
    for index, key in ((0, "first_row"), (-1, "last_row")):
        assert {"name": scores.index[index], "scores": scores.iloc[index].tolist()} == expected[key]


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("pm.txt", (2, 2)),
        ("title.txt", (2, 2)),
        ("twoword.txt", (3, 2)),
        ("weka.txt", (3, 3)),
        ("est.csv", (5, 3)),
        ("foot.csv", (3, 3)),
    ],
)
def test_tables_from_other_programs(outside, name, shape):
    scores = read_directed_scores(outside / "tables" / name).figures
    assert (scores.shape, scores.index[0].lower()) == (shape, "iris")
