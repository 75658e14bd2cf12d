"""Stands in for the `protego` package: `from crawlrules.protego import Protego`."""

from collections.abc import Iterator
from datetime import time
from typing import NamedTuple, Self

from ._any_agent import AnyAgent, agent_text
from ._native import extras

__all__ = ["Protego", "RequestRate", "VisitTime"]


class RequestRate(NamedTuple):
    requests: int
    seconds: int
    start_time: time | None
    end_time: time | None


class VisitTime(NamedTuple):
    start_time: time
    end_time: time


class Protego(AnyAgent):
    @classmethod
    def parse(cls, content: str) -> Self:
        if not isinstance(content, str):
            raise TypeError(f"content must be str, not {type(content).__name__}")
        parsed = cls()
        parsed._body = content.encode("utf-8", "surrogateescape")
        return parsed

    def can_fetch(self, url: str, user_agent: str) -> bool:
        if robots := self._compiled.get(user_agent):
            try:
                return robots.allowed(url)
            except ValueError:
                pass
        return self._allowed(url, user_agent)

    def crawl_delay(self, user_agent: str) -> float | None:
        return self._robots(user_agent).crawl_delay

    def request_rate(self, user_agent: str) -> RequestRate | None:
        rate = extras(self._body, agent_text(user_agent))[0]
        if rate is None:
            return None
        requests, seconds, minutes = rate
        return RequestRate(requests, seconds, *(_window(minutes) if minutes else (None, None)))

    def visit_time(self, user_agent: str) -> VisitTime | None:
        minutes = extras(self._body, agent_text(user_agent))[1]
        return _window(minutes) if minutes else None

    @property
    def sitemaps(self) -> Iterator[str]:
        return iter(self._robots("*").sitemaps)

    @property
    def preferred_host(self) -> str | None:
        return extras(self._body, "*")[2]


def _window(minutes: tuple[int, int]) -> VisitTime:
    return VisitTime(*(time(*divmod(after_midnight, 60)) for after_midnight in minutes))
