import csv

import pytest

from arpm_bench.errors import InputError
from arpm_bench.metrics import METRICS
from arpm_bench.published.figure import PublishedFigure
from arpm_bench.published.matching import read_published
from arpm_bench.published.options import Published

WIDE = "dataset,NB,SVM\niris,83.1,91\nwine,70.5,-\n"
FIGURES = {
    ("iris", "NB"): PublishedFigure(83.1),
    ("iris", "SVM"): PublishedFigure(91),
    ("wine", "NB"): PublishedFigure(70.5),
}


@pytest.fixture
def read(tmp_path):
    def read(
        text,
        datasets=("iris", "wine"),
        methods=("NB", "SVM"),
        labels=None,
        metric="accuracy",
        digits=False,
        **keys,
    ):
        path = tmp_path / "paper.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        published = Published(path=path, **keys)
        figures = read_published(published, datasets, methods, labels or {}, METRICS[metric]).figures
        return (
            figures if digits else {key: PublishedFigure(cell.mean, cell.sd) for key, cell in figures.items()}
        )

    return read


@pytest.mark.parametrize(
    ("text", "mean", "sd"),
    [
        ("83.1 ± 10.2", 83.1, 10.2),
        ("83.1+/-10.2", 83.1, 10.2),
        ("83.1 (10.2)", 83.1, 10.2),
        ("**83.1** ± 10.2", 83.1, 10.2),
        (r"$\mathbf{83.1} \pm 10.2$", 83.1, 10.2),
        ("**83.1**", 83.1, None),
        ("83.1%", 83.1, None),
        ("83.1 •", 83.1, None),
        ('"83,1"', 83.1, None),
        ("0.831", 83.1, None),
        (".831 ± .102", 83.1, 10.2),
    ],
)
def test_cells_as_papers_print_them(read, text, mean, sd):
    assert read(f"dataset,NB\niris,{text}\n") == {("iris", "NB"): PublishedFigure(mean, sd)}


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "\ufeff" + WIDE.replace("\n", "\r\n"),
        WIDE.encode("utf-16"),
        WIDE.replace(",", ";").replace(".", ","),
        WIDE.replace(",", "\t"),
        WIDE.replace(",", "   "),
        WIDE.replace("-", "n/a"),
        WIDE.replace("dataset", ""),
        WIDE.replace("dataset,", ""),
        WIDE.replace("iris", "Iris").replace("SVM", "svm"),
        "Table 2: accuracy,,\n\n" + WIDE + ",,\nBest in bold\n",
        "No.,Data set,NB,SVM\n1,iris,83.1,91\n2,wine,70.5,\n",
        "SVM,NB,dataset\n91,83.1,iris\n-,70.5,wine\n",
        "SVM,dataset,NB\n91,iris,83.1\n-,wine,70.5\n",
        ",iris,wine\nNB,83.1,70.5\nSVM,91,-\n",
        "dataset,method,accuracy\niris,NB,83.1\niris,SVM,91\nwine,NB,70.5\n",
        "Classifier,Acc. (%),Data set\nNB,83.1,iris\nSVM,91,iris\nNB,70.5,wine\n",
        "dataset,method,error\niris,NB,16.9\niris,SVM,9\nwine,NB,29.5\n",
        "Top\n\n| | NB | **SVM** |\n|:--|--:|--:|\n| *iris* | 83.1 | **91** |\n| wine | 70.5 | - |\n\nEnd.",
        "set | NB | SVM\n--- | --- | ---\niris | 83.1 | 91\nwine | 70.5 | \u2013\n",
    ],
)
def test_layouts(read, text):
    assert read(text) == FIGURES


def test_a_long_table_has_its_spread_in_a_column(read):
    assert read("dataset,method,accuracy,sd\niris,NB,83.1,10.2\n") == {
        ("iris", "NB"): PublishedFigure(83.1, 10.2)
    }


def test_the_papers_spellings_and_extra_columns(read):
    text = "dataset,Bayes,SVM,C4.5\nFisher,83.1,91,?!\nVino,70.5,-,1\nMean,1,2,3\n"
    keys = {"rename": {"Bayes": "NB", "Fisher": "iris"}, "ignore": ["C4.5", "Mean"]}
    assert read(text, labels={"wine": "Vino"}, **keys) == FIGURES


