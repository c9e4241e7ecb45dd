import csv
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler

from arpm_bench.data import catalogue
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.describing import inventory
from arpm_bench.data.describing.facts import facts
from arpm_bench.data.loading import load
from arpm_bench.data.remote.same_rows import unmatched_rows
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError
from arpm_bench.locations import DATASETS

SETS = catalogue.contents().sets
SHIPPED = [name for name, entry in SETS.items() if entry.package]


def table(X, y=None):
    y = np.arange(len(X)) % 2 if y is None else np.array(y)
    return Dataset("t", np.array(X, dtype=float), y, ("a", "b"), ())


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_set_has_its_papers_facts_and_is_read_as_pandas_reads_it(name):
    dataset = load(Source(name=name), task=SETS[name].task)
    assert facts(dataset).items() >= (SETS[name].published | SETS[name].corrected).items()
    frame = pd.read_csv(DATASETS / f"{name}.csv.gz")
    features = frame.iloc[:, :-1]
    pd.testing.assert_frame_equal(dataset.table.astype(features.dtypes), features, rtol=1e-14)
    pd.testing.assert_series_equal(
        pd.Series(dataset.labels.tolist()),
        frame.iloc[:, -1],
        check_names=False,
        check_dtype=False,
        rtol=1e-14,
    )


@pytest.mark.parametrize("name", [name for name in SHIPPED if "scaled" in SETS[name].title])
def test_a_scaled_set_has_the_rows_of_its_plain_form(name):
    scaled, plain = load(Source(name=name)), load(Source(name=SETS[name].plain))
    training = plain.X[: {"satimage": 4435, "vowel": 528}.get(name)]
    varying = np.ptp(training, axis=0) > 0
    expected = MinMaxScaler((-1, 1)).fit(training).transform(plain.X)
    np.testing.assert_allclose(scaled.X[:, varying], expected[:, varying], atol=1e-5)
    np.testing.assert_array_equal(scaled.y, plain.y)


def test_a_users_file_keeps_its_place_before_a_plain_set(tmp_path):
    for name in ("ecoli", "heart"):
        (tmp_path / name).write_text("x,class\n1,a\n2,b\n")
    sources = [
        Source.model_validate(name, context={"folder": tmp_path}) for name in ("ecoli", "heart", "votes")
    ]
    assert [source.in_catalogue for source in sources] == [False, True, True]


def test_the_23_sets_have_the_facts_of_the_r2_papers_table_1(outside, mirror, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(mirror))
    with (outside / "published" / "r2_datasets.csv").open() as file:
        paper = {row.pop("dataset"): {k: int(v) for k, v in row.items()} for row in csv.DictReader(file)}
    assert {name: SETS[name].published for name in catalogue.expand("r2-all")} == paper
    paper["satimage"]["N"] = 6435
    assert {name: facts(load(Source(name=name))) for name in paper} == paper


def test_upstream_holds_the_rows_of_every_shipped_set(mirror, monkeypatch):
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(mirror))
    results = list(inventory.fetch([]))
    assert [result.outcome for result in results] == ["ok"] * len(SETS)
    assert [r.message.split(":")[0] for r in results if "upstream holds the same" in r.message] == [
        name for name in SHIPPED if SETS[name].upstream
    ]
    assert Counter(row.status for row in inventory.listings()) == {"shipped": 35, "cached": 8, "generated": 2}


def test_the_suites_split_the_23_sets():
    small, large, every = map(catalogue.expand, ("r2-small", "r2-large", "r2-all"))
    assert (len(small), len(large)) == (20, 3)
    assert sorted(small + large) == list(every)
    assert len(set(every) & set(SHIPPED)) == 15


def test_every_set_is_credited_and_every_download_is_pinned():
    assert {path.name.removesuffix(".csv.gz") for path in DATASETS.glob("*.gz")} == set(SHIPPED)
    credits = (DATASETS / "README.md").read_text(encoding="utf-8")
    for name, entry in SETS.items():
        assert f"| {name} | {entry.credit} | {entry.licence} | {entry.package or 'downloaded'} |" in credits
        assert entry.package or entry.upstream.sha256 or entry.upstream.content


