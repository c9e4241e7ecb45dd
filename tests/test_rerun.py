"""A results folder repeats its run for someone who has nothing else."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB

from arpm_bench import InputError, api
from arpm_bench.locations import CONFIGS
from tests.engine.test_witness import constant, figures, write
from tests.processes import record
from tests.test_manual import BIN

MINE = """
from pathlib import Path
from sklearn.neighbors import KNeighborsClassifier

class Mine(KNeighborsClassifier):
    def fit(self, X, y):
        from importlib import import_module
        Path("scratch.log").write_text("fitted")
        self.n_neighbors = import_module("parts.sizes").K
        return super().fit(X, y)
"""
BASE = """
datasets: [../data/flowers.csv]  # Ours.
cv: {folds: 3}
methods:
  NB: {estimator: sklearn.naive_bayes.GaussianNB}
published: {path: table.csv, tolerance: 10}
"""
STUDY = "extends: ../common/base.yaml\nmethods:\n  Mine: {estimator: mine.Mine}\n"
STORED = {"common/base.yaml", "common/table.csv", "paper/study.yaml", "paper/mine.py", "paper/parts/sizes.py"}


def flowers():
    X, y = load_iris(return_X_y=True)
    return "a,b,c,d,kind\n" + "".join(
        f"{','.join(map(str, row))},k{kind}\n" for row, kind in zip(X, y, strict=True)
    )


def write_study(home):
    files = {
        "paper/study.yaml": STUDY,
        "paper/mine.py": MINE,
        "paper/parts/sizes.py": "K = 31",
        "paper/parts/unused.py": "",
        "paper/private.py": "TOKEN = 1",
        "paper/notes.txt": "",
        "common/base.yaml": BASE,
        "common/table.csv": "dataset,NB\nflowers,95.0",
        "data/flowers.csv": flowers(),
    }
    write({home / name: text for name, text in files.items()})


def contents(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def assert_no_path_of(home, folder):
    assert [name for name, content in contents(folder).items() if home.name.encode() in content] == []
    assert [name for name in contents(folder) if home.name in name] == []


def test_a_folder_holds_what_the_study_used_and_reruns_without_it(tmp_path, call):
    home = tmp_path / "authors-home"
    write_study(home)
    assert call("run", home / "paper/study.yaml", "--out", "sent", "--seed", 3, "--jobs", 1).returncode == 0
    assert set(contents("sent/study")) == STORED
    assert contents("sent/study")["common/base.yaml"] == BASE.encode()
    assert_no_path_of(home, "sent")
    requirements = Path("sent/requirements.txt")
    assert f"scikit-learn=={sys.modules['sklearn'].__version__}" in requirements.read_text().splitlines()
    requirements.write_text(requirements.read_text().replace("pandas==", "pandas==0."))
    shutil.rmtree(home)
    before = contents("sent")

    missing = call("check", "sent")
    assert (missing.returncode, "needs flowers.csv" in missing.stderr) == (2, True)
    Path("flowers.csv").write_text(flowers().replace("5.1", "5.2"))
    assert "flowers.csv differs" in call("run", "sent").stderr
    Path("flowers.csv").write_text(flowers())
    checked = call("check", "sent", "--max-drift", 0, "--with-data", "--jobs", 1)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert " 0 cached" in checked.stderr
    assert "pandas was 0." in checked.stderr
    assert record(Path("results/sent-rerun")) == record(Path("sent"))
    assert set(contents("results/sent-rerun/study")) == STORED | {"data/flowers.csv"}

    for flags in (["--out", "sent"], ["--out", "sent/again"], ["--junit", "sent/junit.xml"]):
        assert call("check", "sent", *flags).returncode == 2
    assert contents("sent") == before

    Path("sent/study/paper/parts/sizes.py").write_text("K = 99")
    assert not api.check("sent", jobs=1).passed
    Path("sent/study/paper/mine.py").write_text("raise SystemExit('this was run')")
    assert api.read_results("sent").summary["status"].tolist() == ["ok", "ok"]
    with pytest.raises(InputError, match=r"holds requirements\.txt, study/paper/mine\.py"):
        api.run("weka-iris", out="sent")


def test_absolute_paths_modules_on_the_import_path_and_files_that_fits_read(tmp_path, monkeypatch, measure):
    home = tmp_path / "authors-home"
    rows = "x,y\n" + "".join(f"{row},{row}e-12\n" for row in range(8))
    study = f"""
extends: {home}/other/base.yaml
datasets: [&first {home}/disk/first, "{home}/disk/unused.csv"]
methods:
  Library: {{estimator: library.Constant}}
  Given:
    estimator: sklearn.dummy.DummyRegressor
    params:
      strategy: constant
      constant: {{object: numpy.loadtxt, params: {{fname: {home}/weights/w.txt, ndmin: 1}}}}
