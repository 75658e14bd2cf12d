"""One request of a visit: what has arrived so far, its deadline, and the report on it."""

import contextlib
import contextvars
import http.client
import socket
import threading
import time
from collections.abc import Callable, Iterable

from ._body import Body
from ._guards import PrivateAddressError
from ._native import Step, Visit, classify_error


class Exchange:
    def __init__(self, step: Step, timeout: float) -> None:
        self.step = step
        self.timeout = timeout
        self.status: int | None = None
        self.headers: list[tuple[bytes, bytes]] = []
        self.body = Body(0)
        #: Set by a blocking client where it can be had, so that the deadline can end a read.
        self.socket: socket.socket | None = None
        self.start_clock()

    def start_clock(self) -> None:
        self._deadline = time.monotonic() + self.timeout

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def begin(self, status: int, headers: Iterable[tuple[bytes, bytes]]) -> None:
        if status < http.HTTPStatus.OK:
            raise http.client.HTTPException(f"no final response came after status {status}")
        self.headers = list(headers)
        self.body = Body(self.step.max_bytes, self.headers)
        self.status = status

    def read(self, chunks: Iterable[bytes]) -> None:
        for chunk in chunks:
            self.body.feed(chunk)
            if self.body.is_full:
                break
            if self.seconds_left <= 0:
                raise TimeoutError
        self.body.finish()

    def run(self, fetch: Callable[["Exchange"], None]) -> Exception | None:
        """Runs a blocking `fetch` until the deadline, and returns what it raised.

        A client's timeouts start again with each byte, and miss DNS. Only another thread can set a total.
        """
        errors: list[Exception] = []

        def work() -> None:
            try:
                fetch(self)
            except Exception as error:
                errors.append(error)

        worker = threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True)
        worker.start()
        try:
            while worker.is_alive() and self.seconds_left > 0:
                worker.join(self.seconds_left)
            return TimeoutError() if worker.is_alive() else next(iter(errors), None)
        finally:
            if worker.is_alive():
                self.abort()

    def abort(self) -> None:
        self._deadline = 0
        if connection := self.socket:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def report(self, visit: Visit, error: Exception | None) -> None:
        if self.status is None:
            assert error is not None
            visit.fail(time.time(), site_fault(error))
        else:
            fault = None if error is None else site_fault(error)
            visit.respond(time.time(), self.status, self.headers, self.body.data, error=fault)


def site_fault(error: Exception, proxied: bool = False) -> Exception | str:
    """The error as a visit takes it. One that is not the site's, such as a dead proxy, is raised as it is."""
    if isinstance(error, PrivateAddressError):
        return "private_address"
    with contextlib.suppress(ValueError):
        classify_error(error, proxied=proxied)
        return error
    raise error
