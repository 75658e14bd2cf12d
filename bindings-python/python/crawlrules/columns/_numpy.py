"""A NumPy array in, a dictionary of arrays out."""

from typing import Any

import numpy as np

from .._native import Positions
from ._library import Column, Field


def read(column: Any) -> Column:
    if column.dtype.kind in "iuf":
        return np.ma.filled(column.astype(np.float64, copy=False), np.nan), None
    holds_objects = column.dtype == object and not np.ma.is_masked(column)
    return column.flat if holds_objects else column.tolist(), None


def table(fields: list[Field], positions: Positions, inputs: list[Any]) -> dict[str, Any]:
    rows = np.asarray(positions, np.intp)
    return {
        name: np.array(values, object if categories else np.float64).take(rows)
        for name, values, categories in fields
    }
