"""Many visits on a few threads. One that waits for its host holds no thread, so other hosts go on."""

import contextvars
import heapq
import math
import time
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from ._exchange import Exchange
from ._native import Visit, robots_url


class Batch:
    """Visits are known by their place in the input, and the earliest that can go on goes first."""

    def __init__(
        self, visits: dict[int, Visit], fetch: Callable[[Exchange], None], timeout: float, concurrency: int
    ) -> None:
        self._visits, self._fetch, self._timeout, self._concurrency = visits, fetch, timeout, concurrency
        self._errors: dict[int, Exception] = {}
        self._workers = ThreadPoolExecutor(concurrency, "crawlrules")
        self._fetching: dict[Future[Exception | None], tuple[int, Exchange]] = {}
        self._sleeping: list[tuple[float, int]] = []
        self._ready: list[int] = []
        # An origin's visits start a few at a time. Otherwise they would all use up `max_wait` together.
        self._unstarted: dict[str, deque[int]] = defaultdict(deque)
        for place, visit in visits.items():
            self._unstarted[robots_url(visit.url)].append(place)
        for queue in self._unstarted.values():
            self._ready += [queue.popleft() for _ in range(min(concurrency, len(queue)))]
        heapq.heapify(self._ready)

    def run(self) -> dict[int, Exception]:
        """Finishes every visit, and returns the errors that were not a site's."""
        try:
            while self._ready or self._sleeping or self._fetching:
                while self._sleeping and self._sleeping[0][0] <= time.time():
                    heapq.heappush(self._ready, heapq.heappop(self._sleeping)[1])
                if self._ready and len(self._fetching) < self._concurrency:
                    self._advance(heapq.heappop(self._ready))
                else:
                    self._await_event()
            return self._errors
        finally:
            for place, exchange in self._fetching.values():
                self._visits[place].cancel()
                exchange.abort()
            self._workers.shutdown(wait=False)

    def _advance(self, place: int) -> None:
        visit = self._visits[place]
        step = visit.next(time.time())
        if step.action == "wait":
            heapq.heappush(self._sleeping, (step.until, place))
        elif step.action == "fetch":
            exchange = Exchange(step, self._timeout)
            future = self._workers.submit(contextvars.copy_context().run, exchange.run, self._fetch)
            self._fetching[future] = (place, exchange)
        elif queue := self._unstarted[robots_url(visit.url)]:
            heapq.heappush(self._ready, queue.popleft())

    def _await_event(self) -> None:
        seconds = max(self._sleeping[0][0] - time.time(), 0) if self._sleeping else math.inf
        if not self._fetching:
            time.sleep(seconds)
            return
        for future in wait(self._fetching, min(seconds, self._timeout), FIRST_COMPLETED).done:
            place, exchange = self._fetching.pop(future)
            try:
                exchange.report(self._visits[place], future.result())
            except Exception as error:
                self._visits[place].cancel()
                self._errors[place] = error
            heapq.heappush(self._ready, place)
