"""One request for robots.txt, through Scrapy's engine and so with the project's proxies and headers."""

import time
from http import HTTPStatus
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, StopDownload
from scrapy.http import Headers, Response
from scrapy.http.request import NO_CALLBACK

from .._exchange import site_fault
from .._guards import PrivateAddressError, may_send
from .._native import ACCEPT_ENCODING, BodyReader, Step, Visit
from .address_guard import AddressGuard

_PRIORITY = 1000
# The last two are HttpProxyMiddleware's notes on where `proxy` came from.
_ROUTE_KEYS = ("download_handler", "proxy", "_scheme_proxy", "_auth_proxy")


def header_pairs(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(name, value) for name in headers for value in headers.getlist(name)]


class RobotsDownloader:
    def __init__(self, crawler: Crawler, guard: AddressGuard) -> None:
        self._crawler = crawler
        self._guard = guard
        self._visits: dict[Request, Visit] = {}
        self._bodies: dict[Request, BodyReader] = {}
        crawler.signals.connect(self._begin_body, signals.headers_received)
        crawler.signals.connect(self._feed_body, signals.bytes_received)

    async def fetch(self, visit: Visit, step: Step, cause: Request, is_retry: bool) -> Response | None:
        """Carries out the step for the request that led to it, and reports to the visit."""
        stats = self._crawler.stats
        stats.inc_value("robotstxt/request_count")
        request = self._request(step, cause, is_retry)
        try:
            if step.public_only:
                await self._guard.require_public(step.url, cause)
            response, fault = await self._download(request, visit)
        except Exception as error:
            stats.inc_value(f"robotstxt/exception_count/{type(error)}")
            error = PrivateAddressError() if self._guard.has_refused(step.url) else error
            visit.fail(time.time(), site_fault(error, proxied=bool(request.meta.get("proxy"))))
            return None
        stats.inc_value("robotstxt/response_count")
        stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        if response.status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED and request.meta.get("proxy"):
            raise IgnoreRequest("The proxy refused the request for robots.txt (407)")
        if response.status < 200:
            visit.fail(time.time(), "protocol")
        else:
            visit.respond(
                time.time(), response.status, header_pairs(response.headers), response.body, error=fault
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
            download_fail_on_dataloss=False,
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

    async def _download(self, request: Request, visit: Visit) -> tuple[Response, str | None]:
        """The response, and what broke its body.

        It is decoded beside Scrapy, which has no limit that cuts, and accepts half a gzip stream.
        """
        self._visits[request] = visit
        try:
            response = await self._crawler.engine.download_async(request)
        except StopDownload as stop:
            if request not in self._bodies or stop.response is None:
                raise
            response = stop.response
        finally:
            del self._visits[request]
            reader = self._bodies.pop(request, None)
        if reader is None:
            # Scrapy's cache, or a handler that sends no signals, has given the body.
            reader = visit.body_reader(header_pairs(response.headers))
            reader.feed(response.body)
        body, failure = reader.finish("truncated" if "dataloss" in response.flags else None)
        return response.replace(body=body), failure

    def _begin_body(self, headers: Headers, request: Request) -> None:
        if visit := self._visits.get(request):
            self._bodies[request] = visit.body_reader(header_pairs(headers))

    def _feed_body(self, data: bytes, request: Request) -> None:
        if (reader := self._bodies.get(request)) and not reader.feed(data):
            raise StopDownload
