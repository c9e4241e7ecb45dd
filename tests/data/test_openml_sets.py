"""The real openml client, against a stand-in server."""

import hashlib
import json
import os
from pathlib import Path

import pytest

from arpm_bench.data.loading import load
from arpm_bench.data.remote.download_cache import downloads_folder
from arpm_bench.data.source import Source
from arpm_bench.errors import InputError, UnavailableError
from tests.data.decoded import rows
from tests.data.loopback import PAGE, cut_off, silent, whole

ARFF = """% Größen
@relation toy
@attribute row numeric
@attribute kind {a,b}
@attribute size numeric
@data
1,a,0.1234567890123
2,b,300
3,?,5
4,a,6
""".encode()
SPLITS = b"""@relation splits
@attribute type {TRAIN,TEST}
@attribute rowid numeric
@attribute repeat numeric
@attribute fold numeric
@data
TRAIN,3,0,0
TRAIN,1,0,0
TEST,0,0,0
TRAIN,0,0,1
TEST,2,0,1
TEST,3,0,1
"""
NAMESPACE = 'xmlns:oml="http://openml.org/openml"'


@pytest.fixture
def ask(server, point_client_at, monkeypatch, tmp_path):
    """The client in this process, where the openml package is imported only once."""
    point_client_at(server.url)
    from arpm_bench.data.remote import openml_client

    monkeypatch.setattr(openml_client, "PAUSES", (0, 0))
    monkeypatch.setattr("openml.config.server", f"{server.url}/api/v1/xml")
    monkeypatch.setattr("openml.config._root_cache_directory", tmp_path)
    return lambda kind="dataset": openml_client.ask(kind, 7, 5)


def xml(root, inside="", http=200, **fields):
    inside += "".join(f"<oml:{key}>{value}</oml:{key}>" for key, value in fields.items())
    return whole(f"<oml:{root} {NAMESPACE}>{inside}</oml:{root}>".encode(), http)


def description(server, **fields):
    fields |= {"url": f"{server.url}/toy.arff", "md5_checksum": hashlib.md5(ARFF).hexdigest()}
    return xml("data_set_description", id=7, name="toy", version=1, format="ARFF", licence="CC0", **fields)


def task(server, type_id=1):
    inputs = f"""
    <oml:input name="source_data"><oml:data_set>
      <oml:data_set_id>7</oml:data_set_id><oml:target_feature>kind</oml:target_feature>
    </oml:data_set></oml:input>
    <oml:input name="estimation_procedure"><oml:estimation_procedure>
      <oml:id>1</oml:id><oml:type>crossvalidation</oml:type>
      <oml:data_splits_url>{server.url}/splits.arff</oml:data_splits_url>
      <oml:parameter name="number_repeats">1</oml:parameter>
      <oml:parameter name="number_folds">2</oml:parameter>
    </oml:estimation_procedure></oml:input>"""
    return xml("task", inputs, task_id=7, task_type_id=type_id, task_type="Some")


def test_a_task_and_its_set_survive_bad_answers_and_are_then_cached(server, point_client_at, monkeypatch):
    point_client_at(server.url)
    server.script = {
        "/api/v1/xml/task/7": [task(server)],
        "/api/v1/xml/data/7": [description(server, default_target_attribute="size", row_id_attribute="row")],
        "/toy.arff": [cut_off(ARFF), whole(PAGE), whole(ARFF)],
        "/splits.arff": [cut_off(SPLITS), whole(SPLITS)],
    }

    def check():
        dataset = load(Source(openml_task=7))
        assert rows(dataset) == [[0.1234567890123, "a"], [300, "b"], [6, "a"]]
        assert [(s.train.tolist(), s.test.tolist()) for s in dataset.splits] == [([2, 1], [0]), ([0], [2])]
        assert dataset.credit == "OpenML 7, toy, CC0; task 7"

    check()
    assert server.requests.count("/toy.arff") == 3
    assert set(server.requests) == set(server.script)
    server.requests.clear()
    check()
    assert load(Source(name="openml:7"), task="regression").target == "size"
    with pytest.raises(InputError, match="Set `task: classification`"):
        load(Source(openml_task=7), task="regression")
    mirror = downloads_folder().rename(downloads_folder().with_name("copy"))
    monkeypatch.setenv("ARPM_BENCH_MIRROR", str(mirror))
    check()
    assert server.requests == []


def test_a_silent_server_is_waited_for_once(server, point_client_at, monkeypatch):
    point_client_at(server.url)
    monkeypatch.setenv("ARPM_BENCH_TIMEOUT", "0.2")
    server.script["*"] = [silent]
    with pytest.raises(UnavailableError, match=r"openml:7: .*did not answer for 0\.2 s"):
        load(Source(openml=7))
    with pytest.raises(UnavailableError, match=r"openml:8: .*a moment ago"):
        load(Source(openml=8))
    assert "/api/v1/xml/data/8" not in server.requests


