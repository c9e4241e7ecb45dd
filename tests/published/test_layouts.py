"""Only scores are taken for scores, and what only the user can know is asked."""

import logging

import pytest

from arpm_bench.errors import InputError

CLEAN = "dataset,A,B\na,9.5,8.5\nb,7.5,6.5\n"


@pytest.mark.parametrize(
    ("text", "reported"),
    [
        ("dataset,N,d,K,A,B\na,150,4,3,9.5,8.5\nb,178,13,3,7.5,6.5", '"N" (a size)'),
        ('dataset,A,B,# Train,Classes\na,9.5,8.5,"1,797",3\nb,7.5,6.5,60k,2', '"Classes" (a size)'),
        ("dataset,N,A,B\na,150.0,9.5,8.5\nb,1.78e2,7.5,6.5", '"N" (a size)'),
        ("dataset,Train,Test,A,B\na,150,400,9.5,8.5\nb,178,130,7.5,6.5", '"Test" (a size)'),
        ("method,a,b\nsamples,150,178\nA,9.5,7.5\nB,8.5,6.5", '"samples" (a size)'),
        ("No.,dataset,Type,A,B\n1,a,text,9.5,8.5\n2,b,image,7.5,6.5", 'labels under "Type"'),
        (CLEAN + "Mean Acc.,8.5,7.5\nW/T/L,2/0/0,0/0/2\np-value,-,<0.01\nNo. of wins,2,0", '"Mean Acc."'),
        ("method,a,b,Avg.,Time (s)\nA,9.5,7.5,8.5,3\nB,8.5,6.5,7.5,4", '"Time (s)"'),
        ("dataset,A,Rank,B,Rank\na,9.5,1,8.5,2\nb,7.5,1,6.5,2", '"Rank"'),
        ("dataset,A,B\na,9.5 (1),8.5 (2)\nb,7.5 (1),6.5 (2)", "ranks in brackets"),
        (",A,,B,\ndataset,Acc,Time,Acc,Time\na,9.5,1,8.5,2\nb,7.5,1,6.5,2", '"Time"'),
        ("dataset,A,B\nSmall,,\na,9.5,8.5\nLarge,,\nb,7.5,6.5", "2 data sets"),
        ("dataset,A,B,dataset,A,B\na,9.5,8.5,b,7.5,6.5", "2 data sets"),
        ("dataset,A\na,9.5\nb,7.5\ndataset,B\na,8.5\nb,6.5", "2 methods"),
        ("model,A,B\ndataset,,\na,9.5,8.5\nb,7.5,6.5", "2 methods (A, B) in the columns"),
        ("Task,Model,a,b\nsingle,A,9.5,7.5\nmulti,B,8.5,6.5 ↑1.2", 'labels under "Task"'),
        ("Estimators:,A,B\na,9.5,8.5\nb,7.5,6.5", "2 methods (A, B) in the columns"),
        ("Dataset,Method,Acc\na,A,9.5\n,B,8.5\nb,A,7.5\n,B,6.5", "2 methods"),
        (",A,B\na,9.5,8.5\nb,7.5,6.5", "--methods-in-rows"),
        (CLEAN + "c 1.5 2.5", "line 4"),
        (CLEAN.replace(",", " ") + "c 1.5 ran out", "line 4"),
        ("dataset,A,Shape,B,Best\na,9.5,150/4,8.5,9.5\nb,7.5,178/13,6.5,7.5", '"Shape" (no score), "Best"'),
    ],
)
def test_what_is_left_out_is_reported(clean, caplog, text, reported):
    caplog.set_level(logging.INFO)
    assert clean(text) == CLEAN
    assert reported in caplog.text


