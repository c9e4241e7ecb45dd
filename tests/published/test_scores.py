import math

import pytest

from arpm_bench.errors import InputError
from arpm_bench.published.choices import Choices
from arpm_bench.published.scores import read_directed_scores

SCORES = {"a": {"A": 1.5, "B": -2}, "b": {"A": 300, "B": 4}}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_text(text, encoding="utf-8")
        return read_directed_scores(tmp_path / "t.csv", Choices(**options)).figures

    return read


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("set,A,B\na,1.5 ± 1,-2\nb,300,4\n", {}),
        ("set;A;B\na;1,5;-2\nb;300;4\n", {}),
        ("method,a,b\nA,1.5,300\nB,-2,4\n", {}),
        (",a,b\nA,1.5,300\nB,-2,4\n", {"methods_in": "rows"}),
        ("set,A,B,Task\na,1.5,-2,binary\nb,300,4,multi\n", {"ignore": ["Task"]}),
        ("dataset,method,x,y\na,A,0,1.5\na,B,0,-2\nb,A,0,300\nb,B,0,4\n", {"column": "y"}),
    ],
)
def test_scores_stay_as_printed(read, text, options):
    assert read(text, **options).to_dict("index") == SCORES


def test_data_sets_may_be_named_by_number(read):
    assert read("id,A,B\n37,1,2\n61,3,4\n").to_dict("index") == {
        "37": {"A": 1, "B": 2},
        "61": {"A": 3, "B": 4},
    }


def test_a_cell_that_a_long_table_lacks_is_missing(read):
    assert math.isnan(read("dataset,method,score\na,A,1\na,B,2\nb,A,3\n").loc["b", "B"])


def test_a_long_table_may_start_without_a_figure(read):
    scores = read("dataset,method,score\ntest,A,\ntest,B,2\n")
    assert scores.fillna(0).to_dict("index") == {"test": {"A": 0, "B": 2}}


def test_a_row_of_averages_is_no_data_set(read, caplog):
    assert read("set,A,B\na,1.5,-2\nb,300,4\nAvg. rank,1,2\n").to_dict("index") == SCORES
    assert 'left out "Avg. rank"' in caplog.text


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("set,A\na,1\n", {}, "it takes two methods"),
        ("set,A,B\na,1,2\na,3,4\n", {}, "csv:3: a second figure"),
        ("set,A,B\na,0.9,85%\n", {}, "mixes fractions with percentages"),
        ('set,A,B\na,"1,234",2\n', {}, "decimals or thousands"),
        ("set,A,B\na,1,x\n", {}, "csv:2: .*--ignore"),
        ("set,A,B\na,1,2\n", {"ignore": ["b"]}, 'Did you mean "B"'),
        ("set,A,B\na,1,2\n", {"column": "A"}, "--column is for a long table"),
    ],
)
def test_mistakes(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize(("part", "warns"), [("Test", True), ("Accuracy", False)])
def test_a_heading_with_no_direction_leaves_it_to_the_caption(tmp_path, caplog, part, warns):
    path = tmp_path / "t.tex"
    path.write_text(
        r"\begin{table}\caption{Average errors, and accuracy.}\begin{tabular}{lrrrr}"
        r"& \multicolumn{2}{c}{Test} & \multicolumn{2}{c}{Accuracy} \\ Data set & A & B & A & B \\"
        r"iris & 4 & 5 & 96 & 95 \\ wine & 2 & 3 & 98 & 97 \end{tabular}\end{table}"
    )
    read_directed_scores(path, Choices(part=[part]))
    assert ("seems to hold errors" in caplog.text) == warns
