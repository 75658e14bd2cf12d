"""Wakes asyncio tasks when the engine has a result for them. One thread serves every event loop."""

import asyncio
import contextlib
import functools
import itertools
import os
import threading
from collections.abc import Iterator

from ._native import Doorbell

_tokens = itertools.count()
_waiting: dict[int, tuple[asyncio.AbstractEventLoop, asyncio.Event]] = {}


@functools.cache
def _bell(_process: int) -> Doorbell:
    """The child of a fork has none of its parent's threads, and so gets a bell of its own."""
    bell = Doorbell()
    threading.Thread(target=_answer, args=[bell], name="crawlrules", daemon=True).start()
    return bell


def _answer(bell: Doorbell) -> None:
    while True:
        for token in bell.wait():
            # The task may have been cancelled since, and its loop closed.
            with contextlib.suppress(KeyError, RuntimeError):
                loop, event = _waiting[token]
                loop.call_soon_threadsafe(event.set)


@contextlib.contextmanager
def listening() -> Iterator[tuple[tuple[Doorbell, int], asyncio.Event]]:
    """What to give to a run, and the event that is set when that rings."""
    token, event = next(_tokens), asyncio.Event()
    _waiting[token] = (asyncio.get_running_loop(), event)
    try:
        yield (_bell(os.getpid()), token), event
    finally:
        del _waiting[token]
