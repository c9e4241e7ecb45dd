"""A result is computed again when anything that its fits read has changed, however they came to read it."""

import importlib
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from arpm_bench import api

DATA = {"name": "zeros", "X": np.arange(8.0)[:, None], "y": np.arange(8) * 1e-12}
"""The RMSE of a constant is that constant."""
CONSTANT = """
{head}
import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

class {name}(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        self.value_ = float({value})
        return self

    def predict(self, X):
        return np.full(len(X), self.value_)
"""


def constant(value, head="", name="Constant"):
    return CONSTANT.format(value=value, head=head, name=name)


def from_notebook(value, head="", name="Constant"):
    cell = {"__name__": "__main__"}
    exec(constant(value, head, name), cell)
    return cell[name]()


def study(methods, **more):
    return {"task": "regression", "datasets": [DATA], "cv": {"folds": 2}, "methods": methods, **more}


def figures(results):
    rows = results.summary.itertuples()
    return {row.method: round(row.mean, 6) if row.status == "ok" else row.reason for row in rows}


def cached(config):
    return {job.name: count for job, count in api.dry_run(config)[1].items()}


def write(files):
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    importlib.invalidate_caches()


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Is the working folder. Its src and site-packages are on the import path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path / "src"), str(tmp_path / "site-packages"), *sys.path])
    before = set(sys.modules)
    yield tmp_path
    for name in set(sys.modules) - before:
        if str(tmp_path) in repr(sys.modules[name]):
            del sys.modules[name]


IMPORTS = {
    "plain": ("import inner", "inner.V"),
    "after_another": ("import os; import inner", "inner.V"),
    "one_line_try": ("try: import inner\nexcept ImportError: pass", "inner.V"),
    "by_name": ("from importlib import import_module", "import_module('in' + 'ner').V"),
    "builtin": ("", "__import__('inner').V"),
    "copied": ("from inner import V", "V"),
    "through_a_package": ("import parts", "parts.get()"),
    "once_missing": ("try: from later import V\nexcept ImportError: V = 1", "V"),
    "once_missing_part": (
        "try: from parts import later\nexcept ImportError: later = None",
        "later.V if later else 1",
    ),
    "by_path": ("import runpy", "runpy.run_path('scripts/value.py')['V']"),
    "by_spec": (
        "import importlib.util as u\nspec = u.spec_from_file_location('v', 'scripts/value.py')\n"
        "v = u.module_from_spec(spec)\nspec.loader.exec_module(v)",
        "v.V",
    ),
    "installed": ("import library", "library.V"),
    "through_an_installed_one": ("import wrapper", "wrapper.get()"),
    "pickled": ("import pickle", "pickle.loads(b'cinner\\nV\\n.')"),
    "file_at_import": ("with open('v.txt') as file: V = file.read()", "V"),
    "remembered": ("import shared", "shared.value()"),
    "remembered_for_another": ("import shared", "shared.value()"),
}
FILES = {
    "builtin_open": ("", "open('v.txt').read()"),
    "path_open": ("from pathlib import Path\nFILE = Path('v.txt').absolute()", "FILE.open().read()"),
    "local_import": ("def get():\n    from numpy import loadtxt\n    return loadtxt('v.txt')", "get()"),
    "descriptor": ("import os", "os.read(os.open('v.txt', os.O_RDONLY), 9)"),
    "in_a_thread": (
        "from concurrent.futures import ThreadPoolExecutor as Pool\nfrom pathlib import Path",
        "Pool(1).submit(Path('v.txt').read_text).result()",
    ),
    "listed": ("import glob", "len(glob.glob('tables/*'))"),
    "asked_about": ("import os", "open('later.txt').read() if os.path.exists('later.txt') else 1"),
    "only_asked_about": ("from pathlib import Path", "1 + Path('later.txt').is_file()"),
    "asked_by_a_library": (
        "def get():\n    try: return np.loadtxt('later.txt')\n    except OSError: return 1",
        "get()",
    ),
    "appending": (
        "def get(file):\n    file.seek(0)\n    return file.read()",
        "get(open('v.txt', 'a+'))",
    ),
    "once_absent": (
        "def get():\n    try: return open('later.txt').read()\n    except OSError: return 1",
        "get()",
    ),
}