"""
    files = {
        "work/study.yaml": study,
        "work/shift.txt": "4",
        "other/base.yaml": "task: regression\ncv: {splitter: {object: halves.Halves}}",
        "disk/first": rows,
        "disk/second.csv": rows,
        "weights/w.txt": "7",
        "src/library.py": constant("np.loadtxt('shift.txt')"),
        "src/halves.py": "from middle import M\nclass Halves:\n  def split(*_): yield [0, 1], [M, 7]",
        "src/middle.py": "M = 4",
        "src/unused.py": "",
    }
    write({home / name: text for name, text in files.items()})
    with monkeypatch.context() as author:
        author.chdir(home / "work")
        author.setattr(sys, "path", [str(home / "src"), *sys.path])
        sets = ["first", home / "disk/second.csv"]
        first = measure("study.yaml", datasets=sets, out=tmp_path / "sent", with_data=True)
    assert figures(first) == {"Library": 4, "Given": 7}
    for name in ("library", "halves", "middle"):
        del sys.modules[name]
    shutil.rmtree(home)
    assert_no_path_of(home, tmp_path / "sent")
    names = {Path(name).name for name in contents(tmp_path / "sent/study")}
    assert names == {Path(name).name for name in files} - {"unused.py"}
    assert measure(tmp_path / "sent").summary.equals(first.summary)


def test_a_mapping_is_stored_unless_it_holds_live_objects(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    tree = {
        "estimator": "sklearn.tree.DecisionTreeClassifier",
        "params": {"max_depth": 1, "ccp_alpha": 1e-9, "class_weight": {0: 2.0}},
        "per_dataset": {"wine": {"params": {"max_depth": None}}},
    }
    config = {
        "title": "1e3",
        "datasets": ["iris", Path("t.csv"), "wine"],
        "cv": {"folds": 2},
        "methods": {"no": tree},
    }
    Path("t.csv").write_text(flowers().replace(",k", ","))
    first = measure(config, datasets=["t", "wine"], out="out")
    again = measure("out")
    assert again.summary.equals(first.summary)
    assert again.manifest["config"] == first.manifest["config"]

    measure(config | {"methods": {"NB": GaussianNB()}}, datasets="iris", out="out")
    assert not Path("out/study").exists()
    with pytest.raises(InputError, match=r"objects from Python \(methods\.NB\).* in a \.py file"):
        measure("out")


def test_a_bundled_config_needs_no_copy(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    first = measure("weka-iris", out="weka-iris")
    assert not Path("weka-iris/study").exists()
    manifest = json.loads(Path("weka-iris/manifest.json").read_text())
    for study in ({"study": manifest.pop("study")}, {}):  # Earlier versions stored none.
        Path("weka-iris/manifest.json").write_text(json.dumps(manifest | study))
        assert measure("./weka-iris").summary.equals(first.summary)
    Path("weka-iris/manifest.json").write_text(json.dumps(manifest | {"study": {"files": {"../x": ""}}}))
    with pytest.raises(InputError, match="is not inside study/"):
        measure("./weka-iris")

    Path("mine.yaml").write_text(f"extends: {CONFIGS / 'weka-iris.yaml'}")
    measure("mine.yaml", out="mine")
    assert contents("mine/study") == {"mine.yaml": b'extends: "weka-iris"'}


@pytest.mark.parametrize(
    ("quick", "cell"), [({"datasets": ["iris"]}, ("iris", "B")), ({"methods": ["A"]}, ("wine", "A"))]
)
def test_quick_replaces_only_the_stored_flags_that_it_names(tmp_path, measure, quick, cell):
    methods = {key: {"estimator": "sklearn.naive_bayes.GaussianNB"} for key in "AB"}
    config = {"datasets": ["iris", "wine"], "cv": {"folds": 2}, "methods": methods, "quick": quick}
    measure(config, datasets=["wine"], methods=["B"], out=tmp_path / "sent")
    assert list(measure(tmp_path / "sent", quick=True).cells) == [cell]


def test_a_rerun_says_that_its_bundled_config_has_changed(tmp_path, measure, caplog):
    measure("weka-iris", out=tmp_path / "sent")
    measure(tmp_path / "sent")
    assert "differs" not in caplog.text
    file = tmp_path / "sent/manifest.json"
    manifest = json.loads(file.read_text())
    (method,) = manifest["config"]["methods"].values()
    method["scale"] = "minmax"
    file.write_text(json.dumps(manifest))
    measure(tmp_path / "sent")
    assert "This run differs" in caplog.text
    assert "minmax" in caplog.text


@pytest.mark.skipif(not BIN, reason="set MANUAL_BIN to the bin folder of an installation, as .ci/run does")
def test_a_folder_checks_as_typed_in_an_empty_folder_with_an_empty_cache(tmp_path):
    def command(folder, *arguments):
        environment = os.environ | {"ARPM_BENCH_CACHE": str(tmp_path / f"cache-of-{folder.name}")}
        words = [Path(BIN, "arpm-bench"), *arguments, "--jobs", "1"]
        run = subprocess.run(words, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout + run.stderr

    home, empty = tmp_path / "author", tmp_path / "stranger"
    write_study(home)
    command(home / "paper", "run", "study.yaml", "--with-data")
    shutil.copytree(home / "paper/results/study", empty / "study")
    shutil.rmtree(home)
    assert "Versions differ" not in command(empty, "check", "study", "--max-drift", "0")
    assert record(empty / "results/study-rerun") == record(empty / "study")
