"""A benchmark whose tasks and results are downloads, from a server that answers as OpenML and GitHub do."""

import hashlib

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.naive_bayes import GaussianNB

from arpm_bench.api.fetching import fetch_named
from arpm_bench.api.placing import rank
from arpm_bench.errors import InputError, UnavailableError
from arpm_bench.locations import PAPERS
from arpm_bench.published.source import TableSource
from arpm_bench.published.stored import fingerprint, stored_cells
from arpm_bench.report.plots.pareto import elo_time_charts
from tests.data.loopback import PAGE, whole
from tests.data.test_openml_sets import task, xml

RESULTS = b"""dataset,fold,method,metric_error,time_train_s,metric,imputed,method_subtype
diabetes,0,RF (default),0.45,1,roc_auc,False,default
diabetes,1,RF (default),0.0,1,roc_auc,False,default
diabetes,0,CAT (tuned),0.01,900,roc_auc,False,tuned
diabetes,0,Huge (default),0.45,1,roc_auc,True,default
diabetes,0,RF [Rerun] (default),0.1,1,roc_auc,False,default
credit-g,0,RF (default),0.2,1,roc_auc,False,default
credit-g,0,CAT (tuned),0.3,900,roc_auc,False,tuned
"""
TABLE = b"problema A B min max mean std\nwine 90.5 -- 1 2 3 4\niris 100 95.0 1 2 3 4\n-----\nmean 95 95\n"


def test_a_task_and_the_results_are_downloaded_once(server, point_client_at, shared_worker):
    draw = np.random.default_rng(0)
    y = draw.integers(2, size=768)
    X = (y + draw.normal(size=768)).round(3)[:, None]
    data = "@relation d\n@attribute x real\n@attribute kind {a,b}\n@data\n"
    data += "".join(f"{x},{'ab'[label]}\n" for (x,), label in zip(X, y, strict=True))
    splits = list(RepeatedStratifiedKFold(n_splits=3, n_repeats=10, random_state=0).split(X, y))
    listed = "@relation s\n@attribute type {TRAIN,TEST}\n"
    listed += "".join(f"@attribute {name} numeric\n" for name in ("rowid", "repeat", "fold")) + "@data\n"
    for number, split in enumerate(splits):
        for side, rows in zip(("TRAIN", "TEST"), split, strict=True):
            listed += "".join(f"{side},{row},{number // 3},{number % 3}\n" for row in rows)
    about = {"url": f"{server.url}/d.arff", "md5_checksum": hashlib.md5(data.encode()).hexdigest()}
    point_client_at(server.url)
    server.script = {
        "/api/v1/xml/task/363629": [task(server)],
        "/api/v1/xml/data/7": [
            xml("data_set_description", id=7, name="d", version=1, format="ARFF", **about)
        ],
        "/d.arff": [whole(data.encode())],
        "/splits.arff": [whole(listed.encode())],
        "/raw/results.csv": [whole(b"", 302, [("Location", "/blob")])],
        "/blob": [whole(PAGE), whole(RESULTS)],
    }
    table = {"url": f"{server.url}/raw/results.csv", "checksum": hashlib.sha256(RESULTS).hexdigest()}

    def ranked():
        return rank({"extends": "tabarena", "published": table}, GaussianNB(), datasets="diabetes", jobs=1)

    results = ranked()
    train, test = splits[0]
    expected = roc_auc_score(y[test], GaussianNB().fit(X[train], y[train]).predict_proba(X[test])[:, 1])
    assert results.folds["score"].tolist() == pytest.approx([100 * expected])
    board = results.leaderboard.set_index("method")
    assert list(board.index) == ["CAT (tuned)", "GaussianNB", "RF (default)", "Huge (default)"]
    assert (board["elo"]["RF (default)"], board["imputed"].tolist()) == (1000, [0, 0, 0, 1])
    assert (results.standings.place_among_defaults.place, results.standings.place_among_defaults.of) == (1, 3)
    assert "2nd of 4 on 1 of TabArena's 2 tasks" in results.answer
    assert "one split, which is the authors'" in results.answer
    assert set(server.requests) == set(server.script)
    server.requests.clear()
    assert (ranked().answer, server.requests) == (results.answer, [])


def test_with_no_network_the_error_says_what_to_fetch_and_what_ships():
    with pytest.raises(
        UnavailableError, match=r"(?s)https://raw.*tabarena/results_per_split\.csv.*rank table2"
    ):
        rank("tabarena")
    assert "holds it as delgado/results.txt" in next(fetch_named(["delgado2014/all"])).message


def test_with_the_table_but_no_tasks_they_are_named_in_one_line(tmp_path):
    (tmp_path / "newer.csv").write_bytes(RESULTS)
    config = {"extends": "tabarena", "published": {"path": str(tmp_path / "newer.csv")}}
    assert rank(config, max_rows=800).leaderboard["method"][0] == "CAT (tuned)"
    with pytest.raises(UnavailableError, match=r"\ndiabetes and 1 more: .*datasets fetch.*\n.*rank table2"):
        rank(config, GaussianNB())


def test_a_table_is_verified_by_its_figures_however_it_spells_them(server, tmp_path):
    reader = PAPERS / "delgado2014" / "read_results.py"
    (tmp_path / "results.txt").write_bytes(TABLE)
    cells = stored_cells(TableSource(path=tmp_path / "results.txt", reader=reader))
    assert [(cell.dataset, cell.method, cell.figure) for cell in cells] == [
        ("wine", "A", 90.5),
        ("iris", "A", 100),
        ("iris", "B", 95),
    ]
    source = TableSource(url=f"{server.url}/results.txt", reader=reader, content=fingerprint(cells))
    respelt = TABLE.replace(b"100", b"100.0").replace(b"\n", b"\r\n")
    server.script["*"] = [whole(TABLE.replace(b"90.5", b"90.6")), whole(TABLE[:45]), whole(respelt)]
    for message in ("it has other figures", "cannot read it"):
        with pytest.raises(UnavailableError, match=message):
            stored_cells(source)
    assert stored_cells(source) == cells


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("[]", "finds no figures"),
        ("[{'dataset': 'a', 'method': 'b'}]", "figure: Field required"),
        ("[{'dataset': 'a', 'method': 'b', 'figure': 1}] * 2", "two figures"),
    ],
)
def test_what_a_reader_gives_is_checked(tmp_path, cells, message):
    (tmp_path / "reader.py").write_text(f"def read(text): return {cells}")
    with pytest.raises(InputError, match=message):
        stored_cells(TableSource(path=tmp_path / "reader.py", reader=tmp_path / "reader.py"))


def test_the_chart_of_time_names_the_ends_of_the_front(tmp_path):
    (tmp_path / "newer.csv").write_bytes(RESULTS)
    stored = rank({"extends": "tabarena", "published": {"path": str(tmp_path / "newer.csv")}}, max_rows=800)
    (captioned,) = elo_time_charts(stored.leaderboard, stored.seconds)
    dots = captioned.chart.series[0].dots
    assert [(dot.x, dot.label) for dot in dots] == [(900, "CAT (tuned)"), (1, ""), (1, "Huge (default)")]
    assert "other machines" in captioned.caption
