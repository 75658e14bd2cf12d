"""Times crawlrules.columns on a million rows, against a Protego loop and against itself."""

import gc
import random
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from measure import ORIGIN, read_workload, row
from protego import Protego

from crawlrules import Robots, columns

ROWS = 1_000_000
PROTEGO_SAMPLE = 20_000
SITES = 200
ROUNDS = 5
AGENT = "Googlebot"
STATUSES = [200] * 14 + [301, 302, 304, 404, 429, 503]
CONTAINERS: dict[str, Callable[[list[Any]], Any]] = {
    "list": list,
    "NumPy": lambda values: np.array(values, object if isinstance(values[0], str) else None),
    "pandas objects": partial(pd.Series, dtype=object),
    "pandas": pd.Series,
    "Polars": pl.Series,
    "Arrow": pa.array,
}


def per_row(work: Callable[[], Any], rows: int = ROWS, rounds: int = ROUNDS) -> float:
    """The best time by the clock, in nanoseconds."""

    def once() -> int:
        started = time.perf_counter_ns()
        _result = work()
        return time.perf_counter_ns() - started

    return min(once() for _ in range(rounds)) / rows


def column_of(pages: list[tuple[str, str]]) -> list[str]:
    """Each URL is an object of its own, as when it is read from a file."""
    return [origin + path for origin, path in random.Random(1).choices(pages, k=ROWS)]


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def against_protego(
    name: str, urls: list[str], robots: Any, loop: Callable[[list[str]], Any], kinds: Iterable[str]
) -> None:
    # Fresh copies lie together in memory, so that taking a sample does not slow Protego.
    sample = [url.encode().decode() for url in urls[:: ROWS // PROTEGO_SAMPLE]]
    theirs = per_row(partial(loop, sample), len(sample), rounds=3)
    for kind in kinds:
        ours = per_row(partial(columns.check, CONTAINERS[kind](urls), robots))
        row(f"{name}, {kind}", ours, f"Protego loop over {len(sample):,} of the URLs", theirs, 60)


def scaling(name: str, work: Callable[[Any], Any], values: list[Any]) -> None:
    column = pa.array(values)
    tenfold = pa.chunked_array([column] * 10)
    large, small = per_row(partial(work, tenfold), ROWS * 10, rounds=2), per_row(partial(work, column))
    row(f"{name}, ten million Arrow rows", large, "one million rows", small, 0.8)


def two_threads(name: str, work: Callable[[Any], Any], column: Any) -> None:
    with ThreadPoolExecutor(2) as pool:
        together = per_row(lambda: list(pool.map(work, [column] * 2)), ROWS * 2, rounds=2 * ROUNDS)
    alone = per_row(lambda: list(map(work, [column] * 2)), ROWS * 2)
    row(f"{name}, two threads", together, "one thread", alone, 1.7)


def main() -> None:
    files = read_workload()
    gc.disable()

    median = sorted(files, key=lambda file: Robots(file.text, AGENT).rule_count)[len(files) // 2]
    robots, protego = Robots(median.text, AGENT), Protego.parse(median.text)
    urls = column_of([(ORIGIN, path) for file in files for path in file.paths])
    against_protego(
        f"Check a URL, median file ({robots.rule_count} rules)",
        urls,
        robots,
        lambda sample: [protego.can_fetch(url, AGENT) for url in sample],
        CONTAINERS,
    )

    # Our figure includes compiling each file. Protego's does not.
    chosen = random.Random(1).sample(files, min(SITES, len(files)))
    sites = {f"https://site{number}.example": file for number, file in enumerate(chosen)}
    parsed = {origin: Protego.parse(file.text) for origin, file in sites.items()}
    shuffled = column_of([(origin, path) for origin, file in sites.items() for path in file.paths])
    in_turn = sorted(shuffled, key=origin_of)
    for order, column, kinds in [("in turn", in_turn, ["Arrow"]), ("shuffled", shuffled, ["list", "Arrow"])]:
        against_protego(
            f"Check a URL, {len(sites)} origins {order}",
            column,
            {origin: file.text for origin, file in sites.items()},
            lambda sample: [parsed[origin_of(url)].can_fetch(url, AGENT) for url in sample],
            kinds,
        )

    statuses = random.Random(1).choices(STATUSES, k=ROWS)
    for kind, container in CONTAINERS.items():
        row(f"Classify a status, {kind}", per_row(partial(columns.classify, container(statuses))))

    check = partial(columns.check, robots=robots)
    scaling("Check a URL", check, urls)
    scaling("Classify a status", columns.classify, statuses)
    for kind in ["list", "pandas", "Polars", "Arrow"]:
        two_threads(f"Check a URL, {kind}", check, CONTAINERS[kind](urls))


if __name__ == "__main__":
    main()
