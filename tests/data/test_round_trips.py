"""Seeded random tables, written by other libraries: read back whole, and refused cleanly when mangled."""

import gzip
import io
import random
import zipfile

import arff
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

from arpm_bench.data.describing.export import write_csv
from arpm_bench.errors import InputError
from tests.data.decoded import rows

WORDS = ["red", "a b", "c,d", "e;f", 'g"h', "it's", "50% off", "żółw", "病", "#x", "{y}", "None"]
NUMERIC_ONLY = ("libsvm", "npz")


def random_table(seed, kind):
    draw = np.random.default_rng(seed)
    count = int(draw.integers(8, 25))
    frame = pd.DataFrame({"first": draw.normal(size=count).round(5) + 0.0})
    for index in range(draw.integers(0, 5)):
        if kind not in NUMERIC_ONLY and draw.random() < 0.4:
            column = pd.Series(np.resize(draw.choice(WORDS[:-1], 3, replace=False), count))
        else:
            numbers = draw.normal(size=count) * 10.0 ** draw.integers(-20, 20)
            column = pd.Series([float(f"{number:.12g}") for number in numbers])
            column = column if draw.random() < 0.6 else pd.Series(draw.integers(-5, 5, count), dtype=float)
        holes = (draw.random(count) < 0.2) & (np.arange(count) > 2) & (kind != "libsvm")
        frame[f"column {index}"] = column.mask(holes)
    names = draw.choice(["-1", "2", "10"] if kind == "libsvm" else WORDS, draw.integers(2, 4), replace=False)
    return frame.assign(outcome=draw.permutation(np.resize(names, count)))


def cells(frame):
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def as_arff(frame, sparse=False):
    kinds = [(name, "REAL" if c.dtype == float else sorted(set(c.dropna()))) for name, c in frame.items()]
    data = cells(frame)
    if sparse:
        data = [{index: cell for index, cell in enumerate(row) if cell != 0} for row in data]
    # liac-arff does not quote a value for its braces.
    return arff.dumps({"relation": "r", "attributes": kinds, "data": data}).replace("{y}", "'{y}'").encode()


def as_keel(frame):
    moved = frame[["outcome", *frame.columns[:-1]]]
    return as_arff(moved).replace(b"REAL", b"real [0, 1]").replace(b"@DATA", b"@outputs outcome\n@data")


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def arrays(frame, label):
    return frame.iloc[:, :-1].to_numpy(copy=True), frame["outcome"].to_numpy().astype(label)


WRITERS = {
    "csv": lambda frame: frame.to_csv(index=False).encode(),
    "csv.gz": lambda frame: gzip.compress(frame.to_csv().encode(), mtime=0),
    "semicolons": lambda frame: frame.to_csv(index=False, sep=";", decimal=",").encode("utf-8-sig"),
    "tsv": lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
    "data": lambda frame: frame.to_csv(index=False, header=False, sep=" ", na_rep="?").encode(),
    "xlsx": lambda frame: saved(lambda file: frame.to_excel(file, index=False, engine="openpyxl")),
    "arff": as_arff,
    "sparse.arff": lambda frame: as_arff(frame, sparse=True),
    "dat": as_keel,
    "libsvm": lambda frame: saved(lambda file: dump_svmlight_file(*arrays(frame, int), file)),
    "parquet": lambda frame: frame.to_parquet(),
    "npz": lambda frame: saved(lambda file: np.savez(file, *arrays(frame, str))),
}


def mangled(content, draw):
    if content.startswith(b"PK") and draw.random() < 0.7:
        # Damage inside a member, since the archive's own checksums stop any other.
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            victim = draw.choice([name for name in old.namelist() if "sheet" in name or "npy" in name])
            for name in old.namelist():
                new.writestr(name, mangled(old.read(name), draw) if name == victim else old.read(name))
        return file.getvalue()
    data = bytearray(content)
    for _ in range(draw.randint(1, 4)):
        start = draw.randrange(len(data) + 1)
        insert = draw.choice([b"", draw.randbytes(1), bytes(draw.choices(b"\n,;:'\"{}%@?-.e9 ", k=2))])
        data[start : start + draw.choice([0, 1, 1, 1, 10, len(data)])] = insert
    return bytes(data)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_table_is_read_back_unchanged(read, kind):
    for seed in range(10):
        frame = random_table(seed, kind)
        assert rows(read(WRITERS[kind](frame), f"table.{kind}")) == cells(frame), seed


def test_an_export_is_read_back_unchanged(read):
    for seed in range(10):
        dataset = read(random_table(seed, "parquet").to_parquet())
        write_csv(dataset, text := io.StringIO())
        again = read(text.getvalue())
        assert (again.features, rows(again)) == (dataset.features, rows(dataset)), seed


@pytest.mark.parametrize("kind", WRITERS)
def test_mangled_bytes_give_a_sound_table_or_our_error(read, kind):
    content, refusals = WRITERS[kind](random_table(1, kind)), []
    for seed in range(40):
        try:
            dataset = read(mangled(content, random.Random(seed)), f"table.{kind}")
        except InputError as error:
            refusals.append(str(error))
        else:
            assert dataset.X.shape == (len(dataset.y), len(dataset.features))
            assert set(dataset.y.tolist()) == set(range(len(dataset.classes)))
            assert not np.isinf(dataset.X).any()
    assert refusals
    assert all(f"table.{kind}" in message and message.isprintable() for message in refusals)
