"""Each client's real error for each fault, with no adapter in between."""

import asyncio
import socket
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import pytest
import requests
from run_spider import crawl

from crawlrules import classify_error

TIMEOUT = 1
FAULTS = {
    "{refused}/": "refused",
    "{site}/fault/reset": "reset",
    "{site}/fault/reset-in-body": "reset",
    "{site}/fault/timeout": "timeout",
    "{site}/fault/timeout-in-body": "timeout",
    "{site}/fault/empty-reply": "empty_reply",
    "{site}/fault/truncated": "truncated",
    "{site}/fault/bad-chunk": "protocol",
    "{site}/fault/bad-gzip": "decoding",
    "{site}/fault/not-http": "protocol",
    "{tls}/": "certificate",
    "http://nowhere.test/": "dns_not_found",
    "http://later.test/": "dns_temporary",
    "{site}/loop/a": "redirect_error",
}


def with_urllib(url):
    with urllib.request.build_opener().open(url, timeout=TIMEOUT) as response:
        response.read()


def with_requests(url):
    requests.get(url, timeout=TIMEOUT)


def with_httpx(url):
    httpx.get(url, timeout=TIMEOUT, follow_redirects=True)


def with_aiohttp(url):
    async def get():
        # aiohttp's other resolver, aiodns, would not go through the injected one.
        connector = aiohttp.TCPConnector(resolver=aiohttp.ThreadedResolver())
        timeout = aiohttp.ClientTimeout(sock_read=TIMEOUT)
        async with aiohttp.ClientSession(connector=connector, timeout=timeout) as session:
            await (await session.get(url)).read()

    asyncio.run(get())


@pytest.mark.parametrize(
    ("get", "nearest"),
    [
        # urllib decodes nothing, and raises IncompleteRead for a bad chunk.
        (with_urllib, {"{site}/fault/bad-gzip": None, "{site}/fault/bad-chunk": "truncated"}),
        (with_requests, {}),
        (with_httpx, {}),
        # aiohttp raises ContentLengthError for both ways to cut a body.
        (with_aiohttp, {"{site}/fault/reset-in-body": "truncated"}),
    ],
)
def test_a_real_error_gives_its_kind(site, names, get, nearest):
    def kind(url):
        try:
            get(site.url(url))
        except Exception as error:
            verdict = classify_error(error)
            return verdict.failure or verdict.outcome

    names["later.test"] = socket.gaierror(socket.EAI_AGAIN, "injected")
    with ThreadPoolExecutor(4) as pool:
        assert dict(zip(FAULTS, pool.map(kind, FAULTS), strict=True)) == FAULTS | nearest


def test_the_400_that_aiohttp_invents_is_a_protocol_failure(site):
    with pytest.raises(aiohttp.ClientResponseError) as raised:
        with_aiohttp(site.url("{not_http}/robots.txt"))
    assert (raised.value.status, classify_error(raised.value).failure) == (400, "protocol")


def test_a_real_scrapy_error_gives_its_kind(site):
    settings = {"ROBOTSTXT_OBEY": False, "DOWNLOAD_TIMEOUT": TIMEOUT, "DOWNLOAD_VERIFY_CERTIFICATES": True}
    result = crawl([site.url(url) for url in FAULTS], settings)
    # Twisted keeps no detail of a DNS failure.
    expected = FAULTS | {"http://nowhere.test/": "dns", "http://later.test/": "dns"}
    found = {error["start"]: error["kind"] for error in result["errors"]}
    assert found == {site.url(url): kind for url, kind in expected.items()}