def test_a_markdown_name_may_hold_a_pipe(read):
    assert read("|set|a\\|b|\n|-|-|\n|iris|90|\n", methods=["a|b"]) == {("iris", "a|b"): PublishedFigure(90)}


@pytest.mark.parametrize(
    ("text", "key", "value", "others", "mean"),
    [
        ("dataset,NB\niris,16.9\n", "values", "error", {}, 83.1),
        ("dataset,NB\niris,16.9\n", "values", "accuracy", {}, 16.9),
        ("dataset,NB\niris,0.5\n", "unit", "fraction", {"values": "error"}, 50),
        ("dataset,NB\niris,0.5\n", "unit", "percent", {"values": "error"}, 99.5),
        ("dataset,NB,SVM\niris,0.9,91\n", "unit", "percent", {"values": "accuracy"}, 0.9),
        ("dataset,method,train,test\niris,NB,99,83.1\n", "column", "test", {}, 83.1),
    ],
)
def test_what_is_ambiguous_names_the_key_that_settles_it(read, text, key, value, others, mean):
    with pytest.raises(InputError, match=f"published.{key}"):
        read(text, **others)
    assert read(text, **others, **{key: value})["iris", "NB"].mean == mean


def test_names_that_fit_both_ways_need_methods_in(read):
    names, text = {"datasets": ["a", "b"], "methods": ["a", "b"]}, ",a,b\na,60,70\nb,80,90\n"
    with pytest.raises(InputError, match=r"published\.methods_in"):
        read(text, **names)
    assert read(text, **names, methods_in="rows")["a", "b"].mean == 80


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("wine", "wnie"), r'csv:3: the config has no data set "wnie". Did you mean "wine"'),
        (WIDE.replace("SVM", "C4.5"), r'no method "C4.5".*published.ignore'),
        (WIDE.replace("70.5", "about 70"), r'csv:3: "about 70" \(wine, NB\) is not a figure'),
        (WIDE.replace("70.5", "70.5 71"), "csv:3: .* is not a figure"),
        (WIDE.replace("70.5", "1e999"), "csv:3: .* is not a figure"),
        (WIDE.replace("70.5", "705"), "csv:3: .* outside 0 to 100"),
        (WIDE.replace("70.5", "70,5"), "csv:3: 4 fields"),
        (WIDE + "iris,80,90\n", "csv:4: a second figure .* line 2"),
        ("dataset,NB\niris,-\n", "no figure is left"),
        ("dataset,NB\n", "found no table"),
        ("", "found no table"),
        ("|set|NB|\n|-|-|\n|iris|90|\n\n|set|NB|\n|-|-|\n|wine|90|\n", "csv:5: a second table"),
        (
            "dataset,method,roc_auc\niris,NB,0.9\n",
            "the figures are roc_auc, but the config measures accuracy",
        ),
    ],
)
def test_mistakes_are_named_with_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("metric", "corner", "cells", "keys", "means"),
    [
        ("mcc", "set", "\u22120.25,0.5", {}, [-25, 50]),
        ("rmse", "set", "0.46,2940", {}, [0.46, 2940]),
        ("log_loss", "set", "0.46,0.05", {}, [0.46, 0.05]),
        ("r2", "set", "-0.46,85%", {}, [-0.46, 0.85]),
        ("error", "set", "0.8,2.5", {}, [0.8, 2.5]),
        ("error", "set", "0.8%,0.9%", {}, [0.8, 0.9]),
        ("error", "set", "0.191,0.05", {"unit": "fraction"}, [19.1, 5]),
        ("error", "set", "0.67,0.56", {"unit": "fraction", "values": "error"}, [67, 56]),
        ("error", "set", "0.831,0.9", {"values": "accuracy"}, [16.9, 10]),
        ("error", "accuracy", "83.1,91", {}, [16.9, 9]),
        ("error", "Table 1: test accuracy\nset", "83.1,91", {}, [16.9, 9]),
        ("accuracy", "Table 1: test errors\nset", "16.9,9", {}, [83.1, 91]),
        ("accuracy", "Means and standard errors\nset", "83.1,91", {}, [83.1, 91]),
    ],
)
def test_figures_come_in_the_metrics_unit(read, metric, corner, cells, keys, means):
    figures = read(f"{corner},NB,SVM\niris,{cells}\n", metric=metric, **keys)
    assert [figure.mean for figure in figures.values()] == means


