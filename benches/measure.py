"""Timing, the workload, and the rows that run.py reads."""

import gc
import itertools
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ORIGIN = "https://www.example.com"


class File(NamedTuple):
    body: bytes
    text: str
    agent: str
    urls: list[str]
    paths: list[str]


def read_workload() -> list[File]:
    """From the command's arguments: a folder of robots.txt files, and its workload."""
    rows = (line.split("\t") for line in Path(sys.argv[2]).read_text().splitlines())
    files = []
    for (name, agent), group in itertools.groupby(rows, lambda row: row[:2]):
        body, urls = (Path(sys.argv[1]) / name).read_bytes(), [row[2] for row in group]
        files.append(
            File(body, body.decode(errors="replace"), agent, urls, [url[len(ORIGIN) :] for url in urls])
        )
    return files


def race(count: int, *contenders: Callable[[], object], passes: int = 7) -> list[float]:
    """Nanoseconds for each of `count` operations in the quickest pass of each contender. They take turns."""
    best = [float("inf")] * len(contenders)
    gc.collect()
    gc.freeze()
    for _ in range(passes):
        for index, contender in enumerate(contenders):
            start = time.perf_counter_ns()
            contender()
            best[index] = min(best[index], (time.perf_counter_ns() - start) / count)
    return best


def row(name: str, ours: float, rival: str = "", theirs: float = 0, target: float = 0) -> None:
    print(name, "ns", ours, rival, theirs, target, sep="\t", flush=True)
