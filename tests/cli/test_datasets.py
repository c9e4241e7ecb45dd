import json
import os
from pathlib import Path

from arpm_bench.data.readers.opening import read_text
from arpm_bench.locations import DATASETS


def test_list_shows_measured_beside_published(call):
    done = call("datasets", "list")
    lines = {" ".join(line.split()) for line in done.stdout.splitlines()}
    assert (done.returncode, done.stderr) == (0, "")
    assert "satimage 6435 36 6 6 10870 36 6 6 shipped" in lines
    assert "bank - - - - 1372 4 2 3 to download" in lines
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_describe_gives_the_facts_as_json(call):
    about = json.loads(call("datasets", "describe", "glass", "--json").stdout)
    assert [about[fact] for fact in "NdKM"] == [214, 9, 6, 6]
    assert list(about["classes"].values()) == [70, 76, 17, 13, 9, 29]
    assert about["credit"] == "B. German; UCI 42. Licence: CC BY 4.0"


def test_describe_shows_a_users_file(call, tmp_path):
    (tmp_path / "mine.csv").write_text("id,x,ill\n7,1,yes\n8,,no\n")
    done = call("datasets", "describe", "mine.csv")
    assert 'classes         "no" 1, "yes" 1' in done.stdout
    assert 'warning: mine: the column "id" looks like an id' in done.stderr


def test_describe_shows_a_regression_without_classes(call, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b,cost\n7,1,0.5\n8,3,2.5\n")
    shown = call("datasets", "describe", "mine.csv", "--task", "regression", "--features", "b").stdout
    assert "N = 2, d = 1, M = 1" in shown
    assert "values from 0.5 to 2.5" in shown


def test_export_prints_plain_csv_with_the_class_last_in_any_locale(cli, tmp_path):
    (tmp_path / "mine.txt").write_text("Ill;x;note;town\nyes;1.250;-;Łódź\nno;?;-;a,b\n", encoding="utf-8")
    options = ("--target", "ill", "--drop", "note", "--decimal", ",")
    done = cli("datasets", "export", "mine.txt", *options, PYTHONIOENCODING="ascii")
    assert done.stdout == 'x,town,Ill\n1250,Łódź,yes\n,"a,b",no\n'
    assert "note: mine: read 2 rows, 2 features" in done.stderr


def test_fetch_goes_on_after_a_failure_and_its_exit_code_tells_which(call):
    folder = Path(os.environ["ARPM_BENCH_MIRROR"], "libsvm", "binary")
    folder.mkdir(parents=True)
    (folder / "heart").write_text(read_text(DATASETS / "heart.csv.gz"))
    (folder / "diabetes").write_text(read_text(DATASETS / "diabetes.csv.gz").replace("148", "149", 1))

    done = call("datasets", "fetch", "diabetes", "heart")
    assert (done.returncode, done.stdout) == (1, "heart: shipped; upstream holds the same 270 rows\n")
    assert "1 of the 768 shipped rows have no match" in done.stderr

    done = call("datasets", "fetch", "bank", "heart")
    assert (done.returncode, done.stdout) == (2, "heart: shipped; upstream holds the same 270 rows\n")
    assert "error: bank: cannot get" in done.stderr
