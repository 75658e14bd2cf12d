"""Any iterable in, a dictionary of lists out."""

from typing import Any

from .._native import Positions
from ._library import Column, Field


def read(column: Any) -> Column:
    return column, None


def table(fields: list[Field], positions: Positions, inputs: list[Any]) -> dict[str, list[Any]]:
    return {name: positions.pick(values) for name, values, _ in fields}
