"""Real files from UCI, LIBSVM, KEEL and OpenML, against other readers."""

import arff
import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file

from arpm_bench.data.loading import load
from arpm_bench.data.source import Source
from tests.data.decoded import rows

SHAPES = {
    "keel/appendicitis.dat": (106, 7, 2),
    "uci/00225/Indian Liver Patient Dataset (ILPD).csv": (583, 10, 2),
    "uci/00252/pop_failures.dat": (540, 20, 2),
    "uci/00267/data_banknote_authentication.txt": (1372, 4, 2),
    "uci/breast-cancer-wisconsin/breast-cancer-wisconsin.data": (699, 10, 2),
    "uci/glass/glass.data": (214, 10, 6),
    "uci/heart-disease/processed.cleveland.data": (303, 13, 5),
    "uci/liver-disorders/bupa.data": (345, 6, 2),
    "uci/wine/wine.data": (178, 13, 3),
}


def files(folder):
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    assert found
    return found


def test_delimited_files_agree_with_pandas(mirror):
    paths = [path for path in files(mirror) if path.relative_to(mirror).parts[0] not in ("libsvm", "openml")]
    assert [path.relative_to(mirror).as_posix() for path in paths] == list(SHAPES)
    for path, shape in zip(paths, SHAPES.values(), strict=True):
        dataset = load(Source(path=path, target=1 if path.stem == "wine" else None))
        assert (*dataset.X.shape, len(dataset.classes)) == shape, path
        layout = {"header": None}
        if path.stem == "pop_failures":  # pandas 2 rounds its long decimals otherwise than Python.
            layout = {"sep": r"\s+", "converters": dict.fromkeys(range(2, 20), float)}
        frame = pd.read_csv(path, comment="@", na_values="?", **layout)
        classes = frame.pop(frame.columns[0 if path.stem == "wine" else -1]).astype(str)
        expected = frame.astype(object).where(frame.notna(), None).assign(y=classes)
        assert rows(dataset) == expected.to_numpy().tolist(), path


def test_libsvm_files_agree_with_scikit_learn(mirror):
    for path in files(mirror / "libsvm"):
        dataset = load(Source(path=path))
        X, y = load_svmlight_file(path, zero_based=False)
        assert np.array_equal(dataset.X, X.toarray()), path
        assert np.array_equal(np.array(dataset.classes, dtype=float)[dataset.y], y), path


def test_arff_files_agree_with_liac_arff(mirror):
    for path in files(mirror / "openml"):
        dataset = load(Source(path=path))
        theirs = arff.loads(path.read_text(encoding="utf-8"))
        assert [*dataset.features, dataset.target] == [name for name, _ in theirs["attributes"]], path
        expected = [[*row, y if isinstance(y, str) else f"{y:g}"] for *row, y in theirs["data"]]
        assert rows(dataset) == expected, path
