"""CSV and its relatives, as people and spreadsheets save them."""

import bz2
import gzip
import lzma

import pytest

from arpm_bench.data.loading import load
from arpm_bench.data.readers.opening import decode
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError
from tests.data.decoded import rows

CLEAN = "x,size,town,class\n1.5,2000,Malmö,a\n-0.25,3,New York,b\n7,,Malmö,a\n"
ROWS = [[1.5, 2000, "Malmö", "a"], [-0.25, 3, "New York", "b"], [7, None, "Malmö", "a"]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVINGS = {
    "clean": CLEAN,
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("ö", "o\u0308", 1),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "dos end mark": CLEAN + "\x1a",
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": SEMICOLONS,
    "decimal commas and thousands": SEMICOLONS.replace("2000", "2.000"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-0.25", '"-0,25"'),
    "thousands": CLEAN.replace("2000", '"2,000"'),
    "spaced thousands": CLEAN.replace("2000", "2\u00a0000"),
    "minus sign": CLEAN.replace("-", "\u2212"),
    "exponent": CLEAN.replace("2000", "2.00E+03"),
    "excel hint": "sep=;\n" + SEMICOLONS,
    "title": "Patients, by town\nExported in May\n\n" + CLEAN,
    "padded title": "Patients,,,\n,,,\n" + CLEAN,
    "units row": CLEAN.replace("class\n", "class\ncm,kg,,\n"),
    "comments": "# one\n" + CLEAN.replace("b\n", "b\n# two\n") + "# three\n",
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "stray spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": CLEAN.replace("New York", ' "New York" '),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "repeated header": CLEAN.replace("b\n", "b\nx,size,town,class\n"),
    "totals": CLEAN + "Total,2003,,\n",
    "pandas index": ",x,size,town,class\n0,1.5,2000,Malmö,a\n1,-0.25,3,New York,b\n2,7,,Malmö,a\n",
    "r table": 'x size town class\n"1" 1.5 2000 Malmö a\n"2" -0.25 3 "New York" b\n"3" 7 NA Malmö a\n',
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "bz2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_resaved_file_gives_the_clean_result(read, saving):
    dataset = read(SAVINGS[saving])
    assert (dataset.features, dataset.target, rows(dataset)) == (("x", "size", "town"), "class", ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32-be"])
@pytest.mark.parametrize("text", ["x°,µ\na,b\na,a", "x\n±\n±\né\n±\n", "x,y\nÀÉÎ,ÀÉÎ"])
def test_a_short_text_full_of_signs_is_decoded(text, encoding, caplog):
    assert decode(text.encode(encoding), "mine.csv") == text
    assert ("read as Windows-1252" in caplog.text) == (encoding == "cp1252")


def test_a_byte_order_mark_is_no_part_of_the_first_name(read):
    assert rows(read("\ufeffclass,x\na,1\nb,2", target="class")) == [[1, "a"], [2, "b"]]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,a\n3,4.5,b\n",
        "1,5;2;a\n3;4,5;b\n",
        "1,5 2 a\n3 4,5 b\n",
        "  1.5   2\ta\n  3.0 4.5\tb\n",
        "1.5\t\t2\ta\n3\t4.5\tb\n",
        "0,1,2\n1.5,2,a\n3,4.5,b\n",
        "400,410,class\n1.5,2,a\n3,4.5,b\n",
        "# p q r\n1.5 2 a\n3 4.5 b\n",
    ],
)
def test_the_first_row_is_data_unless_it_is_a_header(read, text):
    assert rows(read(text, "mine.data")) == [[1.5, 2, "a"], [3, 4.5, "b"]]


def test_a_table_of_words_needs_no_header(read):
    assert len(read("red,big,a\nred,small,b\nblue,big,a\n").y) == 3


def test_missing_numbers_are_missing_but_none_and_na_are_classes(read):
    dataset = read("x,y,class\n?,1,None\nNA,2,NA\n,3,None\n#N/A,-999,NA\n4,5,NA", missing="-999")
    assert rows(dataset) == [
        [None, 1, "None"],
        [None, 2, "NA"],
        [None, 3, "None"],
        [None, None, "NA"],
        [4, 5, "NA"],
    ]


@pytest.mark.parametrize(
    ("first", "second"), [("-1.5%", "20%"), ("-$1.50", "$20"), ("-1,5 €", "20 €"), ("-1.5 mg/l", "20 mg/l")]
)
def test_one_unit_in_every_cell_is_taken_off(read, first, second):
    dataset = read(f"x;class\n{first};a\n{second};b\n?;a\n")
    assert rows(dataset) == [[-1.5, "a"], [20, "b"], [None, "a"]]
    assert "is read as numbers, without" in dataset.oddities[0]


@pytest.mark.parametrize("values", [("2 kg", "3 lb"), ("4G", "5G"), ("1_2", "1_3")])
def test_other_decorated_numbers_stay_text(read, values):
    assert read("x,class\n{},a\n{},b\n".format(*values)).levels == {0: values}


@pytest.mark.parametrize(
    ("content", "message", "options", "first"),
    [
        ("x;c\n1.234;a\n2;b", r":2: .*Set `decimal`", {"decimal": ","}, [1234, "a"]),
        ('x,c\n"1,234",a\n2,b', r":2: .*Set `decimal`", {"decimal": ","}, [1.234, "a"]),
        ("2019,end\n1,a\n2,b\n3,a\n4,b", r":1: .*Set `header`", {"header": True}, [1, "a"]),
        ("x:c\n1:a\n2:b", "set `separator`", {"separator": ":"}, [1, "a"]),
        ("x,c\n1,病\n2,健康".encode("shift_jis"), r":2: .*set `encoding`", {"encoding": "sjis"}, [1, "病"]),
        ("x,c\nlost,a\n2,b\n3,a", r':2: "lost" is not a number.*`missing`', {"missing": "lost"}, [None, "a"]),
        ("x,c\n<1,a\n2,b\n3,a", r":2: .*`categorical`", {"categorical": "x"}, ["<1", "a"]),
        ("x,y,c\n1,2,a\n3,-inf,b", r':3: the column "y" has an infinite', {"drop": "y"}, [1, "a"]),
        ("2024\n1,a\n2,b", r":1: .*`skip`", {"skip": 1}, [1, "a"]),
        ("x,c,note\n1,a,ok\n2,b,ok", 'only the class "ok".*--target', {"target": " C"}, [1, "ok", "a"]),
    ],
)
def test_the_option_that_an_error_names_settles_it(read, content, message, options, first):
    with pytest.raises(InputError, match=message):
        read(content)
    assert rows(read(content, **options))[0] == first


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, ":1: the file is empty"),
        ("x,class\n", {}, ":1: there are no rows"),
        ("class\na\nb\n", {}, ": there are no features"),
        ("x,y,c\n1,2,a\n\n3,b\n5,6,a", {}, ":4: .* has 2 values, but other rows have 3"),
        ("5,a\np,1,a\nq,2,b", {}, ":1: .* has 2 values"),
        ("x,y,c\n1,2,a\n3,4,b,7\n5,6,a", {}, ":3: .* has 4 values"),
        ('x,c\n1,a\n2,"b\n3,a\n', {}, ":3: a quoted value does not end"),
        ("x;c\n1,5;a\n2.5;b", {}, ":3: .*another decimal mark"),
        ("x,c\n1,a\n2,\0b", {}, ":3: .*binary"),
        (b"\x89PNG\r\n\x1a\n\0\0", {}, r":\d: .*binary"),
        (b"\xd0\xcf\x11\xe0\0", {}, ":1: this is an old .* Excel workbook"),
        ("<!DOCTYPE html><p>a,b", {}, ":1: this is a web page"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, ": the compressed file is damaged"),
        (CLEAN, {"encoding": "klingon"}, ": unknown encoding"),
        (CLEAN, {"encoding": "\0"}, ": unknown encoding"),
        (CLEAN, {"target": "clas"}, ': `target` .*Did you mean "class"'),
        (CLEAN, {"target": "class", "drop": "class"}, ': "class" is the class column'),
        (CLEAN, {"group": "size"}, ":4: the row has no value in the group column"),
        (CLEAN, {"sheet": "1"}, ": `sheet` does not apply"),
        ("x,x,c\n1,2,a\n3,4,b", {"drop": "x"}, ": columns 1 and 2 are both named"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(read, content, options, message):
    with pytest.raises(InputError, match=r"mine\.csv" + message):
        read(content, **options)


def test_a_wrong_path_is_refused(tmp_path):
    (tmp_path / "mine.csv").touch()
    with pytest.raises(InputError, match=r'no such file\. Did you mean "mine\.csv"'):
        load(Source(path=tmp_path / "mien.csv"))
    with pytest.raises(InputError, match="this is a folder"):
        load(Source(path=tmp_path))


def test_several_files_are_joined_by_column_name(read, tmp_path):
    read(CLEAN, "train.csv")
    pair = Source(path=tmp_path / "train.csv", test=tmp_path / "test.csv")
    (tmp_path / "test.csv").write_text("Class;town;size;X\nb;Bern;5;0.5\n;Bern;6;1\n")
    dataset = load(pair)
    assert (rows(dataset), dataset.splits[0].test.tolist()) == ([*ROWS, [0.5, 5, "Bern", "b"]], [3])
    (tmp_path / "test.csv").write_text("x,size,city,class\n1,5,Bern,b\n")
    with pytest.raises(InputError, match=r'test\.csv lacks the column "town"'):
        load(pair)
