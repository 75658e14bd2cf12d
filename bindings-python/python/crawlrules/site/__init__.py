"""The command's jobs: check live URLs, audit a crawl export, or replay access logs.

Each takes the command's options as keywords, and lets other threads run meanwhile. `progress` says whether
to draw a bar on long work. By default one is drawn in a terminal or a notebook.
"""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, TypeAlias, TypeVar

from .. import _native
from ._progress import Bar
from ._report import Finding, Record, Report, with_keywords

__all__ = ["Finding", "Record", "Report", "audit", "check", "logs"]

_Path: TypeAlias = str | PathLike[str]
_Item = TypeVar("_Item", bound=_Path)
#: Names that pandas users type, and the web does not know.
_PYTHON_ENCODINGS = {"latin-1": "latin1", "latin_1": "latin1", "utf-8-sig": "utf-8"}


def check(
    urls: Iterable[str] | str | PathLike[str],
    *,
    agent: str = "Googlebot",
    profile: str | None = None,
    user_agent: str = _native.USER_AGENT,
    headers: Mapping[str, str] | None = None,
    concurrency: int = 4,
    rate: float | None = None,
    retries: int = _native.DEFAULT_RETRIES,
    proxy: str | None = None,
    timeout: float = _native.DEFAULT_TIMEOUT,
    max_wait: float = _native.DEFAULT_MAX_WAIT,
    private: bool = False,
    progress: bool | None = None,
) -> Report:
    """Fetches URLs as a crawler would. `urls` is one URL, several, or the `Path` of a list of them.

    A KeyboardInterrupt has what was finished as its `report`.
    """
    given, listed = ([], urls) if isinstance(urls, PathLike) else (_several(urls), None)
    return _run(
        _native.check,
        progress,
        urls=given,
        list=listed,
        agent=agent,
        profile=profile,
        user_agent=user_agent,
        headers=list((headers or {}).items()),
        concurrency=concurrency,
        rate=rate,
        retries=retries,
        proxy=proxy,
        timeout=timeout,
        max_wait=max_wait,
        private=private,
    )


def audit(
    file: _Path,
    robots: _Path | None = None,
    *,
    origin: Iterable[str] | str | None = None,
    urls: _Path | None = None,
    agent: str = "Googlebot",
    profile: str | None = None,
    url_column: str | None = None,
    status_column: str | None = None,
    redirect_column: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    progress: bool | None = None,
) -> Report:
    """Judges a CSV, TSV, xlsx or JSON Lines export, with no request. `robots` and `urls` name files too."""
    return _run(
        _native.audit,
        progress,
        file=file,
        robots=robots,
        origin=_several(origin),
        urls=urls,
        agent=agent,
        profile=profile,
        url_column=url_column,
        status_column=status_column,
        redirect_column=redirect_column,
        encoding=_PYTHON_ENCODINGS.get(encoding or "", encoding),
        sheet=sheet,
    )


def logs(
    files: Iterable[_Path] | _Path,
    origin: str | None = None,
    *,
    google_ips: Iterable[_Path] | _Path | None = None,
    profile: str | None = None,
    progress: bool | None = None,
) -> Report:
    """Replays Googlebot's requests from access logs, gzipped or not, in any order."""
    return _run(
        _native.logs,
        progress,
        files=_several(files),
        origin=origin,
        google_ips=_several(google_ips),
        profile=profile,
    )


def _several(items: Iterable[_Item] | _Item | None) -> list[Any]:
    if items is None:
        return []
    return [items] if isinstance(items, str | PathLike) else list(items)


def _run(job: Callable[..., _native.Report], progress: bool | None, **options: Any) -> Report:
    try:
        with Bar(progress) as bar:
            return Report(job(options, bar.show))
    except KeyboardInterrupt as interrupt:
        if partial := vars(interrupt).get("report"):
            vars(interrupt).update(report=Report(partial))
        raise
    except ValueError as error:
        raise ValueError(with_keywords(str(error))) from None
