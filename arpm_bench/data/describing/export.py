"""A data set as plain CSV."""

import csv
from typing import TextIO

import numpy as np

from arpm_bench.data.columns.numerals import spell
from arpm_bench.data.dataset import Dataset


def write_csv(dataset: Dataset, stream: TextIO) -> None:
    """Write a header and the rows as read, with the target last and nothing for a missing value."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow([*dataset.features, dataset.target])
    for values, y in zip(dataset.X, dataset.y, strict=True):
        cells = list(map(spell, values.tolist()))
        for index, levels in dataset.levels.items():
            cells[index] = "" if np.isnan(values[index]) else levels[int(values[index])]
        writer.writerow([*cells, dataset.classes[y] if dataset.classes else spell(y)])
