"""A Polars Series in, a DataFrame out. Neither NumPy nor pyarrow is needed."""

from typing import Any

import polars as pl

from .._native import Positions
from ._library import Column, Field


def read(column: Any) -> Column:
    if not isinstance(column, pl.Series):
        raise TypeError(f"expected a Series, not {type(column).__name__}: use map_batches in an expression")
    # Polars exports these types in forms of its own, which are not Arrow's.
    if column.dtype in (pl.Object, pl.Null):
        return column.to_list(), None
    return column.cast(pl.Float64) if column.dtype.is_integer() else column, None


def table(fields: list[Field], positions: Positions, inputs: list[Any]) -> pl.DataFrame:
    rows = pl.Series(positions)
    return pl.DataFrame(
        pl.Series(name, values, pl.Enum(categories) if categories else pl.UInt32).gather(rows)
        for name, values, categories in fields
    )
