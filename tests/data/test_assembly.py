"""Choosing columns, renaming classes, regression targets, and the table that raw input gets."""

import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

from arpm_bench.data.dataset import Dataset
from arpm_bench.data.describing.export import write_csv
from arpm_bench.data.describing.facts import facts
from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError
from tests.data.decoded import rows

WEATHER = "temp,sky,wind,play\n20,sun,3,yes\n,rain,9,no\n15,,1,maybe\n"


@pytest.fixture
def regress(tmp_path):
    def save_and_load(text, **options):
        (tmp_path / "r.csv").write_text(text, encoding="utf-8")
        return load(Source(path=tmp_path / "r.csv", **options), task="regression")

    return save_and_load


def test_features_are_taken_in_the_order_given(read):
    assert rows(read(WEATHER, features=["wind", 1]))[0] == [3, 20, "yes"]
    iris, chosen = load(Source(name="iris")), load(Source(name="iris", features=[4, 2]))
    assert np.array_equal(chosen.X, iris.X[:, [3, 1]])
    assert chosen.credit == iris.credit


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"features": ["wnd"]}, '`features` names "wnd".*Did you mean "wind"'),
        ({"features": ["play"]}, "is the class column. Remove it from `features`"),
        ({"classes": {"mabye": "no"}}, '`classes` names "mabye".*Did you mean "maybe"'),
        ({"classes": {"yes": "no", "maybe": "no"}}, 'only the class "no"'),
    ],
)
def test_a_wrong_choice_is_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read(WEATHER, **options)


def test_classes_are_renamed_merged_and_swapped(read):
    assert read(WEATHER, classes={"maybe": "no", "yes.": "go"}).labels.tolist() == ["go", "no", "no"]
    assert read(WEATHER, classes={"yes": "no", "no": "yes"}).labels.tolist() == ["no", "yes", "maybe"]
    wine = load(Source(name="wine"))
    first, second, third = wine.class_labels.tolist()
    merged = load(Source(name="wine", classes={float(third): float(second)}, positive=second))
    assert np.array_equal(merged.labels, np.where(wine.labels == first, first, second))


def test_a_test_file_must_share_a_class_with_its_training_file(read, tmp_path):
    (test := tmp_path / "test.csv").write_text("x,ill\n3,Y\n4,N\n")
    with pytest.raises(
        InputError, match=r'test\.csv:2: .*share no class.*"Y" where those have "yes".*`classes`'
    ):
        read("x,ill\n1,yes\n2,no\n", test=test)
    dataset = read("x,ill\n1,yes\n2,no\n", test=test, classes={"Y": "yes", "N": "no"})
    assert (dataset.y.tolist(), dataset.splits[0].test.tolist()) == ([1, 0, 1, 0], [2, 3])


def test_a_test_file_may_lie_beside_the_member_in_its_archive(read, tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("inner/a.csv", "x,ill\n1,yes\n2,no\n")
        archive.writestr("inner/b.csv", "x,ill\n3,no\n")
    dataset = read(packed.getvalue(), "all.zip", member="inner/a.csv", test=tmp_path / "b.csv")
    assert dataset.X[dataset.splits[0].test].tolist() == [[3]]


@pytest.mark.parametrize(
    ("classes", "labels", "found"),
    [
        ("-1 +1", [-1, 1], {1: 1, "1": 1, "1.00": 1, "+1": 1, -1.0: 0, 0: None, "x": None}),
        ("FALSE TRUE", ["FALSE", "TRUE"], {True: 1, "false": 0, "1": 1, 2: None}),
        ("0.5 1.5", ["0.5", "1.5"], {0.5: 0, 1: None}),
        ("9007199254740992 9007199254740993", [2**53, 2**53 + 1], {2**53 + 1: 1}),
        ("Ab aB", ["Ab", "aB"], {"aB": 1, "ab": None}),
    ],
)
def test_labels_keep_their_type_and_are_found_in_any_spelling(read, classes, labels, found):
    dataset = read("x,class\n1,{}\n2,{}\n".format(*classes.split()))
    assert dataset.labels.tolist() == labels
    assert {label: dataset.class_index(label) for label in found} == found


def test_the_table_is_what_pandas_reads_with_text_as_categories(read):
    dataset = read(WEATHER)
    size = len(pickle.dumps(dataset))
    expected = pd.read_csv(io.StringIO(WEATHER), dtype={"sky": "category", "wind": float})
    pd.testing.assert_frame_equal(dataset.table, expected.drop(columns="play"))
    assert len(pickle.dumps(dataset)) == size


@pytest.mark.parametrize(("old", "new"), [("temp", "heat"), ("sun", "sunny"), ("yes", "yeah")])
def test_names_count_for_raw_input_alone(read, old, new):
    before, after = read(WEATHER), read(WEATHER.replace(old, new))
    assert before.digest == after.digest
    assert read(WEATHER).raw_digest == before.raw_digest != after.raw_digest


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x,y\n1,0.25\n2,NA\n3,-1e3\n4,-999\n", [0.25, -1000]),
        ("x;y\n1,5;1.500\n2,5;2.250\n", [1500, 2250]),
        ('x,y\n1,"1,200.5"\n2,\N{MINUS SIGN}3\n', [1200.5, -3]),
        ("x,y\n1,3 kg\n2,4.5 kg\n", [3, 4.5]),
    ],
)
def test_a_regression_target_is_read_as_people_write_numbers(regress, text, values):
    dataset = regress(text, missing=[-999])
    assert (dataset.task, dataset.classes, dataset.labels.tolist()) == ("regression", (), values)
    assert (len(dataset.X), facts(dataset)["K"]) == (2, 0)


def test_a_regression_keeps_its_fractions_in_the_digest_and_the_export(regress):
    dataset = regress("x,y\n1,0.25\n2,3\n")
    assert dataset.digest != regress("x,y\n1,0.75\n2,3\n").digest
    write_csv(dataset, stream := io.StringIO())
    assert stream.getvalue() == "x,y\n1,0.25\n2,3\n"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,y\n1,2\n2,high\n3,4\n", {}, 'r.csv:3: "high" in the column "y" is not a number'),
        ("x,y\n1,2\n2,inf\n", {}, "r.csv:3: .*infinite"),
        ("x,y\n1,2\n2,2\n", {}, "only the value 2"),
        ("x,y\n1,2\n2,3\n", {"positive": 2}, "`positive` is for classification"),
    ],
)
def test_a_target_that_is_no_measurement_is_refused(regress, text, options, message):
    with pytest.raises(InputError, match=message):
        regress(text, **options)


def test_a_catalogue_set_can_predict_one_of_its_measurements():
    iris = load(Source(name="iris"))
    dataset = load(Source(name="iris", target=1), task="regression")
    assert np.array_equal(dataset.y, iris.X[:, 0])
    assert dataset.levels == {3: iris.classes}
    assert "classes are taken for values" in load(Source(name="wine"), task="regression").oddities[-1]


def test_the_facts_of_a_table_of_several_blocks_are_those_of_a_pca():
    random = np.random.default_rng(0)
    X = random.normal(size=(9000, 12)) * 0.7 ** np.arange(12) + 100
    X[8192:, -1] *= 1.05
    X[random.random(X.shape) < 0.1] = np.nan
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    shares = np.cumsum(np.linalg.svd(filled - filled.mean(axis=0), compute_uv=False) ** 2)
    dataset = Dataset("d", X, np.arange(9000) % 2, ("a", "b"), tuple("abcdefghijkl"))
    assert facts(dataset)["M"] == np.count_nonzero(shares < 0.95 * shares[-1]) + 1
