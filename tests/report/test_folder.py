import csv
import json
import os
import threading

import pandas as pd
import pytest
from filelock import FileLock
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

from arpm_bench.errors import InputError
from arpm_bench.report.folder import check_writable, read_results, render_again, write_results
from arpm_bench.results import encoding
from arpm_bench.results.atomic import LOCK, STAGING, swap_files
from arpm_bench.results.tables import COLUMNS
from tests import made_up


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def lone(name="A", score=80):
    return made_up.results({"a": [score]}, [name])


def assert_same(first, second):
    assert first.manifest == second.manifest
    for table in COLUMNS:
        pd.testing.assert_frame_equal(getattr(first, table), getattr(second, table), check_exact=True)


def test_a_folder_gives_back_what_was_written(awkward, written):
    assert_same(read_results(written), awkward)


@settings(max_examples=5)
@given(names=st.sets(st.text("'=+-@\",;\t\r\n aN1é", min_size=1, max_size=5), min_size=30, max_size=40))
def test_any_name_survives_the_files(tmp_path_factory, names):
    names = sorted(names | {"NA", "nan", "007"})
    folder, results = tmp_path_factory.mktemp("names"), made_up.results({"a": [80] * len(names)}, names)
    for file, content in encoding.encode(results).items():
        (folder / file).write_bytes(content)
    assert_same(read_results(folder), results)


def test_a_folder_that_was_saved_again_on_windows_reads_the_same(awkward, folder):
    for path in [*folder.glob("*.csv"), folder / "manifest.json"]:
        text = path.read_text(encoding="utf-8").replace(",True", ",TRUE")
        path.write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
    assert_same(read_results(folder), awkward)


def test_no_text_is_a_formula_and_negative_numbers_stay_numbers(written):
    fields = {
        field
        for path in written.glob("*.csv")
        for row in csv.reader(path.read_text().splitlines())
        for field in row
    }
    assert {"'=1+1", "'@both rise", "'-1 & <script>x"} <= fields
    assert all(float(field) < 0 for field in fields if field.startswith(tuple("=+-@")))
    assert pd.read_csv(written / "summary.csv")["difference"].min() == -10


def test_a_large_grid_is_compressed(tmp_path):
    results = made_up.results(
        {"a": [80]}, ["A"], entries={"A": {"grid": {"p" * 2000: list(range(600))}, "select": "best"}}
    )
    files = encoding.encode(results)
    assert "grid.csv" not in files
    assert len(files["grid.csv.gz"]) < 100_000
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert_same(read_results(tmp_path), results)


def test_only_the_figures_that_apply_are_drawn(written, tmp_path):
    drawn = {path.stem for path in (written / "figures").iterdir()}
    assert drawn >= {"published", "differences", "ranks", "claim-1", "bias", "grid-2", "time", "leaderboard"}
    assert not drawn & {"grid-1", "search"}
    write_results(lone(), tmp_path)
    assert not (tmp_path / "figures").exists()


def test_nothing_of_an_earlier_run_is_left(folder, tmp_path):
    write_results(lone(), folder)
    write_results(lone(), tmp_path / "new")
    assert contents(folder) == contents(tmp_path / "new")


