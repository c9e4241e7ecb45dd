"""Data given from Python."""

import json
import pickle
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError
from tests.data.decoded import rows

Y = ["b", "a", "b"]


def mixed():
    columns = {
        "count": pd.array([1, None, 3], dtype="Int64"),
        "flag": pd.array([True, False, None], dtype="boolean"),
        "town": pd.array(["y", None, "x"], dtype="string"),
        "size": pd.Categorical(["S", "L", None], ["S", "M", "L"], ordered=True),
        "when": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
        "day": [date(1970, 1, 1), None, date(1970, 1, 2)],
        "wait": pd.to_timedelta(["1min", "2s", None]),
        "price": [Decimal("1.5"), None, Decimal(2)],
        "arrow": pd.array([0.5, None, 1], dtype="float32[pyarrow]"),
        "loose": np.array([1, pd.NA, 2.5], dtype=object),
    }
    return pd.DataFrame(columns, index=[7, 5, 6])


def test_a_frame_is_kept_as_a_snapshot_and_prepared_whatever_its_types():
    frame = mixed()
    dataset = load(Source(X=frame, y=Y))
    frame.iloc[0, 0] = 9
    pd.testing.assert_frame_equal(dataset.table, mixed())
    assert rows(dataset) == [
        [1, 1, "y", "S", 86400, 0, 60, 1.5, 0.5, 1, "b"],
        [None, 0, None, "L", None, None, 2, None, None, None, "a"],
        [3, None, "x", None, 0, 86400, None, 2, 1, 2.5, "b"],
    ]


@pytest.mark.parametrize(
    "edit",
    [
        lambda f: f.rename(columns={"town": "city"}),
        lambda f: f.astype({"count": "Int32"}),
        lambda f: f.assign(size=f["size"].cat.as_unordered()),
        lambda f: f.assign(size=f["size"].cat.reorder_categories(["L", "M", "S"])),
        lambda f: f.assign(size=f["size"].cat.remove_unused_categories()),
        lambda f: f.assign(when=f["when"].dt.tz_localize("UTC")),
        lambda f: f.assign(price=[Decimal("1.5000000000000000000001"), None, Decimal(2)]),
        lambda f: f.reset_index(drop=True),
    ],
)
def test_any_edit_changes_the_raw_digest(edit):
    assert load(Source(X=edit(mixed()), y=Y)).raw_digest != load(Source(X=mixed(), y=Y)).raw_digest


def test_looking_at_a_frame_or_sending_it_to_a_worker_leaves_the_raw_digest_alone():
    used = mixed()
    used.describe(include="all"), used.groupby("size", observed=True).size(), used.loc[5], repr(used)
    datasets = [load(Source(X=frame, y=Y)) for frame in (mixed(), used, mixed().copy())]
    datasets.append(pickle.loads(pickle.dumps(datasets[0])))
    assert len({dataset.raw_digest for dataset in datasets}) == 1


@pytest.mark.parametrize(
    "make", [list, np.array, sparse.coo_array, lambda X: np.array(X, np.float32)[:, None]]
)
def test_arrays_lists_and_sparse_matrices_are_taken(make):
    X = [[1, 0], [0, 2], [3, 4]]
    dataset = load(Source(X=make(X), y=np.array([[1], [0], [1]])))
    assert (dataset.X.tolist(), dataset.labels.tolist()) == (X, [1, 0, 1])
    assert dataset.table[[0, 2]].shape[0] == 2


@pytest.mark.parametrize(
    ("y", "kind", "classes"),
    [
        ([True, False, True], "b", ("False", "True")),
        (pd.array([10, 9, 10], dtype="Int64"), "i", ("9", "10")),
        ([1.0, -1.0, 1.0], "f", ("-1", "1")),
        (["9", "10", "9"], "O", ("10", "9")),
        (pd.Categorical(Y, ["c", "b", "a"]), "O", ("a", "b")),
    ],
)
def test_labels_keep_their_type_and_scikit_learns_order(y, kind, classes):
    dataset = load(Source(X=[[1], [2], [3]], y=y))
    assert (dataset.classes, dataset.y.tolist(), dataset.labels.dtype.kind) == (classes, [1, 0, 1], kind)
    assert [dataset.class_index(label) for label in y] == [1, 0, 1]