@pytest.mark.parametrize(("cells", "key"), [("83.1,91", "values"), ("0.2,0.3", "unit")])
def test_doubtful_error_rates_are_asked_about(read, cells, key):
    with pytest.raises(InputError, match=f"published.{key}"):
        read(f"set,NB,SVM\niris,{cells}\n", metric="error")


def test_a_comma_may_mark_thousands_in_the_targets_unit(read):
    assert read('set,NB\niris,"1,234.5"\n', metric="rmse")["iris", "NB"].mean == 1234.5
    with pytest.raises(InputError, match="decimals or thousands"):
        read('set,NB\niris,"1,234"\n', metric="rmse")


def test_decimals_are_counted_over_the_column_in_the_metrics_unit(read):
    figures = read("set,NB,SVM\niris,0.8312 ± 0.01,0.91\nwine,0.7,1\n", digits=True)
    assert list(figures.values()) == [
        PublishedFigure(83.12, 1, decimals=2, own_decimals=2),
        PublishedFigure(91, None, decimals=0, own_decimals=0),
        PublishedFigure(70, None, decimals=2, own_decimals=0),
        PublishedFigure(100, None, decimals=0, own_decimals=None),
    ]


def test_a_tolerance_by_data_set(read):
    published = Published(path="p.csv", tolerance={"iris": 2})
    assert [published.tolerance_for(name) for name in ("iris", "wine")] == [2, None]
    with pytest.raises(InputError, match=r'published\.tolerance: no data set "irs"'):
        read(WIDE, tolerance={"irs": 2})


def test_the_config_chooses_its_metric_and_keeps_its_names(read):
    text = ",Mean,,N,\nset,error,RMSE,error,RMSE\niris,10.5,0.3,20,4\n"
    figures = read(text, methods=["Mean", "N"], metric="rmse")
    assert figures == {("iris", "Mean"): PublishedFigure(0.3), ("iris", "N"): PublishedFigure(4)}


MARKDOWN = "| set | NB | SVM |\n|-|-|-|\n| iris | 83.1 | 91 |\n"
LATEX = "\\begin{tabular}{lll}\nset & NB & SVM \\\\\niris & 83.1 & 91 \\\\\n\\end{tabular}\n"
CSV = "set,NB,SVM\niris,83.1,91\n"


@pytest.mark.parametrize("gap", ["\n", "<!-- checked -->\n", "\nThe rest:\n\n"])
def test_a_row_after_a_gap_is_read(read, gap):
    assert read(f"{MARKDOWN}{gap}| wine | 70.5 | - |\n") == FIGURES


@pytest.mark.parametrize(
    "text",
    [
        MARKDOWN + "\nwine 70.5 80\n",
        "| wine | 70.5 | 80 |\n\n" + MARKDOWN,
        LATEX + "wine & 70.5 & 80 \\\\\n",
        CSV + "wine;70.5;80\n",
        CSV + "wine\t70.5\t80\n",
        CSV + '"wine,70.5,80"\n',
        "wine 70.5 80\n" + CSV,
        CSV.replace(",", " ") + "wine 70.5\n",
    ],
)
def test_a_row_that_cannot_be_read_is_refused(read, text):
    with pytest.raises(InputError, match=r"csv:\d: .*wine"):
        read(text)


@pytest.mark.parametrize(
    "text", [CSV + "On wine NB scored 70.5\n", CSV + "wine\n", "% wine & 70 & 80\n" + LATEX]
)
def test_any_other_line_that_names_a_data_set_is_reported(read, caplog, text):
    assert len(read(text)) == 2
    assert "wine" in caplog.text


@pytest.mark.parametrize("name", ["arpm_table2.csv", "r2_accuracy.csv"])
def test_both_papers_tables(read, outside, name):
    text = (outside / "published" / name).read_text()
    rows = list(csv.DictReader(text.splitlines()))
    figures = read(text, *(sorted({row[key] for row in rows}) for key in ("dataset", "method")))
    expected = {(row["dataset"], row["method"]): float(row["accuracy"]) for row in rows}
    assert {key: figure.mean for key, figure in figures.items()} == expected