@pytest.mark.parametrize(
    ("text", "asked", "options"),
    [
        (",A,,B,\ndataset,F1,AUC,F1,AUC\na,1,9.5,2,8.5\nb,3,7.5,4,6.5", "--part F1", {"part": ["auc"]}),
        (",A,,B,\ndataset,x,y,x,y\na,1,9.5,2,8.5\nb,3,7.5,4,6.5", "--part x", {"part": ["y"]}),
        (
            r"& & \multicolumn{2}{c}{a} & \multicolumn{2}{c}{b} \\ No & Method & 1\% & 5\% & 1\% & 5\% \\"
            r"1 & A & 1 & 9.5 & 2 & 7.5 \\ 2 & B & 3 & 8.5 & 4 & 6.5",
            "--part 1%",
            {"part": ["5%"]},
        ),
        ("dataset,A F1,A AUC,B F1,B AUC\na,1,9.5,2,8.5\nb,3,7.5,4,6.5", "--part F1", {"part": ["AUC"]}),
        ("Dataset A B\nF1 AUC F1 AUC\na 1 9.5 2 8.5\nb 3 7.5 4 6.5", "--part F1", {"part": ["AUC"]}),
        ("dataset,A,B\na,1.0/9.5,2.0/8.5\nb,3.0/7.5,4.0/6.5", "--part 'figure 1'", {"part": ["figure 2"]}),
        ("dataset,A,B\nx,,\na,1,2\nb,3,4\ny,,\na,9.5,8.5\nb,7.5,6.5", "--part x", {"part": ["y"]}),
        ("dataset,noise,A,B\na,0%,1,2\n,5%,9.5,8.5\nb,0%,3,4\n,5%,7.5,6.5", "--part 0%", {"part": ["5%"]}),
        (",method,a,b\n,A,1,2\nx,B,3,4\n,A,9.5,7.5\ny,B,8.5,6.5", "--part", {"part": ["y"]}),
        (
            "dataset,method,metric,mean\na,A,x,1\na,A,y,9.5\na,B,y,8.5\nb,A,y,7.5\nb,B,y,6.5",
            "--part x",
            {"part": ["y"]},
        ),
        (r"& a & b \\ A & 9.5 & 7.5 \\ B & 8.5 & 6.5 \\", "--methods-in-rows", {"methods_in": "rows"}),
        (r"& A & B \\ a & 9.5 & 8.5 \\ b & 7.5 & 6.5 \\", "--methods-in-columns", {"methods_in": "columns"}),
    ],
)
def test_the_option_that_a_message_names_settles_it(clean, text, asked, options):
    with pytest.raises(InputError, match=asked):
        clean(text)
    assert clean(text, **options) == CLEAN


@pytest.mark.parametrize("row", ["Mittel,6.0,5.3", "Platz,1.33,1.67"])
def test_a_summary_by_any_name_is_noticed(clean, caplog, row):
    clean(f"{CLEAN}c,1.0,1.0\n{row}\n")
    assert f"--ignore {row.split(',')[0]}" in caplog.text


def test_two_spellings_of_a_name_are_noticed(clean, caplog):
    clean("dataset,method,score\niris,A,1\nIris,B,2\n")
    assert '"iris" and "Iris" are read as two names' in caplog.text


def test_whole_numbers_on_another_scale_are_asked_about(clean):
    text = "dataset,Umfang,A,B\na,150,9.5,8.5\nb,178,7.5,6.5\nc,99,1.5,2.5\n"
    with pytest.raises(InputError, match="--ignore Umfang"):
        clean(text)
    assert clean(text, ignore=["Umfang"]).startswith(CLEAN)
    assert clean(text, keep=["Umfang"]) == text


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("dataset,A,B,C,D\na,9.5,8.5,7,6\n", {}),
        ("dataset,Predict mean,Best subset,Mean Teacher\na,9.5,8.5,7.5\n", {}),
        ("dataset,A,Best\nYear,9.5,8.5\nFeatures,7.5,6.5\n", {}),
        ("dataset,Mean,A\na,9.5,8.5\n", {"keep": ["Mean"]}),
        ("dataset,MSE,MAE\na,9.5,8.5\n", {"part": ["all"]}),
        ("dataset,A,B,C\na,9.5,8.5,7.5\nb,1.5,2.5,3.5\nc,300,400,500\n", {}),
        ("dataset,1,5,10\na,9.5,8.5,7.5\n", {}),
        ("dataset,A,B\na,9.5 ± 1,8.5 ± 2\n", {}),
        ("dataset,'=A,B\n'@a,9.5,8.5\n", {}),
    ],
)
def test_scores_that_resemble_something_else_stay(clean, text, options):
    assert clean(text, **options) == text


