"""Times the stand-ins against Protego and urllib.robotparser, and prints a Markdown table.

"First answer" is parsing a file and checking one URL.
"Each check" is every URL against a file that has already answered.
"""

import gc
import platform
import time
import urllib.robotparser
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import protego
from measure import read_workload

from crawlrules.protego import Protego
from crawlrules.robotparser import RobotFileParser

ROUNDS = 3


class Case(NamedTuple):
    text: str
    lines: list[str]
    agent: str
    urls: list[str]


class Timing(NamedTuple):
    first_answer: float
    each_check: float
    answers: list[bool]


def first_protego(kind: Any, case: Case) -> Any:
    robots = kind.parse(case.text)
    robots.can_fetch(case.urls[0], case.agent)
    return robots


def each_protego(robots: Any, case: Case) -> list[bool]:
    agent = case.agent
    return [robots.can_fetch(url, agent) for url in case.urls]


def first_urllib(kind: Any, case: Case) -> Any:
    robots = kind()
    robots.parse(case.lines)
    robots.can_fetch(case.agent, case.urls[0])
    return robots


def each_urllib(robots: Any, case: Case) -> list[bool]:
    agent = case.agent
    return [robots.can_fetch(agent, url) for url in case.urls]


def measure(
    kind: Any, first: Callable[..., Any], each: Callable[..., list[bool]], cases: list[Case]
) -> Timing:
    gc.collect()
    started = time.process_time()
    parsed = [first(kind, case) for case in cases]
    between = time.process_time()
    by_file = [each(robots, case) for robots, case in zip(parsed, cases, strict=True)]
    ended = time.process_time()
    answers = [answer for answers in by_file for answer in answers]
    return Timing((between - started) / len(cases), (ended - between) / len(answers), answers)


def best(rounds: tuple[Timing, ...]) -> Timing:
    return Timing(min(t.first_answer for t in rounds), min(t.each_check for t in rounds), rounds[0].answers)


def main() -> None:
    cases = [Case(file.text, file.text.splitlines(), file.agent, file.urls) for file in read_workload()]
    # The originals make many objects, and collecting them would be charged to whichever code runs next.
    gc.disable()
    pairs = [
        (f"Protego {version('protego')}", protego.Protego, Protego, first_protego, each_protego),
        (
            f"urllib.robotparser {platform.python_version()}",
            urllib.robotparser.RobotFileParser,
            RobotFileParser,
            first_urllib,
            each_urllib,
        ),
    ]
    print(
        "| Original | First answer | Stand-in | Ratio | Each check | Stand-in | Ratio | Answers that differ |"
    )
    print("|---|---|---|---|---|---|---|---|")
    for name, original, stand_in, first, each in pairs:
        kinds = (original, stand_in)
        rounds = [[measure(kind, first, each, cases) for kind in kinds] for _ in range(ROUNDS)]
        theirs, ours = map(best, zip(*rounds, strict=True))
        differing = sum(a != b for a, b in zip(theirs.answers, ours.answers, strict=True))
        print(
            f"| {name} | {theirs.first_answer * 1e6:.1f} µs | {ours.first_answer * 1e6:.1f} µs"
            f" | {theirs.first_answer / ours.first_answer:.1f}x"
            f" | {theirs.each_check * 1e9:,.0f} ns | {ours.each_check * 1e9:,.0f} ns"
            f" | {theirs.each_check / ours.each_check:.1f}x | {differing:,} of {len(ours.answers):,} |"
        )


if __name__ == "__main__":
    main()
