"""A set's own task, its weights, and the files that it is read from."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from arpm_bench.data.describing.inputs import files_read
from arpm_bench.data.loading import load
from arpm_bench.data.named import kind_of
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError

FRAME = pd.DataFrame({"x": [1.5, 2, 3], "y": ["a", "b", "a"], "w": [2, 0, 0.5]})


@pytest.mark.parametrize(
    ("name", "kind"),
    [("sonar", "binary"), ("parity3", "binary"), ("wine", "multiclass"), ("yacht", "regression")],
)
def test_a_catalogue_set_knows_its_kind_before_and_after_it_is_read(name, kind):
    assert kind_of(Source(name=name), "mixed") == load(Source(name=name), task="mixed").kind == kind


@pytest.mark.parametrize(
    ("target", "kind"),
    [
        (["a", "b", "c"], "multiclass"),
        ([0, 1, 0], "binary"),
        ([0.5, 1, 2], "regression"),
        ([1, 2, 3], None),
        (["1.5", "2.5", "broken"], None),
    ],
)
def test_under_mixed_the_target_tells_its_task_or_the_user_is_asked(tmp_path, target, kind):
    frame = FRAME[["x"]].assign(y=target)
    frame.to_csv(tmp_path / "d.csv", index=False)
    for source in (Source(path=tmp_path / "d.csv"), Source(X=frame, y="y")):
        if kind:
            assert load(source, task="mixed").kind == kind
        else:
            with pytest.raises(InputError, match="could be classes or measurements"):
                load(source, task="mixed")


def test_the_task_of_an_entry_wins():
    source = Source(X=FRAME[["x"]], y=[1, 2, 3], task="regression")
    assert load(source, task="mixed").y.tolist() == [1.0, 2.0, 3.0]


@pytest.mark.parametrize("weight", ["w", 3, FRAME["w"], [2, 0, 0.5]])
def test_weights_come_from_a_column_or_an_array(read, weight):
    frame = FRAME if isinstance(weight, str | int) else FRAME[["x", "y"]]
    from_python = load(Source(X=frame, y="y", weight=weight))
    for dataset in (from_python, read(frame.to_csv(index=False), weight=weight)):
        assert (dataset.features, dataset.target) == (("x",), "y")
        assert list(dataset.table.columns) == ["x"]
        assert dataset.weights.tolist() == [2, 0, 0.5]


def test_weights_stay_with_their_rows_when_one_has_no_target(read):
    assert read("x,w,y\n1,5,a\n2,,\n3,7,b\n", weight="w").weights.tolist() == [5, 7]
    assert read("x,y\n1,a\n2,\n3,b\n", weight=[5, 6, 7]).weights.tolist() == [5, 7]


def test_a_catalogue_set_takes_weights_which_change_its_digest():
    digests = {load(Source(name="iris", weight=w)).digest for w in (None, np.ones(150), np.arange(150))}
    assert len(digests) == 3


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, -2, 1], "the weight is -2"),
        ([1, None, 1], "missing"),
        ([1, np.inf, 1], "inf"),
        (["1", "heavy", "2"], "number"),
        ([0, 0, 0], "every weight is 0"),
    ],
)
def test_bad_weights_are_refused(read, values, message):
    frame = FRAME.assign(w=values)
    with pytest.raises(InputError, match=message):
        read(frame.to_csv(index=False), weight="w")
    with pytest.raises(InputError, match=message):
        load(Source(X=frame, y="y", weight="w"))


def test_weights_must_pair_with_the_rows_and_not_be_the_target(read):
    with pytest.raises(InputError, match="3 rows, but weight is a list of 2"):
        read(FRAME.to_csv(index=False), target="y", weight=[1, 2])
    with pytest.raises(InputError, match="different indexes"):
        load(Source(X=FRAME, y="y", weight=FRAME["w"][::-1]))
    with pytest.raises(InputError, match="Remove it from `weight`"):
        read(FRAME.to_csv(index=False), target="w", weight="w")


def test_the_files_of_a_source_are_listed_without_those_that_ship(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("d.csv", "")
    for name in ("folds.csv", "mine.csv"):
        (tmp_path / name).touch()
    (tmp_path / "datasets.yaml").write_text("sets: {mine: {credit: me, licence: none, table: mine.csv}}")
    zipped = Source(path=tmp_path / "all.zip/d.csv", splits=tmp_path / "folds.csv")
    named = Source(name="mine", catalogue=tmp_path / "datasets.yaml")
    assert [path.name for path in files_read(zipped)] == ["all.zip", "folds.csv"]
    assert [path.name for path in files_read(named)] == ["datasets.yaml", "mine.csv"]
    assert files_read(Source(name="iris")) == []
