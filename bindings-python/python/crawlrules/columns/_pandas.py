"""A pandas Series, Index or array in, a DataFrame out. pyarrow is used only if it holds the column."""

from typing import Any

import numpy as np
import pandas as pd

from .._native import Positions
from ._library import Column, Field


def read(column: Any) -> Column:
    values = getattr(column, "array", column)
    if isinstance(values, pd.Categorical):
        return read(values.categories)[0], values.codes.astype(np.int32)
    if isinstance(values, pd.arrays.ArrowExtensionArray):
        return values.__arrow_array__(), None
    if values.dtype.kind in "iuf":
        return values.to_numpy(np.float64, na_value=np.nan), None
    return np.asarray(values, object).flat, None


def table(fields: list[Field], positions: Positions, inputs: list[Any]) -> Any:
    indexes = [column.index for column in inputs if isinstance(column, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise ValueError("the statuses and the errors have different indexes: align them first")
    rows = np.asarray(positions, np.intp)
    columns = {
        name: pd.array(values, pd.CategoricalDtype(categories) if categories else "UInt32").take(rows)
        for name, values, categories in fields
    }
    return pd.DataFrame(columns, index=indexes[0] if indexes else None, copy=False)
