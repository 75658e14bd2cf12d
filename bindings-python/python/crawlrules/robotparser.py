"""Stands in for `urllib.robotparser`: `from crawlrules.robotparser import RobotFileParser`."""

import math
import time
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlparse

from ._any_agent import AnyAgent, agent_text
from ._native import DEFAULT_TIMEOUT, ROBOTS_BYTES, USER_AGENT, RobotsCache, extras

__all__ = ["RequestRate", "RobotFileParser"]


class RequestRate(NamedTuple):
    requests: int
    seconds: int


class RobotFileParser(AnyAgent):
    def __init__(self, url: str = "") -> None:
        self._body = b""
        self._compiled = {}
        self.url = url
        self.allow_all = False
        self.disallow_all = False
        self.last_checked: float = 0

    def set_url(self, url: str) -> None:
        self.url = url

    @property
    def host(self) -> str:
        return urlparse(self.url).netloc

    @property
    def path(self) -> str:
        return urlparse(self.url).path

    def mtime(self) -> float:
        return self.last_checked

    def modified(self) -> None:
        self.last_checked = time.time()

    def read(self) -> None:
        """Fetches the file with urllib, so that an installed opener and `except URLError` keep working."""
        import urllib.error
        import urllib.request

        has_own_opener = getattr(urllib.request, "_opener", None) is not None
        request = urllib.request.Request(
            self.url, headers={} if has_own_opener else {"User-Agent": USER_AGENT}
        )
        try:
            response = urllib.request.urlopen(request, timeout=DEFAULT_TIMEOUT)
        except urllib.error.HTTPError as error:
            with error:
                cache = RobotsCache("*")
                cache.fail(time.time(), error)
            self.allow_all = cache.phase(time.time()) == "missing"
            self.disallow_all = not self.allow_all
            return
        with response:
            # One byte more shows whether the limit cut a line.
            body = response.read(ROBOTS_BYTES + 1)
            if len(body) <= ROBOTS_BYTES:
                body += response.read()  # Only a read with no size raises on a body that was cut short.
        self.allow_all = self.disallow_all = False
        self._body, self._compiled = body, {}
        self.modified()

    def parse(self, lines: Iterable[str]) -> None:
        # Lines from a file keep their ends, which makes blank lines. Those mean nothing here.
        self._body = "\n".join(lines).encode("utf-8", "surrogateescape")
        self._compiled = {}
        self.last_checked = time.time()

    def can_fetch(self, useragent: str, url: str) -> bool:
        if self.disallow_all:
            return False
        if self.allow_all:
            return True
        if not self.last_checked:
            return False
        if robots := self._compiled.get(useragent):
            try:
                return robots.allowed(url)
            except ValueError:
                pass
        return self._allowed(url, useragent)

    def crawl_delay(self, useragent: str) -> int | None:
        delay = self._robots(useragent).crawl_delay
        return None if delay is None else math.ceil(delay)

    def request_rate(self, useragent: str) -> RequestRate | None:
        rate = extras(self._body, agent_text(useragent))[0]
        return None if rate is None else RequestRate(*rate[:2])

    @property
    def sitemaps(self) -> list[str]:
        return self._robots("*").sitemaps

    def site_maps(self) -> list[str] | None:
        return self.sitemaps or None

    def __str__(self) -> str:
        return self._body.decode(errors="replace")
