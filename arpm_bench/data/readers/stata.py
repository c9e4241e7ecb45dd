"""Stata's .dta files."""

from collections import Counter
from collections.abc import Collection, Mapping
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from arpm_bench.data import limits
from arpm_bench.data.columns.numerals import parse, spell
from arpm_bench.data.readers.binary import parsing, text_or_gap
from arpm_bench.data.table import Columns, FileColumn, Part
from arpm_bench.text import quoted


def read_stata(data: bytes, origin: str, missing: Collection[str]) -> Columns:
    """Read a data set. A variable is text if most of its values have labels, and else a number."""
    with parsing(origin, "Stata"):
        # pandas would refuse a label that is given to two values, which Stata allows.
        reader: Any = pd.read_stata(BytesIO(data), convert_categoricals=False, iterator=True)
        with reader:
            frame = reader.read()
            label_sets = [reader.value_labels().get(name, {}) for name in reader._lbllist]
        limits.check_shape(len(frame), len(frame.columns), origin)
        columns = []
        warnings = []
        for (name, values), labels in zip(frame.items(), label_sets, strict=True):
            codes = sorted(values.dropna().unique().tolist()) if labels else []
            labelled = [code for code in codes if code in labels]
            if 2 * len(labelled) > len(codes):
                columns.append(_column(name, _categories(values, codes, labels)))
                continue
            columns.append(_column(name, values))
            if doubtful := [code for code in labelled if code not in map(parse, missing)]:
                warnings.append(
                    f"the column {quoted(name)} is read as numbers, though {spell(doubtful[-1])} is labelled "
                    f"{quoted(labels[doubtful[-1]])}. If that stands for no value, list it under `missing`."
                )
    return Columns(
        tuple(columns), (Part(origin, range(1, len(frame) + 1), ", row "),), warnings=tuple(warnings)
    )


def _categories(values: pd.Series, codes: list[float], labels: Mapping[float, str]) -> pd.Series:
    """Name the values by their labels, in the order of their codes: "no answer (8)" if two share one."""
    names = {code: labels.get(code, spell(code)) for code in codes}
    uses = Counter(names.values())
    distinct = [name if uses[name] == 1 else f"{name} ({spell(code)})" for code, name in names.items()]
    return pd.Series(pd.Categorical(values, codes, ordered=True).rename_categories(distinct))


def _column(name: str, values: pd.Series) -> FileColumn:
    if pd.api.types.is_numeric_dtype(values):
        return FileColumn(name, values.to_numpy(np.float64), typed=values)
    cells = [np.nan if pd.isna(value) else text_or_gap(str(value)) for value in values]
    return FileColumn(name, cells, categorical=True, typed=values)