def test_columns_can_be_named():
    frame = pd.DataFrame({"who": ["q", "p", "q"], "a": [1, 2, 3], "cost": [0.5, 1, 2], "b": 0, 4: [7, 8, 9]})
    dataset = load(Source(X=frame, y="cost", groups="who", drop="b"), task="regression")
    pd.testing.assert_frame_equal(dataset.table, frame[["a", 4]])
    assert (dataset.labels.tolist(), dataset.groups.tolist()) == ([0.5, 1, 2], [1, 0, 1])
    assert load(Source(X=np.eye(3), y=Y, features=[3, 1])).table.tolist() == [[0, 1], [0, 0], [1, 0]]


@pytest.mark.parametrize("cells", [[[1], [2, 3], []], [1, np.inf, 2], [1j, 2, 3]])
def test_a_column_that_cannot_be_prepared_stops_only_prepared_input(cells):
    dataset = load(Source(X=pd.DataFrame({"odd": cells}), y=Y))
    assert (dataset.table["odd"].tolist(), dataset.oddities) == (cells, ())
    with pytest.raises(InputError, match=r'"odd" of X cannot be prepared.*`input: raw`'):
        dataset.require_encodable()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"y": Y[:2]}, "X has 3 rows, but y has 2"),
        ({"groups": [1]}, "X has 3 rows, but groups has 1"),
        ({"y": pd.Series(Y, index=[5, 6, 7])}, r"different indexes.*y\.loc\[X\.index\]"),
        ({"y": ["a", None, "b"]}, "y is missing in 1 of 3 rows, first in row 1"),
        ({"y": "twon"}, 'Did you mean "town"'),
        ({"y": np.eye(3)}, "y is a ndarray of 3 x 3"),
        ({"y": [1, "a", 1]}, "int and str"),
        ({"y": [0.5, 1, 2]}, "`task: regression`"),
        ({"y": [1, 1, 1]}, "only the class"),
        ({"X": "mine.csv"}, "use `path`"),
        ({"X": []}, "X has no rows"),
        ({"X": sparse.csr_array((10**4, 10**5))}, "as a dense array.*over the limit"),
    ],
)
def test_a_mistake_is_named(entry, message):
    with pytest.raises(InputError, match=message):
        load(Source(**{"X": mixed(), "y": Y} | entry))


def test_text_is_no_regression_target():
    with pytest.raises(InputError, match='y is "high" in row 1'):
        load(Source(X=np.eye(3), y=[1, "high", 2]), task="regression")


def test_an_entry_is_compared_and_stored_without_its_data():
    frame = mixed()
    source = Source(name="wine", X=frame, y=Y, groups="town")
    assert source == Source(name="wine", X=frame, y=Y, groups="town") == Source(**source.model_dump())
    assert source != Source(name="wine", X=mixed(), y=Y, groups="town")
    stored = json.loads(source.model_dump_json(exclude_defaults=True))
    assert stored == {"name": "wine", "X": "DataFrame of 3 x 10", "y": "list of 3", "groups": "town"}
    assert not Source(**stored).in_catalogue


@pytest.mark.parametrize("by_name", [False, True])
def test_a_polars_frame_and_its_target_stay_polars(by_name):
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame({"x": [1, 2, 3], "town": ["p", "q", "p"], "label": Y})
    X, y = frame.drop("label"), frame["label"]
    dataset = load(Source(X=frame, y="label") if by_name else Source(X=X, y=y))
    assert X.equals(dataset.table)
    assert y.equals(dataset.raw_target, check_names=True)
    assert (dataset.X.tolist(), dataset.y.tolist()) == ([[1, 0], [2, 1], [3, 0]], [1, 0, 1])


def test_a_series_target_keeps_its_name_index_and_type():
    y = pd.Series([3, 1, 2], index=[7, 5, 6], name="visits", dtype="int32")
    pd.testing.assert_series_equal(load(Source(X=mixed(), y=y), task="regression").raw_target, y)