def test_a_methods_name_may_take_two_rows(clean):
    text = r"& Random & \multicolumn{2}{c}{kNN} \\ Data & forest & 1 & 3 \\ a & 9.5 & 8.5 & 7.5"
    assert clean(text) == "dataset,Random forest,kNN 1,kNN 3\na,9.5,8.5,7.5\n"


def test_data_sets_and_methods_may_share_a_side(clean):
    text = ",,F1,AUC\niris,kNN,1,9.5\n,SVM,2,8.5\nwine,kNN,3,7.5\n,SVM,4,6.5"
    assert clean(text, part=["AUC"]) == "dataset,kNN,SVM\niris,9.5,8.5\nwine,7.5,6.5\n"


def with_column(name, figures):
    rows = zip("abc", ["91.5,88.5", "71.5,75.5", "60.5,64.5"], figures, strict=True)
    return f"dataset,A,B,{name}\n" + "".join(f"{','.join(map(str, row))}\n" for row in rows)


@pytest.mark.parametrize("name", ["Sum", "Gain ratio", "All features", "IR", "Geometric mean"])
def test_a_method_with_a_suspect_name_stays_if_its_figures_follow_the_scores(clean, caplog, name):
    text = with_column(name, [93.1, 70.2, 62.3])
    assert clean(text) == text
    assert f'"{name}" is read as scores. If it is no score, use --ignore' in caplog.text


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("Sum", [180.0, 147.0, 125.1]),
        ("Gain", [3.1, -4.0, -4.0]),
        ("Time", [93.1, 70.2, 12.3]),
        ("Features", [90, 70, 60]),
        ("Geometric mean", [89.9, 73.4, 62.4]),
        ("Mean accuracy", [93.1, 70.2, 62.3]),
    ],
)
def test_it_goes_if_they_do_not_or_if_its_name_leaves_no_doubt(clean, name, figures):
    assert clean(with_column(name, figures)).startswith("dataset,A,B\n")


@pytest.mark.parametrize("methods", ["MSE,MAE,Huber", "Max,Min,Product"])
def test_one_name_that_is_no_metric_makes_methods_of_the_others(clean, methods):
    text = f"dataset,{methods}\na,9.5,8.5,7.5\nb,7.5,6.5,8.1\n"
    assert clean(text) == text


ERRORS = "a,4.1,5.1,4.6\nb,13.1,12.5,16.1\nc,28.1,21.1,30.2\n"


@pytest.mark.parametrize(
    "rows",
    [
        f"UCI,,,\n{ERRORS}Time (s),,,\nfitting,12.5,30.1,3.9\nquerying,5.5,6.2,25.4\n",
        f"{ERRORS}Std,9.9,6.5,10.5\n",
        f"{ERRORS}Max,28.1,21.1,30.2\n",
    ],
)
def test_a_section_a_spread_and_a_repeated_extreme_go_whatever_their_figures(clean, rows):
    assert clean(f"dataset,A,B,C\n{rows}") == f"dataset,A,B,C\n{ERRORS}"


def test_times_under_each_method_go_though_they_are_of_the_size_of_the_scores(clean):
    rows = "a,9.5,9.1,8.5,8.1\nb,7.5,7.1,6.5,6.1\nc,5.5,5.1,4.5,4.1"
    assert clean(f",A,,B,\ndataset,Acc,Time,Acc,Time\n{rows}") == f"{CLEAN}c,5.5,4.5\n"


def test_a_long_table_keeps_a_method_with_a_suspect_name(clean, caplog):
    rows = "".join(
        f"{name},A,{mean}.5\n{name},Sum,{mean}.1\n" for name, mean in zip("abc", "975", strict=True)
    )
    assert clean(f"dataset,method,score\n{rows}").startswith("dataset,A,Sum\n")
    assert "--ignore Sum" in caplog.text


def test_an_accuracy_among_the_columns_makes_metrics_of_them(clean):
    with pytest.raises(InputError, match="--part Accuracy"):
        clean("dataset,Accuracy,Recall,Jaccard\na,9.5,8.5,7.5\nb,7.5,6.5,8.1\n")
