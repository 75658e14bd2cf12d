"""One request for robots.txt, through Scrapy's engine and so with the project's proxies and headers."""

import time
import zlib
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.asyncio import run_in_thread

from .._body import ACCEPT_ENCODING, Body
from .._exchange import site_fault
from .._guards import may_send, require_public_name
from .._native import Step, Visit

_PRIORITY = 1000
# The last two are HttpProxyMiddleware's notes on where `proxy` came from.
_ROUTE_KEYS = ("download_handler", "proxy", "_scheme_proxy", "_auth_proxy")


def header_pairs(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name in headers for value in headers.getlist(name)]


async def require_public(url: str, request: Request) -> None:
    if not request.meta.get("proxy"):
        await run_in_thread(require_public_name, urlsplit(url).hostname or "")


class RobotsDownloader:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._limits: dict[Request, int] = {}
        self._bodies: dict[Request, Body] = {}
        crawler.signals.connect(self._begin_body, signals.headers_received)
        crawler.signals.connect(self._feed_body, signals.bytes_received)

    async def fetch(self, visit: Visit, step: Step, cause: Request, is_retry: bool) -> Response | None:
        """Carries out the step for the request that led to it, and reports to the visit."""
        stats = self._crawler.stats
        stats.inc_value("robotstxt/request_count")
        try:
            if step.public_only:
                await require_public(step.url, cause)
            response = await self._download(self._request(step, cause, is_retry), step.max_bytes)
        except Exception as error:
            stats.inc_value(f"robotstxt/exception_count/{type(error)}")
            visit.fail(time.time(), site_fault(error))
            return None
        stats.inc_value("robotstxt/response_count")
        stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        if response.status < 200:
            visit.fail(time.time(), "protocol")
        else:
            cut = "truncated" if "dataloss" in response.flags else None
            visit.respond(
                time.time(), response.status, header_pairs(response.headers), response.body, error=cut
            )
        return response

    def _request(self, step: Step, cause: Request, is_retry: bool) -> Request:
        meta = {key: cause.meta[key] for key in _ROUTE_KEYS if key in cause.meta}
        meta.update(
            dont_obey_robotstxt=True,
            is_robotstxt_request=True,
            dont_redirect=True,
            dont_retry=True,
            allow_offsite=True,
            # Scrapy's cache keeps a 503 too, which would make the outage endless.
            dont_cache=is_retry,
            dont_merge_cookies=not step.send_credentials,
        )
        # A header that is None is not sent, and later middlewares leave it so.
        defaults = ["Authorization", *self._crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")]
        headers: dict[str, Any] = {name.title(): None for name in defaults if not may_send(name, step)}
        headers |= {"Accept": "*/*", "Accept-Encoding": ACCEPT_ENCODING}
        if "_auth_proxy" in meta:
            headers["Proxy-Authorization"] = cause.headers.get("Proxy-Authorization")
        return Request(step.url, NO_CALLBACK, headers=headers, meta=meta, priority=_PRIORITY)

    async def _download(self, request: Request, limit: int) -> Response:
        """Decodes the body beside Scrapy, which has no limit that cuts, and accepts half a gzip stream."""
        self._limits[request] = limit
        try:
            response = await self._crawler.engine.download_async(request)
        except StopDownload as stop:
            if request not in self._bodies or stop.response is None:
                raise
            if isinstance(stop.__cause__, zlib.error):
                raise stop.__cause__ from None
            return stop.response.replace(body=bytes(self._bodies[request].data))
        else:
            if request in self._bodies:
                self._bodies[request].finish()
            return response
        finally:
            del self._limits[request]
            self._bodies.pop(request, None)

    def _begin_body(self, headers: Headers, request: Request) -> None:
        if request in self._limits:
            self._bodies[request] = Body(self._limits[request], header_pairs(headers))

    def _feed_body(self, data: bytes, request: Request) -> None:
        if body := self._bodies.get(request):
            try:
                body.feed(data)
            except zlib.error as error:
                raise StopDownload from error
            if body.is_full:
                raise StopDownload
