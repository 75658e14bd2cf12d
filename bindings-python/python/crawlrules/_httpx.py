"""Fetching with httpx, blocking or not."""

import asyncio
import contextlib
import copy
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import httpx

from ._exchange import Exchange
from ._guards import PrivateAddressError, request_headers, require_public_address, require_public_name
from ._native import BodyReader

_Client = TypeVar("_Client", httpx.Client, httpx.AsyncClient)

_MOST_RESENDS = 3
_STOCK_AGENT = f"python-httpx/{httpx.__version__}"


def fetch(client: httpx.Client, headers: Mapping[str, str], exchange: Exchange) -> None:
    watch = _ConnectionWatch(exchange)

    def trace(event: str, info: dict[str, Any]) -> None:
        if not watch.has_started and (host := watch.start(event, info)):
            require_public_name(host)
        try:
            watch.see(event, info)
        except PrivateAddressError:
            info["return_value"].close()
            raise

    client, request = _prepare(client, headers, exchange, trace, _hide_location)
    response = None
    while response is None and exchange.seconds_left > 0:
        with _sending_again(exchange, watch):
            response = client.send(request, stream=True, follow_redirects=False)
    if response is None:
        raise TimeoutError
    with contextlib.closing(response):
        # An HTTP/2 connection carries other requests too, so it must not be shut down.
        if response.http_version != "HTTP/2" and (stream := response.extensions.get("network_stream")):
            exchange.socket = stream.get_extra_info("socket")
        if reader := _begin(exchange, response):
            exchange.read(reader, response.iter_raw())


async def fetch_async(client: httpx.AsyncClient, headers: Mapping[str, str], exchange: Exchange) -> None:
    watch = _ConnectionWatch(exchange)

    def follow_clock() -> None:
        if not deadline.expired():
            deadline.reschedule(asyncio.get_running_loop().time() + exchange.seconds_left)

    async def trace(event: str, info: dict[str, Any]) -> None:
        if not watch.has_started:
            host = watch.start(event, info)
            follow_clock()
            if host:
                await asyncio.to_thread(require_public_name, host)
        try:
            watch.see(event, info)
        except PrivateAddressError:
            await info["return_value"].aclose()
            raise

    async def hide_location(response: httpx.Response) -> None:
        _hide_location(response)

    client, request = _prepare(client, headers, exchange, trace, hide_location)
    async with asyncio.timeout(None) as deadline:
        response = None
        while response is None:
            follow_clock()
            with _sending_again(exchange, watch):
                response = await client.send(request, stream=True, follow_redirects=False)
        async with contextlib.aclosing(response):
            if reader := _begin(exchange, response):
                async for chunk in response.aiter_raw():
                    if not reader.feed(chunk):
                        break


def _prepare(
    client: _Client,
    headers: Mapping[str, str],
    exchange: Exchange,
    trace: Callable[..., object],
    response_hook: Callable[..., object],
) -> tuple[_Client, httpx.Request]:
    """The request, and a copy of the client that shares its connections but not its cookies or hooks."""
    trusted = exchange.step.send_credentials
    client = copy.copy(client)
    client.cookies = httpx.Cookies(client.cookies if trusted else None)
    # A request hook may sign the request. A response hook may read the body without bound, or raise on a 3xx.
    request_hooks = client.event_hooks["request"] if trusted else []
    client.event_hooks = {"request": request_hooks, "response": [response_hook]}
    if not trusted:
        client.auth = httpx.Auth()
    # The pool gives up before the deadline does, so that a queue on our side is not taken for a slow site.
    timeout = httpx.Timeout(exchange.timeout, pool=exchange.timeout / 4)
    url = httpx.URL(exchange.step.url)
    # To write Host itself, httpx would decode the name, and refuse those that only IDNA 2003 allows.
    sent = {
        "host": url.netloc.decode(),
        **request_headers(client.headers, _STOCK_AGENT, headers, exchange.step),
    }
    return client, httpx.Request(
        "GET",
        url,
        headers=sent,
        cookies=client.cookies,
        extensions={"timeout": timeout.as_dict(), "trace": trace},
    )


@contextlib.contextmanager
def _sending_again(exchange: Exchange, watch: "_ConnectionWatch") -> Iterator[None]:
    """Swallows what is no fault of the site's: a full pool, or a reused connection closed as we sent."""
    try:
        yield
    except httpx.PoolTimeout:
        if exchange.seconds_left > 0:
            exchange.start_clock()
    except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError):
        if not watch.is_reused or watch.resends == _MOST_RESENDS:
            raise
        watch.resends += 1
        watch.has_started = watch.is_reused = False


def _hide_location(response: httpx.Response) -> None:
    """httpx parses Location even when it follows no redirect, and raises if it cannot."""
    response.extensions = {**response.extensions, "crawlrules_headers": response.headers.raw}
    response.headers.pop("location", None)


def _begin(exchange: Exchange, response: httpx.Response) -> BodyReader | None:
    """Takes the head, and gives a reader if the body is unread. A mock or a cache has decoded it."""
    is_read = response.is_stream_consumed
    reader = exchange.begin(response.status_code, response.extensions["crawlrules_headers"], decoded=is_read)
    if is_read:
        reader.feed(response.content)
    return None if is_read else reader


class _ConnectionWatch:
    """Follows httpcore's `trace` events, which are the only view of a connection before it is used."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        url = httpx.URL(exchange.step.url)
        self._target = (url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80))
        self.has_started = self.is_reused = False
        self.resends = 0
        self._is_direct = False
        self._failure: Exception | None = None

    def start(self, event: str, info: dict[str, Any]) -> str | None:
        """Takes the first event, which ends the wait for the pool. Returns the host if it must be public."""
        self.has_started = True
        self._exchange.start_clock()
        if event.endswith("connect_tcp.started"):
            host = info["host"]
            self._is_direct = (
                host.decode() if isinstance(host, bytes) else host,
                info["port"],
            ) == self._target
        elif "request" in info:
            self.is_reused = True
            self._is_direct = info["request"].url.host.decode() == self._target[0]
        return self._target[0] if self._is_direct and self._exchange.step.public_only else None

    def see(self, event: str, info: dict[str, Any]) -> None:
        name = event.partition(".")[2]
        if name in ("connect_tcp.complete", "start_tls.complete"):
            stream = info["return_value"]
            self._exchange.socket = stream.get_extra_info("socket")
            # A second look-up can give another answer than the one that was checked.
            if self._is_direct and self._exchange.step.public_only:
                require_public_address(stream.get_extra_info("server_addr")[0])
        elif name in ("connect_tcp.failed", "start_tls.failed") and isinstance(info["exception"], Exception):
            self._failure = info["exception"]
            if name == "connect_tcp.failed" and not self._is_direct:
                raise httpx.ProxyError(f"cannot reach the proxy: {self._failure}") from self._failure
        elif name == "retry.started" and self._failure:
            raise self._failure
        elif event.startswith("http2.") or name == "response_closed.started":
            self._exchange.socket = None
