"""Where requests wait: outside the downloader, in which they would take other hosts' places."""

import time
from collections import deque
from collections.abc import Hashable
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider, IgnoreRequest
from scrapy.utils.asyncio import CallLaterResult, call_later

# A released request may never come back, if a filter drops it. The next then goes after this many seconds.
_PATIENCE = 1.0
_RELEASED = "_crawlrules_released"


class WaitingRoom:
    """One queue for each origin. Requests leave one at a time, as the next may have to wait again."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._arriving: WeakKeyDictionary[Request, tuple[Hashable, float]] = WeakKeyDictionary()
        self._queues: dict[Hashable, deque[Request]] = {}
        self._timers: dict[Hashable, CallLaterResult] = {}
        crawler.signals.connect(self._take_in, signals.request_scheduled)
        crawler.signals.connect(self._keep_spider_open, signals.spider_idle)

    def ticket(self, request: Request, origin: Hashable, until: float) -> Request:
        """A copy for `process_request` to return, which is caught on its way to the scheduler.

        Raising IgnoreRequest there instead would call the request's errback.
        """
        ticket = request.replace()
        self._arriving[ticket] = (origin, until)
        return ticket

    def schedule(self, request: Request) -> None:
        """Gives a request that has waited back to Scrapy, whose duplicate filter has seen it before."""
        request.meta.update({_RELEASED: True, "skip_dupefilter_once": True})
        self._crawler.engine.crawl(request)

    def bypassed(self, request: Request) -> float | None:
        """The time on a ticket that skipped the scheduler, as those of `engine.download_async` do."""
        found = self._arriving.pop(request, None)
        return found and found[1]

    def passed(self, request: Request, origin: Hashable) -> None:
        """Notes that a request has had its answer, so that the next may ask."""
        request.meta.pop(_RELEASED, None)
        if origin in self._queues:
            self._release_in(0, origin)

    @property
    def is_empty(self) -> bool:
        return not self._queues

    def close(self) -> list[Request]:
        """Stops the timers, and returns the requests that are still waiting."""
        for timer in self._timers.values():
            timer.cancel()
        queues, self._queues, self._timers = self._queues, {}, {}
        return [request for queue in queues.values() for request in queue]

    def _take_in(self, request: Request) -> None:
        if request not in self._arriving:
            return
        origin, until = self._arriving.pop(request)
        queue = self._queues.setdefault(origin, deque())
        if request.meta.pop(_RELEASED, False):
            queue.appendleft(request)
        else:
            queue.append(request)
        self._release_in(until - time.time(), origin)
        raise IgnoreRequest

    def _release_in(self, seconds: float, origin: Hashable) -> None:
        if timer := self._timers.get(origin):
            timer.cancel()
        self._timers[origin] = call_later(max(seconds, 0), self._release, origin)

    def _release(self, origin: Hashable) -> None:
        queue = self._queues[origin]
        try:
            self.schedule(queue[0])
        except RuntimeError:
            return  # The spider is closing, and `close` will report the request.
        queue.popleft()
        if queue:
            self._release_in(_PATIENCE, origin)
        else:
            del self._queues[origin], self._timers[origin]

    def _keep_spider_open(self) -> None:
        if self._queues:
            raise DontCloseSpider
