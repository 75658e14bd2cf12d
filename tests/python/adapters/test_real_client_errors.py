"""Each client's real error for each fault, with no adapter in between."""

import asyncio
import socket
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import curl_cffi
import httpx
import httpx2
import pycurl
import pytest
import requests
import urllib3
from run_spider import crawl

from crawlrules import Crawler, classify_error, inspect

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


def with_httpx2(url):
    httpx2.get(url, timeout=TIMEOUT, follow_redirects=True)


def with_curl_cffi(url, proxy=""):
    curl_cffi.get(url, timeout=TIMEOUT, proxy=proxy).raise_for_status()


def with_pycurl(url, proxy=""):
    curl = pycurl.Curl()
    options = {"URL": url, "TIMEOUT": TIMEOUT, "FOLLOWLOCATION": 1, "MAXREDIRS": 9, "ACCEPT_ENCODING": "gzip"}
    for name, value in (options | {"FAILONERROR": 1, "PROXY": proxy}).items():
        curl.setopt(getattr(pycurl, name), value)
    curl.perform_rb()


def kind_of(get, *arguments):
    try:
        get(*arguments)
    except Exception as error:
        verdict = classify_error(error)
        return verdict.failure or verdict.outcome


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
        (with_httpx2, {}),
        # aiohttp raises ContentLengthError for both ways to cut a body.
        (with_aiohttp, {"{site}/fault/reset-in-body": "truncated"}),
    ],
)
def test_a_real_error_gives_its_kind(site, names, get, nearest):
    names["later.test"] = socket.gaierror(socket.EAI_AGAIN, "injected")
    with ThreadPoolExecutor(4) as pool:
        assert (
            dict(zip(FAULTS, pool.map(lambda url: kind_of(get, site.url(url)), FAULTS), strict=True))
            == FAULTS | nearest
        )


@pytest.mark.parametrize("get", [with_curl_cffi, with_pycurl])
def test_a_real_error_of_libcurl_gives_its_kind(site, get):
    # libcurl has its own resolver, so names are left out. It has one code for a reset and a bad chunk.
    expected = {url: kind for url, kind in FAULTS.items() if url.startswith("{")}
    expected |= {"{site}/fault/bad-chunk": "reset", "{site}/status/404": "client_error"}
    assert {url: kind_of(get, site.url(url)) for url in expected} == expected
    with pytest.raises(ValueError, match="not the site's"):
        kind_of(get, site.url("{site}/"), site.origins["refused"])


def test_a_retry_error_gives_the_status_behind_it(site):
    with requests.Session() as session:
        retries = urllib3.Retry(1, status_forcelist=[503])
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retries))
        with pytest.raises(requests.exceptions.RetryError) as raised:
            session.get(site.url("{site}/status/503"))
    assert classify_error(raised.value).status == 503


def test_a_dead_socks_proxy_starts_no_outage(site):
    crawler, url = Crawler(), site.url("{other}/ok")
    with requests.Session() as session, pytest.raises(requests.ConnectionError):
        session.proxies = {"http": site.origins["refused"].replace("http", "socks5h")}
        inspect(url, crawler=crawler, client=session)
    assert crawler.phase(0, url) == "unknown"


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
