"""Delimited text that is longer than the sample, and than one block. Both are made tiny here."""

import random

import numpy as np
import pytest

from arpm_bench.data.loading import load
from arpm_bench.data.readers import csv_file
from arpm_bench.data.readers.formats import read_columns
from arpm_bench.data.source import ReadOptions, Source
from arpm_bench.errors import InputError
from tests.data.decoded import rows

HEAD = "x,n,class\n" + "".join(f"{row}.5,{row % 7},{'ab'[row % 2]}\n" for row in range(40))
HEAD_ROWS = [[row + 0.5, row % 7, "ab"[row % 2]] for row in range(40)]


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(csv_file, "SAMPLE_BYTES", 60)
    monkeypatch.setattr(csv_file, "BLOCK_BYTES", 60)
    monkeypatch.setattr(csv_file, "BLOCK_ROWS", 1)


def test_values_are_those_of_float(tmp_path):
    draw = random.Random(0)
    texts = [f"{draw.gauss():.{draw.randint(1, 25)}f}e{draw.randint(-330, 300)}" for _ in range(500)]
    texts += ["+1", "1.", ".5", "-0", "007", "1E+3", "9007199254740993.0", "2.2250738585072011e-308"]
    (tmp_path / "d.csv").write_text("x,c\n" + "".join(f"{text},a\n" for text in texts))
    cells = read_columns([tmp_path / "d.csv"], ReadOptions()).columns[0].cells
    assert cells.tobytes() == np.array([float(text) for text in texts]).tobytes()


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ("1,2,a,,", [[1, 2, "a"]]),
        (' "1" , 2 , "a" ', [[1, 2, "a"]]),
        ("NA, ?,a\nNull,,b", [[None, None, "a"], [None, None, "b"]]),
        ('\u22121,"2,000",a', [[-1, 2000, "a"]]),
        ('1,2,"a' + "\n" * 200 + 'b"', [[1, 2, "a b"]]),
        ('1,2,5" nail', [[1, 2, '5" nail']]),
        ("\n,,\n  \n# a comment\nx,n,class", []),
    ],
    ids=["long row", "loose quotes", "gaps", "spelt numbers", "many lines", "stray quote", "no data"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_what_the_sample_does_not_show_is_read_too(read, late, expected, line_end):
    dataset = read(f"{HEAD}{late}\n3,4,b".replace("\n", line_end))
    assert rows(dataset) == [*HEAD_ROWS, *expected, [3, 4, "b"]]
    assert not any("dropped" in warning for warning in dataset.oddities)


@pytest.mark.parametrize(
    ("late", "message"),
    [
        ("1,a", "has 2 values"),
        ("1,2,a,7", "has 4 values"),
        ("lost,2,a", '"lost" is not a number'),
        ("1e999,2,a", "infinite"),
        ('"1,5",2,a', "another decimal mark"),
        ('1,2,"a', "a quoted value does not end"),
    ],
)
def test_a_late_error_names_its_line(read, late, message):
    with pytest.raises(InputError, match=rf"mine\.csv:46: .*{message}"):
        read(f'{HEAD}1,2,"a\n"\n3,4,b\n\n{late}\n' + "5,6,a\n" * 30)


def test_codes_keep_their_spelling_when_words_come_late(read, tmp_path):
    codes, words = "code,c\n" + "007,a\n7,b\n" * 20, "A1,a\n" * 9
    assert read(codes + words).levels == {0: ("007", "7", "A1")}
    (tmp_path / "mine.csv").write_text(codes)
    (tmp_path / "test.csv").write_text("code,c\n" + words)
    assert load(Source(path=tmp_path / "mine.csv", test=tmp_path / "test.csv")).levels == {
        0: ("007", "7", "A1")
    }


def test_a_late_decimal_comma_settles_the_earlier_rows(read):
    assert read("x\ty\tc\n" + "1.234\t1\ta\n" * 30 + "2\t0,5\tb\n").X[0].tolist() == [1234, 1]


def test_a_class_that_comes_again_late_shows_that_there_is_no_header(read):
    assert len(read("1,2,rare\n" + "3,4,a\n" * 40 + "5,6,rare\n").y) == 42


@pytest.mark.parametrize("options", [{"target": "c"}, {"drop": "z"}, {"group": "z"}])
def test_numbered_classes_stay_names(read, options):
    text = "x,c,z\n" + "1,12345678901234567,1\n2,12345678901234568,2\n3,NA,3\n"
    assert read(text, **options).classes == ("12345678901234567", "12345678901234568", "NA")
    assert read("x,c,z\n1,1,1\n2,NA,2\n", **options).classes == ("1", "NA")


def test_row_names_that_repeat_late_are_a_column_without_a_name(read):
    with pytest.raises(InputError, match="the header has one name fewer"):
        read("x,c\n" + "".join(f"{row % 39},0.5,{'ab'[row % 2]}\n" for row in range(40)))


def test_a_class_before_a_last_column_of_weights_stays_a_name(read):
    assert read("x,c,w\n1,1,2\n2,NA,3\n", weight="w").classes == ("1", "NA")


def test_a_regression_target_is_read_like_a_feature(read):
    dataset = read(f"{HEAD}NA,1,a\n\N{MINUS SIGN}2,3,b\n", target="x", task="regression")
    assert dataset.y.tolist() == [*(row[0] for row in HEAD_ROWS), -2]
