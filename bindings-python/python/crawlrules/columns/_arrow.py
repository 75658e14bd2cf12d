"""A pyarrow array in, a Table out."""

from typing import Any

import pyarrow as pa

from .._native import Positions
from ._library import Column, Field


def read(column: Any) -> Column:
    return column, None


def table(fields: list[Field], positions: Positions, inputs: list[Any]) -> Any:
    distinct = pa.table({name: _array(values, categories) for name, values, categories in fields})
    return distinct.take(pa.array(positions))


def _array(values: list[Any], categories: list[str] | None) -> Any:
    if categories is None:
        return pa.array(values, pa.uint32())
    codes = [None if value is None else categories.index(value) for value in values]
    return pa.DictionaryArray.from_arrays(pa.array(codes, pa.int8()), categories)