def save_values(value):
    sources = ("src/inner.py", "src/parts/deep.py", "scripts/value.py", "site-packages/library/__init__.py")
    write(dict.fromkeys(sources, f"V = {value}") | {"v.txt": str(value), f"tables/{value}": ""})
    for path in sources:  # To a .pyc file, the same length and second mean the same source.
        os.utime(path, (1e9, 1e9))
    # An installed package does run from its .pyc files, and an installer gives its sources a new time.
    os.utime(sources[-1], (1e9 + value, 1e9 + value))


def test_every_way_to_import_a_module_or_read_a_file_is_seen(project, measure):
    save_values(1)
    write(
        {
            "src/parts/__init__.py": "def get():\n    from . import deep\n    return deep.V",
            "src/shared.py": "import functools\n@functools.cache\ndef value(): return open('v.txt').read()",
            "src/apart.py": constant(7),
            "site-packages/wrapper.py": "def get():\n    import inner\n    return inner.V",
        }
        | {f"src/m_{name}.py": constant(value, head) for name, (head, value) in IMPORTS.items()}
    )
    methods = {name: importlib.import_module(f"m_{name}").Constant() for name in IMPORTS}
    methods |= {name: from_notebook(value, head, name) for name, (head, value) in FILES.items()}
    methods["parameter"] = {
        "estimator": "sklearn.dummy.DummyRegressor",
        "params": {
            "strategy": "constant",
            "constant": {"object": "numpy.loadtxt", "params": {"fname": "v.txt", "ndmin": 1}},
        },
    }
    config = study(methods | {"apart": {"estimator": "apart.Constant"}})
    assert figures(measure(config)) == dict.fromkeys(methods, 1) | {"apart": 7}
    assert set(cached(config).values()) == {2}

    save_values(2)
    write({"src/later.py": "V = 2", "src/parts/later.py": "V = 2", "later.txt": "2"})
    assert cached(config) == dict.fromkeys(methods, 0) | {"apart": 2}
    assert figures(measure(config)) == dict.fromkeys(methods, 2) | {"apart": 7}


