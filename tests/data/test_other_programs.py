"""Files as C4.5, R, Excel, Stata, MATLAB and SPSS write them."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError
from tests.data.decoded import rows
from tests.data.test_readers import SHEET, SHEET_ROWS, workbook
from tests.data.test_round_trips import saved

PAY = [[20, "farm", "<=9K"], [36, "shop", ">9K"], [22, "farm", "<=9K"], [38, "shop", ">9K"]]


def pay(template):
    return "".join(template.format(*row) + "\n" for row in PAY)


def edited(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in book.namelist():
            copy.writestr(name, book.read(name).replace(old, new))
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("pay.test", "|split two, of three\n" + pay("{}, {}, {}.")),
        ("pay.txt", pay("{},{},{}.|3733")),
        ("pay.txt", pay("{},{},{} . | seen twice, in May") + "| the end\n"),
        ("pay.txt", "| one\n" + pay("{},{},{}|two")),
        ("pay.data", pay("{},{},{}").replace("K\n", "K.\n", 2)),
    ],
)
def test_a_c45_row_ends_at_its_stop_or_comment(tmp_path, file, text):
    (tmp_path / "train").write_text(pay("{}, {}, {}"))
    (tmp_path / file).write_text(text)
    assert rows(load(Source(path=tmp_path / "train", test=tmp_path / file))) == PAY + PAY


def test_a_c45_value_may_hold_stops_and_escaped_marks(read):
    dataset = read("1,St. Ann,0.5.\n2,a\\, b\\|c,1.5.\n3,St. Ann,0.5.\n", "d.data", header=False)
    assert rows(dataset) == [[1, "St. Ann", "0.5"], [2, "a, b|c", "1.5"], [3, "St. Ann", "0.5"]]


@pytest.mark.parametrize(
    ("file", "classes"),
    [("d.csv", ("Acme Inc.", "Bell Co.")), ("d.csv", ("a|b", "a|c")), ("d.data", ("a|b", "a|c"))],
)
def test_in_other_tables_a_stop_or_a_bar_is_part_of_the_value(read, file, classes):
    assert read("x,y,class\n1,2,{}\n3,4,{}\n".format(*classes), file).classes == classes


@pytest.mark.parametrize("names", [("3", "17", "9"), ("0", "1", "2"), ("1", "1.1", "2"), ("7", "a", "b")])
@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("quote", ['"', ""])
def test_r_row_names_are_no_feature(read, names, separator, quote):
    text = "'x' 'y' 'c'\n'{}' 1.5 NA 'p'\n'{}' 2 1e+05 'q'\n'{}' 3 4 'p'\n".format(*names)
    dataset = read(text.replace(" ", separator).replace("'", quote), "d.txt")
    assert (dataset.features, rows(dataset)) == (("x", "y"), [[1.5, None, "p"], [2, 1e5, "q"], [3, 4, "p"]])


@pytest.mark.parametrize(
    ("written", "value"),
    [(r"5\" nail", '5" nail'), (r"say \"hi\"", 'say "hi"'), ("a, b", "a, b"), ("C:\\", "C:\\")],
)
@pytest.mark.parametrize("separator", [" ", ","])
def test_r_texts_may_hold_quotes_and_marks(read, written, value, separator):
    text = '"t, u"_"x"_"c"\n"4"_"@"_1_"p"\n"2"_"@"_2_"q"\n'.replace("_", separator).replace("@", written)
    assert rows(read(text, "d.txt")) == [[value, 1, "p"], [value, 2, "q"]]


def test_r_row_numbers_are_known_without_a_header(read):
    assert rows(read('"1" 1.5 "p"\n"2" 2 "q"\n"3" 4 "p"\n', "d.txt")) == [[1.5, "p"], [2, "q"], [4, "p"]]


def test_measurements_taken_for_row_names_get_a_warning(read):
    assert "the header is one name short" in read("y,c\n0.25,1,a\n0.75,2,b\n").oddities[0]


@pytest.mark.parametrize(
    ("written", "shown"),
    [("a_x000D_", "a"), ("a_x0001_", "a"), ("_xD83D__xDE00_", "\U0001f600"), ("_x005F_x0041_", "_x0041_")],
)
def test_excel_escapes_give_the_text_that_excel_shows(read, written, shown):
    content = workbook(data=[["x", "class"], [1, "PLACE"], [2, "b"]])
    assert rows(read(edited(content, b"PLACE", written.encode()))) == [[1, shown], [2, "b"]]


def test_a_strict_workbook_is_read(read):
    content = workbook(data=SHEET)
    for part in (b"spreadsheetml", b"officeDocument"):
        content = edited(
            content, b"schemas.openxmlformats.org/%b/2006" % part, b"purl.oclc.org/ooxml/" + part
        )
    assert rows(read(content)) == SHEET_ROWS


@pytest.mark.parametrize("address", ["XFD2", "Z1", "F3", "C5000", "AB900"])
def test_a_stray_cell_is_left_out_and_located(read, address):
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=SHEET)))
    book["data"][address] = "checked"
    dataset = read(saved(book.save))
    assert rows(dataset) == SHEET_ROWS
    assert f"left out the cell {address}," in dataset.oddities[0]


def test_parquet_bytes_are_text_and_text_has_gaps(read):
    frame = pd.DataFrame({"b": [b"\xff\0", b"\xfe", b"ok"], "t": ["", "?", "NA"], "c": ["p", "q", "p"]})
    assert rows(read(frame.to_parquet())) == [["\\xff\0", None, "p"], ["\\xfe", None, "q"], ["ok", "NA", "p"]]
    assert read(frame.assign(c=["p", "q", "?"], t=1).to_parquet(), drop="b").classes == ("p", "q")


@pytest.mark.parametrize("version", [114, 118])
def test_stata(read, version):
    frame = pd.DataFrame({"x": [1.5, None], "t": ["", "u"], "c": pd.Categorical(["ill", "well"])})
    content = saved(lambda file: frame.to_stata(file, write_index=False, version=version))
    assert rows(read(content, "d.dta")) == [[1.5, None, "ill"], [None, "u", "well"]]


def stata(values, labels):
    frame = pd.DataFrame({"q": values, "c": [0, 1] * (len(values) // 2)})
    return saved(lambda file: frame.to_stata(file, write_index=False, value_labels={"q": labels}))


def test_stata_values_that_share_a_label_stay_apart_and_in_order(read):
    column = read(stata([9, 1, 8, 2], {1: "yes", 2: "no", 8: "n.a.", 9: "n.a."}), "d.dta").table["q"]
    assert column.tolist() == ["n.a. (9)", "yes", "n.a. (8)", "no"]
    assert column.cat.codes.tolist() == [3, 0, 2, 1]


def test_a_stata_number_with_one_labelled_code_stays_a_number(read):
    content = stata([20, 21, 99, 23], {99: "refused"})
    assert '99 is labelled "refused"' in read(content, "d.dta").oddities[0]
    for dataset in (read(content, "d.dta", missing="99"), read(stata([20, 21], {99: "refused"}), "d.dta")):
        assert (dataset.X[1, 0], dataset.oddities) == (21, ())


def test_a_matlab_string_beside_the_arrays_is_left_out(read, outside):
    content = (outside / "faults/files/xy_and_string.mat").read_bytes()
    dataset = read(content, "d.mat")
    assert dataset.X.tolist() == scipy.io.loadmat(io.BytesIO(content), variable_names=["X"])["X"].tolist()
    assert "left out its objects" in dataset.oddities[0]


def test_raw_input_from_parquet_is_what_pandas_reads(read, tmp_path):
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical(["top", "low", None, "low"], ["low", "mid", "top"], ordered=True),
            "count": pd.array([1, None, 3, 4], dtype="Int32"),
            "whole": [1, 2, 3, 4],
            "flag": [True, False, True, True],
            "town": ["p", "q", "p", "q"],
            "when": pd.date_range("2020-01-01", periods=4),
            "x": [0.5, 1, 2, 3],
            "c": ["a", "b", "a", None],
        }
    )
    dataset = read(frame.to_parquet(), "d.parquet")
    expected = pd.read_parquet(tmp_path / "d.parquet").dropna(subset="c").drop(columns="c")
    pd.testing.assert_frame_equal(dataset.table, expected)
    twice = load(Source(path=tmp_path / "d.parquet", test=tmp_path / "d.parquet"))
    pd.testing.assert_frame_equal(twice.table, pd.concat([expected, expected], ignore_index=True))
    changed = read(frame.to_parquet(), missing="2", categorical="count").table
    assert (changed["whole"].isna().tolist(), changed["count"].dtype) == ([False, True, False], "category")


@pytest.mark.parametrize("late", ["", "?,?", " 1 , b ", "1,'b'", "% note", "{0 1}", "\n7,a"])
def test_a_long_arff_file_gives_what_a_short_one_would(read, monkeypatch, late):
    text = "@relation r\n@attribute x real\n@attribute c {a,b}\n@DATA\n\n0.1,a\n?,b\n1e3,a\n" + late
    short = read(text, "d.arff")
    monkeypatch.setattr("arpm_bench.data.readers.arff.LONG", 0)
    long = read(text, "d.arff")
    assert (rows(long), long.oddities) == (rows(short), short.oddities)
    with pytest.raises(InputError, match="is not a declared value"):
        read(text + "\n1,z", "d.arff")


@pytest.mark.parametrize(
    ("arrays", "options"),
    [
        ({"X": [[1, 2], [3, 4]], "y": [0, 1]}, {"do_compression": True}),
        ({"X": [[1, 2], [3, 4]], "y": [0, 1]}, {"format": "4"}),
        ({"X": scipy.sparse.csc_matrix([[1.0, 2], [3, 4]]), "Y": [[0], [1]]}, {}),
        ({"meas": [[1, 2], [3, 4]], "species": np.array(["0", "1"], dtype=object)}, {}),
        ({"X": [[1, 2], [3, 4]], "y": ["0 ", "1 "]}, {}),
    ],
)
def test_matlab(read, arrays, options):
    content = saved(lambda file: scipy.io.savemat(file, arrays, **options))
    assert rows(read(content, "d.mat")) == [[1, 2, "0"], [3, 4, "1"]]


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"$FL2@(#) IBM SPSS STATISTICS\0", "an SPSS data file"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3", mtime=0), "an R data file"),
        (gzip.compress(b"X\n\0\0\0\3\0\4", mtime=0), "an R data file"),
        (b"MATLAB 7.3 MAT-file\0", "a MATLAB 7.3 file"),
        (b"<stata_dta><header>\0", "not a readable Stata file"),
        (b"MATLAB 5.0 MAT-file\0", "not a readable MATLAB file"),
    ],
    ids=["sav", "rdata", "rds", "mat 7.3", "damaged dta", "damaged mat"],
)
def test_a_format_that_cannot_be_read_is_named(read, start, name):
    with pytest.raises(InputError, match=f"this is {name}"):
        read(start, "d")
