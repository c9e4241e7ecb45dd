"""Imputing, encoding and scaling, fitted on the training rows alone."""

from collections.abc import Collection

import numpy as np

from arpm_bench.models.arrays import Floats
from arpm_bench.models.scaling import MinMax, Standard


def prepare(train: Floats, test: Floats, text_columns: Collection[int], scale: str) -> tuple[Floats, Floats]:
    """The numeric columns, with the median for a missing value; then the text columns, one-hot."""
    if text_columns or np.isnan(train).any() or np.isnan(test).any():
        train, test = _fill_and_encode(train, test, sorted(text_columns))
    if scale == "none":
        return train, test
    scaler = Standard.of(train) if scale == "standard" else MinMax.of(train)
    return scaler(train), scaler(test)


def _fill_and_encode(train: Floats, test: Floats, text: list[int]) -> tuple[Floats, Floats]:
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.preprocessing import OneHotEncoder

    numeric = np.delete(np.arange(train.shape[1]), text).tolist()
    transformer = make_column_transformer(
        (SimpleImputer(strategy="median", keep_empty_features=True), numeric),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), text),
    )
    return np.ascontiguousarray(transformer.fit_transform(train)), transformer.transform(test)
