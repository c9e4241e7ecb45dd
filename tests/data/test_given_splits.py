import numpy as np
import pytest
from sklearn.model_selection import ShuffleSplit

from arpm_bench.data.assembly.given_splits import splits_from_pairs
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError

DATA = "x,class\n10,a\n11,b\n12,a\n13,b\n14,a\n"


@pytest.fixture
def splits(tmp_path):
    def save(text):
        (tmp_path / "s.csv").write_text(text.replace(" ", "\n") + "\n")
        return tmp_path / "s.csv"

    return save


def sides(splits):
    return [(s.repeat, s.fold, s.train.tolist(), s.test.tolist()) for s in splits]


def test_without_a_part_a_folds_rows_are_tested_and_may_overlap(read, splits):
    dataset = read(DATA, splits=splits("Fold,Row 10,4 2,3 10,0 2,4"))
    assert sides(dataset.splits) == [(0, 0, [0, 1, 2], [3, 4]), (0, 1, [1, 2, 3], [4, 0])]


def test_a_splitters_rows_come_back_in_their_order_on_a_catalogue_set(splits):
    pairs = list(ShuffleSplit(6, train_size=40, test_size=20, random_state=0).split(range(150)))
    lines = [
        f"{number // 3 + 1},Fold{number % 3},{part},{row},seen"
        for number, pair in enumerate(pairs)
        for part, rows in zip(("TRAIN", "test"), pair, strict=True)
        for row in rows
    ]
    file = splits(" ".join(["repeat,fold,part,row,note", *lines]))
    dataset = load(Source(name="iris", splits=file, tuning_splits=file))
    expected = [(at // 3, at % 3, train.tolist(), test.tolist()) for at, (train, test) in enumerate(pairs)]
    assert sides(dataset.splits) == sides(dataset.tuning_splits) == expected
    assert dataset.digest == load(Source(name="iris")).digest


def test_rows_are_numbered_as_in_the_file_though_some_have_no_class(read, splits):
    data = DATA.replace("11,b", "11,?")
    dataset = read(data, splits=splits("row,fold 1,0 4,0 2,0"))
    (split,) = dataset.splits
    assert (dataset.X[split.train, 0].tolist(), dataset.X[split.test, 0].tolist()) == ([10, 13], [14, 12])
    with pytest.raises(InputError, match=r"s\.csv: no test row of fold 0 .* has a target"):
        read(data, splits=splits("row,fold 1,0 2,1"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("row,fold 1,0 5,1", "s.csv:3: row 5 is out of range.*from 0 to 4"),
        ("row,fold -1,0", "s.csv:2: row -1 is out of range"),
        ("row,fold 0,0 1.5,0", "s.csv:3: the row is no whole number"),
        ("row,fold 0,0 1,0 x,0", 's.csv:4: "x" in the column "row" is not a number'),
        ("row,fold 0,0 1,", "s.csv:3: there is no fold"),
        ("row,fold 0,0 1,-1", 's.csv:3: "-1" is no fold'),
        ("row,fold 0,0 1,1 2,#N/A", 's.csv:4: "#N/A" is no fold'),
        ("row,fold 0,0 1,1 2,l", 's.csv:4: "l" is no fold'),
        ("row,fold 0,0 1,1 0,0", "s.csv:4: row 0 is tested twice.*`repeat`"),
        ("row,fold 0,7 1,7 2,7 3,7 4,7", 's.csv:2: fold "7" has no training rows'),
        ("row,fold,part 0,0,train 1,0,test 0,0,test", "s.csv:4: row 0 is on both sides"),
        ("row,fold,part 0,0,train 1,0,test 2,1,train", 's.csv:4: fold "1" has no test rows'),
        ("row,fold,part 0,0,train 1,0,valid", 's.csv:3: the part is "valid"'),
        ("row,fold,set 0,0,train 1,0,test", 'unexpected column "set"'),
        ("0,0 1,1", 'no column "row"'),
    ],
)
def test_a_wrong_file_is_refused_with_its_line(read, splits, text, message):
    with pytest.raises(InputError, match=message):
        read(DATA, splits=splits(text))


def test_pairs_are_checked_alike_and_a_bootstrap_is_allowed():
    assert sides(splits_from_pairs([([2, 2], [0])], 3, "f")) == [(0, 0, [2, 2], [0])]
    for pair, message in [
        (([0], [3]), "out of range"),
        (([0], [0]), "both sides"),
        ((np.arange(0), [0]), "no tr"),
    ]:
        with pytest.raises(InputError, match=f"f: .*{message}"):
            splits_from_pairs([pair], 3, "f")
