"""The visit loop, run with a real client."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

import httpx

from . import _httpx
from ._batch import Batch
from ._exchange import Exchange
from ._native import DEFAULT_MAX_WAIT, DEFAULT_TIMEOUT, Crawler, Visit, crawler_name

if TYPE_CHECKING:
    import requests

DEFAULT_CONCURRENCY = 8


def inspect(
    url: str,
    agent: str | None = None,
    *,
    profile: str | None = None,
    crawler: Crawler | None = None,
    client: httpx.Client | requests.Session | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_wait: float | None = DEFAULT_MAX_WAIT,
    private: bool = False,
) -> Visit:
    """Fetches robots.txt, the page and each hop, and returns the finished visit.

    `agent` is whose rules apply, Googlebot's unless it or `crawler` is given. It is not sent: set
    User-Agent in `headers` or on `client`. `timeout` is the most seconds for each request, from
    look-up to last byte. Past `max_wait` seconds of waiting for pace, the visit ends with no verdict
    and a `retry_at`. `private` lets hops reach private addresses from a host with a public-looking name.

    What the site does wrong becomes a verdict. Any other error, such as a dead proxy, is raised.
    """
    _check_timeout(timeout)
    visit = _crawler_for(agent, profile, crawler).visit(url, max_wait=max_wait, private=private)
    with _blocking_fetch(client, headers or {}) as fetch, visit:
        while (step := visit.next(time.time())).action != "done":
            if step.action == "wait":
                time.sleep(max(step.until - time.time(), 0))
            else:
                exchange = Exchange(step, timeout)
                exchange.report(visit, exchange.run(fetch))
    return visit


async def inspect_async(
    url: str,
    agent: str | None = None,
    *,
    profile: str | None = None,
    crawler: Crawler | None = None,
    client: httpx.AsyncClient | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_wait: float | None = DEFAULT_MAX_WAIT,
    private: bool = False,
) -> Visit:
    """`inspect` for asyncio. If it is cancelled while it fetches robots.txt, another visit takes over."""
    _check_timeout(timeout)
    if not isinstance(client, httpx.AsyncClient | None):
        raise TypeError(f"client must be an httpx.AsyncClient, not {type(client).__name__}")
    visit = _crawler_for(agent, profile, crawler).visit(url, max_wait=max_wait, private=private)
    async with contextlib.nullcontext(client) if client else _httpx.new_client(httpx.AsyncClient) as opened:
        with visit:
            while (step := visit.next(time.time())).action != "done":
                if step.action == "wait":
                    await asyncio.sleep(step.until - time.time())
                    continue
                exchange, failure = Exchange(step, timeout), None
                try:
                    await _httpx.fetch_async(opened, headers or {}, exchange)
                except Exception as error:
                    failure = error
                exchange.report(visit, failure)
    return visit


def inspect_many(
    urls: Iterable[str],
    agent: str | None = None,
    *,
    concurrency: int = DEFAULT_CONCURRENCY,
    profile: str | None = None,
    crawler: Crawler | None = None,
    client: httpx.Client | requests.Session | None = None,
    headers: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    max_wait: float | None = DEFAULT_MAX_WAIT,
    private: bool = False,
) -> list[Visit | Exception]:
    """`inspect` for each URL, `concurrency` at a time, with one Crawler. The results are in the URLs' order.

    Where `inspect` would raise, as for a URL with no scheme, the exception takes that visit's place.
    """
    _check_timeout(timeout)
    if isinstance(urls, str | bytes):
        raise TypeError("urls must be a collection of URLs: for one, call inspect")
    if concurrency < 1:
        raise ValueError(f"concurrency must be at least 1, not {concurrency}")
    shared = _crawler_for(agent, profile, crawler)
    visits: dict[int, Visit] = {}
    errors: dict[int, Exception] = {}
    for place, url in enumerate(urls):
        try:
            visits[place] = shared.visit(url, max_wait=max_wait, private=private)
        except (TypeError, ValueError) as error:
            errors[place] = error
    # Threads, not tasks, so that it also works where an event loop is already running, as in a notebook.
    with _blocking_fetch(client, headers or {}) as fetch:
        errors |= Batch(visits, fetch, timeout, concurrency).run()
    results = visits | errors
    return [results[place] for place in range(len(results))]


@contextlib.contextmanager
def _blocking_fetch(client: object, headers: Mapping[str, str]) -> Iterator[Callable[[Exchange], None]]:
    if client is None:
        with _httpx.new_client(httpx.Client) as own:
            yield functools.partial(_httpx.fetch, own, headers)
    elif isinstance(client, httpx.Client):
        yield functools.partial(_httpx.fetch, client, headers)
    elif "requests" in sys.modules and isinstance(client, sys.modules["requests"].Session):
        from . import _requests

        yield functools.partial(_requests.fetch, client, headers)
    else:
        raise TypeError(
            f"client must be an httpx.Client or a requests.Session, not {type(client).__name__}"
            " (an httpx.AsyncClient goes to inspect_async)"
        )


def _crawler_for(agent: str | None, profile: str | None, crawler: Crawler | None) -> Crawler:
    if crawler is None:
        return Crawler("Googlebot" if agent is None else agent, profile)
    if agent is not None and crawler_name(agent).lower() != crawler.agent.lower():
        raise ValueError(f"agent is {agent!r}, but the crawler was made for {crawler.agent!r}")
    if profile is not None and profile != crawler.profile:
        raise ValueError(f"profile is {profile!r}, but the crawler was made with '{crawler.profile}'")
    return crawler


def _check_timeout(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout}")
