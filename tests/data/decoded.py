"""A data set as plain Python values, to compare with what a test wrote."""

import math


def rows(dataset):
    """Each row's features and then its class. None is a missing value."""

    def cell(index, value):
        if math.isnan(value):
            return None
        return dataset.levels[index][int(value)] if index in dataset.levels else value

    return [
        [*(cell(index, value) for index, value in enumerate(row)), dataset.classes[code]]
        for row, code in zip(dataset.X.tolist(), dataset.y, strict=True)
    ]
