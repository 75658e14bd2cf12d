"""Our answers against Google's own: its published cases, and its parser as PyPI's jwm.robotstxt wraps it."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from jwm.robotstxt.googlebot import RobotsMatcher

from crawlrules import Robots

SEED = int(os.environ.get("CRAWLRULES_SEED", "1"))

KEYS = [
    *[b"User-agent", b"Disallow", b"Allow"] * 8,
    *b"user-agent USERAGENT user-agents allow ALLOWED disallow".split(),
    *b"Disalow dissallow dissalow diasllow disallaw".split(),
    *b"Sitemap site-map Crawl-delay Host alow noindex \xef\xbb\xbfAllow".split(),
    *[b"user agent", b"", b"dis allow"],
]
SEPARATORS = [*[b": "] * 8, b":", b" : ", b" ", b"\t", b":\x0b", b"\x0c", b"::", b""]
AGENTS = [
    b"*",
    b"*",
    b"FooBot",
    b"foobot/1",
    b"Foo",
    b"FooBot2",
    b"* x",
    b"*x",
    b"",
    b"Bar FooBot",
    b"*\x0bx",
    b"9",
]
PIECES = [
    *b"/ / / a a b ab * * $ ? ; = . %2f %2F %c3 %C3%A9 % %z \xc3\xa9 \xff index.html /index.htm #".split(),
    b" ",
    b"\0",
]
URL_PIECES = [
    *[
        "/",
        "/",
        "/",
        "a",
        "a",
        "a",
        "b",
        "ab",
        "*",
        "$",
        "?",
        ";",
        "=",
        ".",
        "..",
        "%2f",
        "%2F",
        "%C3%A9",
        "%FF",
        "%",
        "é",
        "index.html",
        "#",
        "://",
        "abababababababababab",
    ],
    " ",
]
URL_STARTS = [*["https://example.com/"] * 6, "http://example.com", "/", "//", "example.com", ""]
ENDINGS = [*[b"\n"] * 8, b"\r\n", b"\r", b"\n\r", b"\n\n", b" # note\n", b" \t\n"]


def messy_line(rng):
    key = rng.choice(KEYS)
    if key.lower().startswith(b"user"):
        value = rng.choice(AGENTS)
    else:
        value = rng.choice([b"/", b"/", b"/", b"*", b""]) + b"".join(rng.choices(PIECES, k=rng.randrange(6)))
    line = rng.choice([b"", b"", b"", b" ", b"\x0b"]) + key + rng.choice(SEPARATORS) + value
    if rng.random() < 0.002:
        line = line.rjust(16_663 + rng.randrange(4))
    return line + rng.choice(ENDINGS)


def test_messy_files_get_googles_answer_and_line():
    rng = random.Random(SEED)
    disallowed = 0
    for _ in range(3000):
        start = rng.choice([b"", b"", b"\xef\xbb\xbf", b"\xef\xbb", b"\xef"]) + rng.choice(
            [b"", b"User-agent: *\n"]
        )
        body = start + b"".join(messy_line(rng) for _ in range(rng.choice([3, 10, 30, 120])))
        agent = rng.choice(["FooBot", "FooBot", "foo", "FooBot2", "*", ""])
        robots = Robots(body, agent, "google", verbatim=True)
        for _ in range(8):
            url = rng.choice(URL_STARTS) + "".join(rng.choices(URL_PIECES, k=rng.randrange(8)))
            google = RobotsMatcher()
            expected = google.OneAgentAllowedByRobots(body, agent, url), google.matching_line()
            answer = robots.explain(url)
            assert (answer.allowed, answer.line or 0) == expected, (body, agent, url)
            disallowed += not answer.allowed
    assert disallowed > 3000


def test_googles_published_cases(shared):
    cases = [json.loads(line) for line in (shared / "data/google-spec-suite.jsonl").read_bytes().splitlines()]
    assert len(cases) == 146
    for case in cases:
        robots = Robots(case["robots_latin1"].encode("latin-1"), case["agent"], "google", verbatim=True)
        assert robots.allowed(case["url"]) == case["allowed"], case


@pytest.fixture(scope="module")
def workload(shared, tmp_path_factory):
    """The real files' folder, rows of file, agent and URL, and Google's answers as 1s and 0s."""
    corpus, table = shared / "data/robots", tmp_path_factory.mktemp("workload") / "workload.tsv"
    options = ["--oracle", f"--seed={SEED}", f"--urls={os.environ.get('CRAWLRULES_URLS', '20')}"]
    subprocess.run([sys.executable, shared / "tools/workload.py", corpus, table, *options], check=True)
    rows = table.read_text()
    return corpus, rows, "".join(row[-1] for row in rows.splitlines())


def differing(answers, workload):
    _, rows, googles = workload
    return [
        row for row, ours, theirs in zip(rows.splitlines(), answers, googles, strict=True) if ours != theirs
    ]


def test_real_files_through_python(workload):
    corpus, rows, _ = workload
    compiled, answers = {}, []
    for file, agent, url, _ in (row.split("\t") for row in rows.splitlines()):
        if file not in compiled:
            compiled[file] = Robots((corpus / file).read_bytes(), agent, "google")
        answers.append(str(int(compiled[file].allowed(url))))
    assert differing(answers, workload) == []


@pytest.mark.parametrize("language", ["node", "c"])
def test_real_files_through_the_other_bindings(language, workload, sanitized_c):
    corpus, rows, _ = workload
    script = Path(__file__).parents[1] / "node/answers.mjs"
    command = ["node", script] if language == "node" else [sanitized_c("answers.c")]
    answers = subprocess.run(
        command, cwd=corpus, input=rows, capture_output=True, text=True, check=True
    ).stdout
    assert differing(answers, workload) == []