def published_from(tmp_path, text, metric=METRICS["accuracy"], **keys):
    (tmp_path / "p.csv").write_text(text, encoding="utf-8")
    return read_published(Published(path=tmp_path / "p.csv", **keys), ["iris", "wine"], ["NB"], {}, metric)


def test_rivals_keep_their_names_and_a_subset_its_data_sets(tmp_path):
    text = "dataset,NB,Ours,N\niris,83.1,91.5,150\nglass,70.5,71.5,214\n"
    with pytest.raises(InputError, match=r"published\.rivals: true"):
        published_from(tmp_path, text, subset=True)
    with pytest.raises(InputError, match=r"published\.subset: true"):
        published_from(tmp_path, text, rivals=True)
    found = published_from(tmp_path, text, rivals=True, subset=True, rename={"Ours": "Theirs"})
    assert found.rivals == ("Theirs",)
    assert {key: figure.mean for key, figure in found.figures.items()} == {
        ("iris", "NB"): 83.1,
        ("iris", "Theirs"): 91.5,
    }


def test_a_line_that_starts_as_a_row_is_reported_until_it_is_ignored(tmp_path):
    text = "dataset,NB\niris: about 75 or 78\nwine,97.2\n"
    assert published_from(tmp_path, text).unread == ('p.csv:2: "iris: about 75 or 78" is not read as a row',)
    assert published_from(tmp_path, text, ignore=["iris"]).unread == ()


def test_each_row_comes_in_its_own_metrics_unit(tmp_path):
    metrics = {"iris": METRICS["roc_auc"], "wine": METRICS["rmse"]}
    found = published_from(tmp_path, "dataset,NB\niris ↑,0.91\nwine ↓,0.62\n", metrics.get)
    assert [figure.mean for figure in found.figures.values()] == [91, 0.62]
    with pytest.raises(InputError, match="the figures are MAE, but the config measures rmse"):
        published_from(tmp_path, "dataset,metric,NB\niris,ROC AUC,0.91\nwine,MAE,0.62\n", metrics.get)


@pytest.mark.parametrize(
    ("row", "keys", "warns"),
    [
        ("wines", {}, True),
        ("Wine recognition", {}, True),
        ("Cultivars", {}, True),
        ("Cultivars", {"rename": {"Cultivars": "wine"}}, False),
        ("glass", {"ignore": ["wine"]}, False),
    ],
)
def test_a_data_set_without_figures_may_be_a_row_that_was_left_out(tmp_path, caplog, row, keys, warns):
    published_from(tmp_path, f"dataset,NB\niris,83.1\n{row},70.5\n", subset=True, **keys)
    assert (f'"wine" has no figures. If it is "{row}"' in caplog.text) == warns


def test_a_rival_that_nearly_matches_is_pointed_out(tmp_path, caplog):
    published_from(tmp_path, "dataset,NBC\niris,83.1\n", rivals=True)
    assert '"NB" has no figures. If it is "NBC"' in caplog.text


def test_a_readers_rows_that_are_left_out_are_counted_and_questioned(tmp_path, caplog):
    (tmp_path / "r.py").write_text(
        "def read(text):\n"
        "    return [dict(dataset=d, method=m, figure=80) for d in text.split() for m in ('NB', 'X')]\n"
    )
    found = published_from(tmp_path, "iris wine-uci", reader=tmp_path / "r.py", ignore=["X"])
    assert found.set_aside == {"published.ignore": 2, "published.reader": 1}
    assert '"wine" has no figures. If it is "wine-uci"' in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "set,N,NB,X\niris,150,83.1,80.5\nglass,214,70.5,-\nzoo,101,60.5,61.5\nMean,,71.4,71.0\n",
        ",NB,,X,\nset,accuracy,F1,accuracy,F1\niris,83.1,80.5,81.5,82.5\nglass,70.5,71.5,-,-\n"
        "zoo,60.5,61.5,62.5,63.5\n",
        "dataset,method,score\niris,NB,83.1\niris,X,80.5\nglass,NB,70.5\nzoo,NB,60.5\nzoo,X,61.5\n",
    ],
)
def test_each_figure_that_a_key_leaves_out_is_counted_once(tmp_path, text):
    found = published_from(tmp_path, text, subset=True, ignore=["X", "zoo"])
    assert found.set_aside == {"published.ignore": 3, "published.subset": 1}
