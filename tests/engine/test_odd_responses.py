"""Responses that real servers send, each on a host of its own."""

import contextlib
import gzip
import json

import httpx
import pytest
import requests
from raw import Server, response

import crawlrules


@pytest.fixture(scope="module")
def cases(shared):
    def serving(routes):
        return lambda path: (
            routes[path].encode("latin-1") if path in routes else response(404, b"", "Connection: close")
        )

    rows = [json.loads(line) for line in (shared / "data/responses.jsonl").read_text().splitlines()]
    with contextlib.ExitStack() as servers:
        yield [
            (
                row,
                servers.enter_context(Server(serving(row["routes"]), f"127.0.1.{place}", keeps_alive=False)),
            )
            for place, row in enumerate(rows, 1)
        ]


def test_every_case_gives_what_it_wants(check, cases):
    rows = check([f"{server.origin}/a" for _, server in cases], retries=0)
    found = {case["name"]: row["outcome"] for (case, _), row in zip(cases, rows, strict=True)}
    assert found == {case["name"]: case["want"] for case, _ in cases}


@pytest.mark.parametrize("client", [httpx.Client, requests.Session, "fetch"])
def test_no_client_of_a_users_own_fetches_a_disallowed_page(client, cases, python, node):
    closed = [
        (case["name"], server) for case, server in cases if case["want"] in ("blocked", "robots_unreachable")
    ]
    urls = [f"{server.origin}/a" for _, server in closed]
    if client == "fetch":
        node(urls, retries=0, ownFetch=True)
    else:
        with client() as opened:
            python(urls, retries=0, client=opened)
    assert len(closed) > 20 and [name for name, server in closed if "/a" in server.targets()] == []


def test_a_login_in_the_url_goes_with_robots_txt_too(check):
    def answer(_):
        return (
            response(200, b"User-agent: *\nDisallow: /")
            if "authorization" in server.heads[-1]
            else response(401)
        )

    with Server(answer) as server:
        assert check([server.origin.replace("//", "//user:secret@")])[0]["outcome"] == "blocked"


def test_a_head_of_256_kib_and_1000_fields_is_read(check):
    fields = [f"X-Field-{number}: {'v' * 250}" for number in range(1000)]
    with Server(lambda _: response(200, b"Tents", *fields, "X-Robots-Tag: noindex")) as server:
        assert check(server.urls(1))[0]["outcome"] == "noindex"


@pytest.mark.parametrize(("media_type", "is_cut"), [("application/pdf", False), ("text/html", True)])
def test_the_size_limit_follows_the_type(media_type, is_cut):
    body = b"%PDF-" + b"x" * (3 << 20)
    page = response(200, gzip.compress(body), f"Content-Type: {media_type}", "Content-Encoding: gzip")
    with Server(lambda path: page if path == "/0" else response(404)) as server:
        visit = crawlrules.inspect(server.urls(1)[0], keep_response=True)
    assert visit.verdict.size_limited == is_cut
    assert visit.response.body == (body[: 2 << 20] if is_cut else body)
    assert (visit.response.status, visit.response.headers["content-TYPE"]) == (200, media_type)
