"""Tables within zip and tar archives."""

import gzip
import io
import random
import struct
import tarfile
import tracemalloc
import zipfile

import pytest

from arpm_bench.data import limits
from arpm_bench.data.loading import load
from arpm_bench.data.readers import opening
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError
from tests.data.decoded import rows
from tests.data.test_readers import SHEET, SHEET_ROWS, workbook
from tests.data.test_round_trips import mangled

TABLE, ROWS = b"x,c\n1,a\n2,b\n", [[1, "a"], [2, "b"]]
OTHER = b"x,c\n7,b\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members, mode="w:gz"):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(f"./{name}")
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return file.getvalue()


PACKERS = {
    "zip": zipped,
    "bzip2.zip": lambda members: zipped(members, zipfile.ZIP_BZIP2),
    "tar": lambda members: tarred(members, "w"),
    "tar.gz": tarred,
    "tar.xz": lambda members: tarred(members, "w:xz"),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_a_member_is_read_and_nothing_is_unpacked(read, tmp_path, kind):
    members = {
        "inner/d.data": TABLE,
        "../e.csv.gz": gzip.compress(TABLE, mtime=0),
        "f.xlsx": workbook(data=SHEET),
    }
    content = PACKERS[kind](members)
    assert rows(read(content, "all", member="inner/d.data")) == ROWS
    assert rows(read(content, "all", member="../e.csv.gz")) == ROWS
    assert rows(read(content, "all", member="f.xlsx")) == SHEET_ROWS
    assert [path.name for path in tmp_path.iterdir()] == ["all"]
    assert not (tmp_path.parent / "e.csv.gz").exists()


@pytest.mark.parametrize("kind", ["zip", "tar.gz"])
@pytest.mark.parametrize("options", [{}, {"format": "csv"}])
def test_an_archive_with_one_table_needs_no_member(read, kind, options):
    extras = dict.fromkeys(["Index", "d.names", "README.txt", "__MACOSX/._d.data", ".DS_Store"], b"words")
    assert rows(read(PACKERS[kind]({**extras, "d.data": TABLE}), "all", **options)) == ROWS


def test_the_test_file_may_be_in_the_archive_or_beside_it(tmp_path):
    (tmp_path / "all.zip").write_bytes(zipped({"d.data": TABLE, "d.test": OTHER}))
    (tmp_path / "d.test").write_bytes(OTHER)
    for test in ("all.zip/d.test", "d.test"):
        dataset = load(Source(path=tmp_path / "all.zip", member="d.data", test=tmp_path / test))
        assert rows(dataset) == [*ROWS, [7, "b"]]


@pytest.mark.parametrize(
    ("content", "member", "message"),
    [
        (zipped({"a.csv": TABLE, "b.txt": TABLE}), None, ': the archive holds "a.csv", "b.txt". .* `member`'),
        (zipped({"README": b"words"}), None, ": the archive holds no table"),
        (tarred({"inner/d.data": TABLE}), "d.data", ': .* no member "d.data". Did you mean "inner/d.data"'),
        (zipped({"d.csv": TABLE + b"3\n"}), "d.csv", "/d.csv:4: the row"),
        (zipped({"d.csv": TABLE})[:-30], None, ": this is not a readable zip"),
        (TABLE, "d.csv", ": this is no zip or tar archive"),
    ],
    ids=["two tables", "no table", "wrong name", "bad row", "cut short", "no archive"],
)
def test_a_wrong_archive_or_member_is_named(read, content, member, message):
    with pytest.raises(InputError, match=f"all{message}"):
        read(content, "all", member=member)


def test_a_link_is_no_member(read):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        link = tarfile.TarInfo("d.csv")
        link.type, link.linkname = tarfile.SYMTYPE, "mine.csv"
        archive.addfile(link)
    with pytest.raises(InputError, match="has no member"):
        read(file.getvalue(), "all", member="d.csv")


@pytest.mark.parametrize("kind", ["zip", "tar.gz", "understated"])
def test_the_size_limit_stops_a_bomb_early(read, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**5)
    size = 10**7
    content = PACKERS.get(kind, PACKERS["bzip2.zip"])({"d.csv": bytes(size)})
    if kind == "understated":
        content = content.replace(struct.pack("<I", size), struct.pack("<I", 10))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="over the limit"):
            read(content, "all", member="d.csv")
        assert tracemalloc.get_traced_memory()[1] < size / 2
    finally:
        tracemalloc.stop()


def test_an_archive_is_opened_once_until_it_changes(tmp_path):
    path = tmp_path / "all.tar.gz"
    path.write_bytes(tarred({"a": TABLE, "b": OTHER}))
    opened = opening._archive.cache_info().misses
    assert [opening.read_bytes(path, member) for member in "aba"] == [TABLE, OTHER, TABLE]
    assert opening._archive.cache_info().misses == opened + 1
    path.write_bytes(tarred({"a": OTHER}))
    assert opening.read_bytes(path, "a") == OTHER


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_a_damaged_archive_gives_a_table_or_our_error(read, kind):
    content, refused = b"?" + PACKERS[kind]({"d.csv": TABLE})[:1100], 0
    for seed in range(30):
        try:
            read(mangled(content, random.Random(seed))[1:], f"all{seed}", member="d.csv")
        except InputError:
            refused += 1
    assert refused