def test_beside_a_config_only_the_files_that_were_imported_count(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    head = "from importlib import import_module"
    write({"mine.py": constant("import_module('parts.answer').V", head), "parts/answer.py": "V = 1"})
    config = study({"Mine": {"estimator": "mine.Constant"}})
    first = measure(config)
    write({"plot.py": "import matplotlib"})
    assert cached(config) == {"Mine": 2}
    write({"parts/answer.py": "V = 2"})
    second = measure(config)
    assert (figures(first), figures(second)) == ({"Mine": 1}, {"Mine": 2})
    before, after = (results.manifest["method_code"]["Mine"] for results in (first, second))
    assert [part for part in after if before[part] != after[part]] == ["the file parts/answer.py"]
    write({"parts/answer.py": "V = 1"})
    assert cached(config) == {"Mine": 2}, "undoing an edit costs no fit"


@pytest.mark.parametrize("start", ["Path(__file__).parent", "Path(__file__).parents[1]", "Path.cwd().parent"])
def test_a_copy_of_a_study_reads_its_own_files(start, tmp_path, monkeypatch, measure):
    source = constant(f"({start} / 'v.txt').read_text()", "from pathlib import Path")
    config = study({"M": {"estimator": "mine.Constant"}})
    for value in "12":
        home = tmp_path / value
        write({home / "code/mine.py": source, home / "code/v.txt": value, home / "v.txt": value})
        monkeypatch.chdir(home / "code")
        assert figures(measure(config)) == {"M": int(value)}
        assert cached(config) == {"M": 2}


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="no /dev/shm")
def test_a_file_in_shared_memory_counts(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    config = study({"M": {"estimator": "mine.Constant"}})
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as file:
        write({"mine.py": constant(f"open({file.name!r}).read()"), file.name: "1"})
        measure(config)
        write({file.name: "2"})
        assert cached(config) == {"M": 0}


def test_a_module_whose_reader_cannot_be_watched_is_not_cached(tmp_path, monkeypatch, measure, caplog):
    monkeypatch.chdir(tmp_path)
    sources = {
        "arrow.py": constant("csv.read_csv('v.csv')['v'][0].as_py()", "from pyarrow import csv"),
        "frame.py": constant("read_v()", "import pandas\ndef read_v(): return pandas.read_csv('v.csv').v[0]"),
    }
    write(sources | {"v.csv": "v\n1\n"})
    config = study({name: {"estimator": f"{name}.Constant"} for name in ("arrow", "frame")})
    assert figures(measure(config)) == {"arrow": 1, "frame": 1}
    assert cached(config) == {"arrow": 0, "frame": 2}
    assert "arrow is not cached, because arrow.py uses read_csv" in caplog.text


def test_code_that_starts_a_program_or_takes_the_whole_environment_is_not_cached(project, measure, caplog):
    sources = {
        "src/copying.py": constant("os.environ.copy().get('NOT_SET_YET', 1)", "import os"),
        "src/starting.py": constant("subprocess.check_output('echo 1', shell=True)", "import subprocess"),
    }
    write(sources)
    config = study({name: {"estimator": f"{name}.Constant"} for name in ("copying", "starting")})
    assert figures(measure(config)) == {"copying": 1, "starting": 1}
    assert cached(config) == {"copying": 0, "starting": 0}
    assert "starting is not cached, because its code starts another program" in caplog.text


def test_the_environment_counts_and_a_fits_own_scratch_files_do_not(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARPM_BENCH_SHIFT", "1")
    scratch = (
        "def get():\n    try: open('memo')\n    except OSError: open('memo', 'w')\n"
        "    np.save('s.npy', np.random.rand())\n    np.load('s.npy')\n    return 5"
    )
    write({"mine.py": constant("settings['ARPM_BENCH_SHIFT']", "from os import environ as settings")})
    write({"scratch.py": constant("get()", scratch)})
    config = study({"Mine": {"estimator": "mine.Constant"}, "Scratch": {"estimator": "scratch.Constant"}})
    measure(config)
    monkeypatch.setenv("ARPM_BENCH_SHIFT", "2")
    assert cached(config) == {"Mine": 0, "Scratch": 2}
    assert figures(measure(config)) == {"Mine": 2, "Scratch": 5}


def test_a_module_that_is_saved_after_planning_is_stored_as_the_worker_found_it(project, measure):
    @contextmanager
    def saving():
        write({"src/library.py": constant(22)})
        yield None

    write({"src/library.py": constant(1)})
    config = study({"M": {"estimator": "library.Constant"}})
    assert figures(measure(config, progress=saving())) == {"M": 22}
    assert cached(config) == {"M": 2}
    write({"src/library.py": constant(1)})
    assert cached(config) == {"M": 0}

    # Half of the cell is cached, and the other half would come from other code.
    write({"src/library.py": constant(22)})

    @contextmanager
    def saving_later():
        yield lambda progress: write({"src/library.py": constant(333)})

    mixed = measure(config, repeats=2, progress=saving_later())
    assert "the module library changed during the run" in figures(mixed)["M"]


def test_the_files_of_a_metric_that_tunes_count(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    write({"own.py": "def gap(y, p):\n    return abs(p[0] - __import__('aim').V)"})
    grid = {"strategy": ["constant"], "constant": [1, 2]}
    metric = {"object": "own.gap", "needs": "values", "better": "lower"}
    config = study({"M": {"estimator": "sklearn.dummy.DummyRegressor", "grid": grid}}, metric=metric)
    config["cv"] |= {"inner_folds": 2}
    for aim in (1, 2):
        write({"aim.py": f"V = {aim}"})
        assert figures(measure(config)) == {"M": 0}


def test_the_files_of_a_splitter_and_a_generator_count(tmp_path, monkeypatch, measure):
    monkeypatch.chdir(tmp_path)
    source = (
        "import numpy as np\nfrom importlib import import_module\n"
        "def make(): return np.arange(8.)[:, None], np.arange(8.) * import_module('sizes').STEP\n"
        "class Last:\n    def split(self, X, y, groups): yield [0, 1], [import_module('sizes').ROW]"
    )
    config = {
        "task": "regression",
        "datasets": [{"name": "line", "generator": {"object": "own.make"}}],
        "cv": {"splitter": {"object": "own.Last"}},
        "methods": {"Mean": {"estimator": "sklearn.dummy.DummyRegressor"}},
    }
    for step, row in ((1, 7), (2, 7), (2, 5)):
        write({"own.py": source, "sizes.py": f"STEP, ROW = {step}, {row}"})
        assert figures(measure(config)) == {"Mean": step * (row - 0.5)}
