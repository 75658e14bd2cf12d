"""Keeps the hosts that redirects lead to off private addresses."""

from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import run_in_thread
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from .._guards import PrivateAddressError, require_public_name
from .._native import is_public_address


@implementer(IHostnameResolver)
class AddressGuard:
    """Wraps Twisted's resolver, so that it judges the very answer that a connection uses."""

    def __init__(self, crawler: Crawler) -> None:
        self._has_reactor = crawler.settings.getbool("TWISTED_REACTOR_ENABLED")
        self._wrapped: Any = None
        self._guarded: set[str] = set()
        self._refused: set[str] = set()
        crawler.signals.connect(self._stand_down, signals.spider_closed)

    async def require_public(self, url: str, request: Request) -> None:
        if request.meta.get("proxy"):
            return
        if self.has_refused(url):
            raise PrivateAddressError(url)
        # This look-up covers a pooled connection, and download handlers that resolve names for themselves.
        await run_in_thread(require_public_name, _host(url))
        self._guarded.add(_host(url))
        if self._has_reactor and self._wrapped is None:
            from twisted.internet import reactor

            self._wrapped = reactor.installNameResolver(self)

    def has_refused(self, url: str) -> bool:
        """Whether an address was withheld, which Scrapy reports as a name that does not resolve."""
        return bool(self._refused) and _host(url) in self._refused

    def resolveHostName(self, resolutionReceiver: Any, hostName: str, *arguments: Any, **options: Any) -> Any:
        host = hostName.encode("idna").decode().lower() if not hostName.isascii() else hostName.lower()
        receiver = _PublicOnly(resolutionReceiver, host, self._refused)
        chosen = receiver if host in self._guarded else resolutionReceiver
        return self._wrapped.resolveHostName(chosen, hostName, *arguments, **options)

    def _stand_down(self) -> None:
        self._guarded.clear()


class _PublicOnly:
    """An IResolutionReceiver that passes on only public addresses."""

    def __init__(self, receiver: Any, host: str, refused: set[str]) -> None:
        self._receiver, self._host, self._refused = receiver, host, refused
        self.resolutionBegan = receiver.resolutionBegan
        self.resolutionComplete = receiver.resolutionComplete

    def addressResolved(self, address: Any) -> None:
        if is_public_address(address.host):
            self._receiver.addressResolved(address)
        else:
            self._refused.add(self._host)


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""
