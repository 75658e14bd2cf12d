"""Verdicts and robots.txt answers for whole columns: lists, NumPy, pandas, Polars and Arrow.

The result is a table of the input's own library, in the input's order. Only that library is imported.
"""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, cast

from .. import _native
from ._library import Column, Library

__all__ = ["check", "classify"]

_MODULES = {"numpy": "._numpy", "pandas": "._pandas", "polars": "._polars", "pyarrow": "._arrow"}


def classify(
    statuses: Any = None, errors: Any = None, *, domain: str | None = None, from_log: bool = False
) -> Any:
    """The verdict's fields for each row of a column of statuses, one of errors, or both.

    A row that cannot be judged has the outcome "unknown" and a `reason`. Numeric errors need their
    `domain`: "curl", "errno" or "getaddrinfo". With `from_log`, 444 and 499 mean that no response was sent.
    """
    given = [column for column in (statuses, errors) if column is not None]
    fields, positions = _native.classify_column(_read(statuses), _read(errors), domain, from_log)
    return _library(given[0]).table(fields, positions, given)


def check(
    urls: Any,
    robots: _native.Robots | Mapping[str, _native.Robots | str | bytes | None],
    *,
    agent: str | None = None,
    profile: str | None = None,
) -> Any:
    """For each URL, `robots` ("allowed", "blocked" or "unknown"), `robots_line` and `robots_reason`.

    One Robots answers for every URL, whatever its origin. A mapping gives each origin a Robots or a file's
    body, and other origins are "unknown". Bodies are compiled for `agent` (Googlebot) and `profile`.
    """
    library = _library(urls)
    return library.table(*_native.check_column(library.read(urls), robots, agent, profile), [urls])


def _read(column: Any) -> Column | None:
    return None if column is None else _library(column).read(column)


def _library(column: Any) -> Library:
    packages = [kind.__module__.partition(".")[0] for kind in type(column).__mro__]
    if "dask" in packages:
        raise TypeError("expected a column in memory: use map_partitions on a Dask column")
    if isinstance(column, Mapping) or len(getattr(column, "shape", [0])) != 1:
        raise TypeError(f"expected one column, not a whole {type(column).__name__}")
    module = next((_MODULES[package] for package in packages if package in _MODULES), "._lists")
    return cast(Library, import_module(module, __name__))
