"""What each library's module provides."""

from typing import Any, Protocol, TypeAlias

from .._native import Positions

Column: TypeAlias = tuple[Any, Any]
"""Arrow data, a buffer of doubles or an iterable; then None, or each row's place in it as int32."""

Field: TypeAlias = tuple[str, list[Any], list[str] | None]
"""A name, its value in each distinct row and, unless the values are numbers, its categories."""


class Library(Protocol):
    def read(self, column: Any) -> Column: ...

    def table(self, fields: list[Field], positions: Positions, inputs: list[Any]) -> Any: ...