def test_one_name_in_two_papers_is_two_sets():
    shapes = [load(Source(name=name)).X.shape for name in ("cleveland", "heart", "wine", "wine4")]
    assert shapes == [(297, 13), (270, 13), (178, 13), (178, 4)]


def test_wine_and_iris_agree_with_scikit_learn():
    np.testing.assert_array_equal(load(Source(name="wine")).X, load_wine().data)
    differing = (load_iris().data != load(Source(name="iris")).X).any(axis=1)
    assert np.flatnonzero(differing).tolist() == [34, 37]


@pytest.mark.parametrize("bits", [1, 8, 10])
def test_parity_has_every_string_once(bits):
    dataset = load(Source(name=f"parity{bits}"))
    strings = [format(number, f"0{bits}b") for number in range(2**bits)]
    assert dataset.X.tolist() == [list(map(int, string)) for string in strings]
    assert dataset.y.tolist() == [string.count("1") % 2 for string in strings]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "diabets"}, 'Did you mean "diabetes"'),
        ({"name": "parity21"}, "parity1 to parity20"),
        ({"name": "parity0"}, "parity1 to parity20"),
        ({"name": "r2-large"}, "a suite of 3"),
        ({"name": "heart", "expect": {"N": 297}}, "N is 270, but `expect` says 297"),
        ({"name": "wine", "expect": {"M": 2}}, "M is 1, but `expect` says 2"),
        ({"name": "iris", "positive": "Iris-setos"}, 'Did you mean "Iris-setosa"'),
    ],
)
def test_a_wrong_entry_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        load(Source(**entry))


def test_columns_can_be_dropped_from_a_catalogue_set():
    dataset = load(Source(name="breast_cancer", drop="Id", positive="Malignant"))
    assert facts(dataset) == {"N": 683, "d": 9, "K": 2, "M": 7}
    assert dataset.classes[dataset.positive] == "malignant"


@pytest.mark.parametrize("seed", range(10))
def test_m_equals_scikit_learns_pca(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(3, 40, size=2)
    X = random.normal(size=(rows, columns)) * random.lognormal(size=columns) + 1000
    assert facts(table(X))["M"] == PCA(0.95, svd_solver="full").fit(X).n_components_
    X[1:][random.random((rows - 1, columns)) < 0.1] = np.nan
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    assert facts(table(X * 1e200))["M"] == PCA(0.95, svd_solver="full").fit(filled).n_components_


def test_constant_columns_have_no_components():
    assert facts(table([[0.1, 7]] * 3))["M"] == 0


def test_copies_are_compared_in_any_order_within_the_tolerance():
    ours = table([[0], [0], [1], [2], [3]], [0, 0, 0, 1, 1])
    assert unmatched_rows(ours, table([[3], [2.00009], [1], [0], [0]], [0, 0, 1, 1, 1])) == 0
    assert unmatched_rows(ours, table([[0], [0], [1], [2.0002], [3]], ours.y)) == 1
    assert unmatched_rows(ours, table([[0], [1], [1], [2], [3]], ours.y)) == 1
    assert unmatched_rows(ours, table(ours.X, [0, 0, 1, 1, 1])) == 1
    assert unmatched_rows(ours, table(ours.X + 9, ours.y)) == 5
    assert unmatched_rows(ours, table(ours.X * np.nan, ours.y)) == 5


def test_the_digest_follows_the_numbers():
    digests = [
        table(X, y).digest for X, y in [([[1], [2]], [0, 1]), ([[1], [3]], [0, 1]), ([[1], [2]], [1, 0])]
    ]
    assert len(set(digests)) == 3
    assert table([[1], [2]], [0, 1]).digest == digests[0]