@pytest.mark.parametrize("name", ["thesis.tex", "figures/mine.pdf", "data/x.csv"])
def test_a_folder_with_other_files_is_not_replaced(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(InputError, match="which arpm-bench did not write"):
        write_results(lone(), folder)
    assert contents(folder) == before


def test_the_users_own_plot_is_not_taken_for_ours(folder):
    plot = folder / "figures/curve.pdf"
    plot.parent.mkdir(exist_ok=True)
    Figure().savefig(plot)
    with pytest.raises(InputError, match="not a plot that arpm-bench wrote"):
        render_again(folder)
    assert plot.is_file()


@pytest.mark.parametrize("name", ["ablation.tex", "methods.tex", "margins.csv", "figures/search-1.pdf"])
def test_the_users_file_is_not_replaced_for_having_one_of_our_names(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    before = contents(folder)
    with pytest.raises(InputError, match="will not be replaced"):
        write_results(lone(), folder)
    with pytest.raises(InputError, match="will not be replaced"):
        render_again(folder)
    assert contents(folder) == before


def test_places_that_are_refused_before_any_work(folder, tmp_path):
    with pytest.raises(InputError, match="--against"):
        check_writable(folder / "figures" / "..", against=folder)
    with pytest.raises(InputError, match="not a folder"):
        check_writable(folder / "table.md" / "out")
    (tmp_path / "own").mkdir()
    (tmp_path / "own/summary.csv").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        check_writable(tmp_path / "own")


def test_a_write_that_fails_changes_nothing(folder, written):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    results = made_up.results({"a": [[80.0] * 100_000]}, ["A"])
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        with pytest.raises(InputError, match="Nothing there was changed"):
            write_results(results, folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(folder) == contents(written)


def test_a_swap_that_fails_midway_is_undone(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    (tmp_path / "b").write_bytes(b"in the way")
    with pytest.raises(FileExistsError):
        swap_files(tmp_path, {"a": b"new", "b/c": b"new"}, lambda: ["a"])
    assert contents(tmp_path) == {"a": b"old", "b": b"in the way"}


def test_what_a_killed_run_left_is_cleared(folder):
    (folder / "manifest.json").unlink()
    (folder / STAGING).mkdir()
    (folder / LOCK).touch()
    write_results(lone(), folder)
    assert not list(folder.glob(".*"))
    assert_same(read_results(folder), lone())


def test_a_live_writer_is_waited_for_however_long_it_has_been_writing(tmp_path):
    (tmp_path / STAGING).mkdir()
    os.utime(tmp_path / STAGING, (0, 0))
    second = threading.Thread(target=swap_files, args=(tmp_path, {"a": b"second"}, list))
    with FileLock(tmp_path / LOCK):
        second.start()
        second.join(0.2)
        assert second.is_alive()
        assert (tmp_path / STAGING).exists()
    second.join()
    assert contents(tmp_path) == {"a": b"second"}


def test_unknown_keys_are_ignored_at_every_depth(awkward, folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    config = manifest["config"]
    parts = [config, config["cv"], config["published"], config["methods"]["C"], config["deviations"][0]]
    for part in (manifest, *parts, config["claims"][0]["spearman"], manifest["datasets"]["iris"]):
        part["from_a_later_version"] = 1
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert read_results(str(folder)).record == awkward.record


def without_last_line(text):
    return "".join(text.splitlines(keepends=True)[:-1])


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        (
            "manifest.json",
            lambda text: json.dumps(json.loads(text) | {"format": 99}),
            "format 99, which is newer",
        ),
        ("manifest.json", lambda text: text[:200], "not JSON"),
        ("manifest.json", lambda text: "[]", "damaged"),
        ("manifest.json", None, "not a results folder"),
        ("times.csv", None, "missing"),
        ("summary.csv", lambda text: "", "damaged"),
        (
            "summary.csv",
            lambda text: text.replace("91.0", "9l.0", 1),
            r"csv:2: .9l.0. cannot be in the column mean",
        ),
        ("summary.csv", lambda text: text.replace("verdict", "x"), "no column verdict"),
        ("summary.csv", lambda text: text.replace("wine", "iris"), "two rows"),
        ("summary.csv", without_last_line, "14 rows, but the manifest says 15"),
        ("folds.csv", lambda text: text[:-9], "middle of a line"),
        ("times.csv", lambda text: text.replace(",C,", ",", 1), "csv:4: the line does not have the fields"),
        ("folds.csv", without_last_line, "rows, but the manifest says"),
        ("grid.csv", lambda text: text.replace('""p""', '""x""', 1), "not all have the same parameters"),
        ("claims.csv", lambda text: text.replace("measured", "other"), "column source"),
        ("claims.csv", lambda text: text.replace(",1,", ",7,"), "not the claims of the manifest"),
    ],
)
def test_a_damaged_folder_is_named_and_left_alone(folder, name, damage, message):
    if damage:
        (folder / name).write_text(damage((folder / name).read_text()))
    else:
        (folder / name).unlink()
    before = contents(folder)
    with pytest.raises(InputError, match=message) as error:
        render_again(folder)
    assert name in str(error.value)
    assert contents(folder) == before
