"""Times hostile files, each 500 KiB of wildcard rules, on a 2 KB URL, beside Protego."""

import itertools
import random
from collections.abc import Callable

from measure import ORIGIN, race, row
from protego import Protego

from crawlrules import Robots

rng = random.Random(1)


def letters(alphabet: str, length: int) -> str:
    return "".join(rng.choices(alphabet, k=length))


def nearly_in(path: str) -> Callable[[int], str]:
    return lambda n: f"/*{path[n % 1900 :][:10]}_{path[n % 1900 + 11 :][:9]}"


ALL_A, TWO_LETTERS, ANY_LETTERS = "a" * 2000, letters("ab", 2000), letters("abcdefghijklmnopqrstuvwxyz", 2000)
SHAPES: dict[str, tuple[str, Callable[[int], str]]] = {
    "thirty stars": (ALL_A, lambda n: "/" + "*a" * 29 + f"*b{n}"),
    "a 1,000-byte near miss": (ALL_A, lambda n: "/*" + "a" * 999 + f"b{n}"),
    "tens of thousands of short rules": (ANY_LETTERS, lambda n: f"/*{n:x}_"),
    "thirty stars, every literal present": ("b" + ALL_A, lambda n: "/" + "*a" * (29 + n % 3) + "*b"),
    "a near miss in mid-literal": (ALL_A, lambda n: "/*" + "a" * (250 + n) + "b" + "a" * (750 - n)),
    "a periodic near miss": (
        ("a" * 9 + "b") * 200,
        lambda n: "/*" + ("a" * 9 + "b") * (90 + n % 10) + "a" * 10,
    ),
    "short rules on two letters": (TWO_LETTERS, lambda _: "/*" + letters("ab", 20)),
    "short rules behind a prefix": ("a" + ANY_LETTERS, lambda n: f"/a*{n:x}_"),
    "a long literal, wrong in the middle": (ANY_LETTERS, nearly_in(ANY_LETTERS)),
    "every rule matches": (ANY_LETTERS, lambda n: f"/*{ANY_LETTERS[n % 1900 :][: 1 + n % 7]}"),
    "anchored rules": (ANY_LETTERS, lambda n: f"/*a*{n:x}_$"),
}


def hostile_file(rule: Callable[[int], str]) -> str:
    lines, size = ["User-agent: *\n"], 14
    for number in itertools.count():
        line = f"Disallow:{rule(number)}\n"
        size += len(line)
        if size > 500 * 1024:
            return "".join(lines)
        lines.append(line)
    raise AssertionError


def time_shape(name: str, path: str, rule: Callable[[int], str]) -> None:
    body, url = hostile_file(rule), f"{ORIGIN}/{path}"
    robots, protego = Robots(body), Protego.parse(body)
    assert robots.allowed(url) == protego.can_fetch(url, "Googlebot")
    ours, theirs = race(1, lambda: robots.allowed(url), lambda: protego.can_fetch(url, "Googlebot"))
    row(name, ours, "Protego", theirs, 5)


if __name__ == "__main__":
    for shape, (hostile_path, make_rule) in SHAPES.items():
        time_shape(shape, hostile_path, make_rule)
