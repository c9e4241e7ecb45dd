"""From a config's entry to a data set."""

import io
import os
from pathlib import Path

import numpy as np

from arpm_bench.data import catalogue
from arpm_bench.data.dataset import Dataset
from arpm_bench.data.facts import facts
from arpm_bench.data.generators import parity
from arpm_bench.data.source import Source
from arpm_bench.data.text import read_text
from arpm_bench.errors import InputError, UnavailableError


def load(source: Source) -> Dataset:
    if not source.in_catalogue:
        raise InputError(f"{source.name}: only catalogue sets can be read. Name one of those.")
    catalogue.require(source.name)
    bits = catalogue.parity_bits(source.name)
    dataset = parity(bits) if bits else _named(source.name)
    for fact, value in source.expect.items():
        if (found := facts(dataset)[fact]) != value:
            raise InputError(f"{source.name}: {fact} is {found}, not {value}. Correct `expect`.")
    return dataset


def _named(name: str) -> Dataset:
    entry = catalogue.contents().sets[name]
    if entry.package:
        header, *rows = (line.split(",") for line in read_text(catalogue.table_path(name)).splitlines())
        X, labels = np.array([row[:-1] for row in rows], dtype=float), [row[-1] for row in rows]
        features = header[:-1]
    else:
        X, labels = _mirrored(name, entry.upstream)
        features = [f"x{number}" for number in range(1, X.shape[1] + 1)]
    numeric = all(label.lstrip("-").isdigit() for label in labels)
    classes = sorted(set(labels), key=int if numeric else str)
    y = np.array([classes.index(label) for label in labels])
    return Dataset(name, X, y, tuple(classes), tuple(features), credit=entry.credit, oddities=entry.oddities)


def _mirrored(name: str, upstream: catalogue.Upstream) -> tuple[np.ndarray, list[str]]:
    paths = [Path(os.environ.get("ARPM_BENCH_MIRROR", ""), file) for file in upstream.files]
    if not all(path.is_file() for path in paths):
        raise UnavailableError(f"{name}: set ARPM_BENCH_MIRROR to a folder with {upstream.files[0]}.")
    text = "\n".join(map(read_text, paths))
    if upstream.files[0].startswith("libsvm/"):
        from sklearn.datasets import load_svmlight_file

        X, y = load_svmlight_file(io.BytesIO(text.encode()), zero_based=False)
        return X.toarray(), [f"{label:g}" for label in y]
    rows = [line.split("," if "," in line else None) for line in text.splitlines() if line[:1] not in "S"]
    values = [[upstream.codes.get(cell, cell or upstream.fill) for cell in row[:-1]] for row in rows]
    return np.array(values, dtype=float), [row[-1] for row in rows]