@pytest.mark.parametrize(
    ("answer", "message", "attempts"),
    [
        (whole(b"slow down", 429), "status 429", 3),
        (whole(PAGE, 503), "status 503", 3),
        (whole(PAGE, 404), "status 404", 1),
        (whole(PAGE), "no data set description", 3),
        (cut_off(PAGE), "cut off", 3),
        (xml("error", http=412, code=107, message="Busy"), "OpenML answered: Busy", 3),
        (xml("error", http=412, code=111, message="Unknown dataset"), "answered: Unknown dataset", 1),
        (xml("error", http=412, code=112, message="No access granted"), "no access", 1),
    ],
)
def test_a_failure_is_named_after_the_promised_attempts(server, ask, answer, message, attempts):
    server.script["*"] = [answer]
    failure = ask()
    assert message in failure.pop("error")
    assert (failure, len(server.requests)) == ({}, attempts)


def test_the_client_tells_a_dead_host_and_a_failure_of_tls(server, nowhere, ask, monkeypatch):
    monkeypatch.setattr("openml.config.server", f"{nowhere}/api/v1/xml")
    assert ask() == {"error": "there is no connection to OpenML", "dead": True}
    monkeypatch.setattr("openml.config.server", f"{server.url}/api/v1/xml".replace("http", "https"))
    assert "secure connection to OpenML failed ([SSL" in ask()["error"]


def test_an_unknown_task_is_named(server, ask):
    server.script["*"] = [xml("error", http=412, code=151, message="Unknown task")]
    assert ask("task") == {"error": "OpenML answered: Unknown task"}


def test_a_task_that_predicts_nothing_is_refused(server, ask):
    server.script = {"/api/v1/xml/task/7": [task(server, type_id=5)], "*": [description(server)]}
    assert "neither classification nor regression" in ask("task")["error"]


@pytest.fixture
def described(server, ask):
    """Cache the set under the description that the client makes of these fields."""

    def cache(**fields):
        server.script["*"] = [whole(PAGE, 503), description(server, **fields)]
        folder = downloads_folder() / "openml" / "7"
        folder.mkdir(parents=True)
        (folder / "dataset.arff").write_bytes(ARFF)
        checksum = f"sha256:{hashlib.sha256(ARFF).hexdigest()}"
        (folder / "description.json").write_text(json.dumps(ask() | {"checksum": checksum}))

    return cache


def test_the_status_and_the_warning_are_passed_on(described):
    described(default_target_attribute="kind", status="deactivated", warning="Labels are wrong")
    assert load(Source(openml=7)).oddities[:2] == (
        'its status on OpenML is "deactivated". Look for an active version.',
        "OpenML warns: Labels are wrong",
    )


@pytest.mark.parametrize(
    ("fields", "message", "features"),
    [
        ({}, "no default target.*`target`.*row, kind, size", ("row", "size")),
        ({"default_target_attribute": "kind,size"}, "several targets.*`target`.*: kind, size", ("row",)),
    ],
)
def test_a_set_without_one_default_target_asks_for_it(described, fields, message, features):
    described(**fields)
    with pytest.raises(InputError, match=message):
        load(Source(openml=7))
    dataset = load(Source(openml=7, target="kind"))
    assert dataset.features == features
    assert any('other targets, "size",' in oddity for oddity in dataset.oddities) == bool(fields)


@pytest.fixture
def mirrored_task():
    """Put task 7 in the mirror, with these splits."""

    def write(splits):
        files = {
            "7/dataset.arff": ARFF.replace(b"?", b"b"),
            "task/7/task.json": b'{"kind": "classification", "dataset": 7, "target": "kind"}',
            "task/7/splits.arff": splits,
        }
        for name, content in files.items():
            path = Path(os.environ["ARPM_BENCH_MIRROR"], "openml", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    return write


def test_a_task_that_tests_on_its_training_rows_says_so(mirrored_task):
    mirrored_task(SPLITS + b"TEST,3,0,0\n")
    with pytest.raises(InputError, match=r"task 7 tests on rows that it trains on.*openml:7\.$"):
        load(Source(openml_task=7))


def test_splits_are_parsed_once_and_again_if_the_stored_ones_are_damaged(mirrored_task, monkeypatch):
    def splits():
        dataset = load(Source(openml_task=7), task="mixed")
        return [(split.fold, split.train.tolist(), split.test.tolist()) for split in dataset.splits]

    expected = [(0, [3, 1], [0]), (1, [0], [2, 3])]
    mirrored_task(SPLITS)
    assert splits() == expected
    with monkeypatch.context() as patch:
        patch.delattr("arpm_bench.data.remote.openml_tasks.read_arff")
        assert splits() == expected
    stored = downloads_folder() / "openml/task/7/splits.npz"
    stored.write_bytes(stored.read_bytes()[:-40])
    assert splits() == expected


def test_a_damaged_copy_is_replaced_from_the_mirror_or_named():
    original = Path(os.environ["ARPM_BENCH_MIRROR"], "openml", "7", "any name.arff")
    original.parent.mkdir(parents=True)
    original.write_bytes(ARFF)
    expected = rows(load(Source(openml=7)))
    cached = downloads_folder() / "openml" / "7" / "dataset.arff"
    cached.write_bytes(b"")
    assert rows(load(Source(openml=7))) == expected
    original.unlink()
    cached.write_bytes(ARFF[:-2])
    with pytest.raises(UnavailableError, match=r"dataset\.arff is damaged"):
        load(Source(openml=7))
    assert cached.read_bytes() == ARFF[:-2]
