"""A progress bar on standard error, which notebooks show too."""

import sys
import time
from typing import Self

_QUIET_SECONDS = 1.0
_WIDTH = 30


class Bar:
    def __init__(self, wanted: bool | None) -> None:
        if wanted is None:
            wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._from = time.monotonic() + _QUIET_SECONDS if wanted else float("inf")
        self._line = ""

    def show(self, stage: str, done: int, total: int) -> None:
        if total and time.monotonic() >= self._from:
            share = min(done / total, 1)
            self._draw(f"{stage:<10} [{'#' * int(share * _WIDTH):<{_WIDTH}}] {share:4.0%}")

    def _draw(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:<{len(self._line)}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._line = line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._draw("")
