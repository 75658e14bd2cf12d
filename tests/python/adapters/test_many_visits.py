"""Visits that share a crawler: concurrency, cancellation, pace and arguments."""

import asyncio
import subprocess
import sys
import time

import httpx
import pytest
import requests

import crawlrules
from crawlrules import Crawler, inspect_async, inspect_many


def test_500_tasks_fetch_robots_txt_once(site):
    async def run():
        crawler, urls = Crawler(), [site.url(f"{{slow}}/page/{number}") for number in range(500)]
        return await asyncio.gather(*(inspect_async(url, crawler=crawler) for url in urls))

    assert {visit.verdict.outcome for visit in asyncio.run(run())} == {"ok"}
    assert (site.paths("slow").count("/robots.txt"), len(site.log)) == (1, 501)


@pytest.mark.parametrize("make", [lambda: None, requests.Session])
def test_500_urls_fetch_robots_txt_once_and_keep_their_order(site, make):
    urls = [site.url(f"{{slow}}/page/{number}") for number in range(500)]
    visits = inspect_many(iter(urls), concurrency=50, client=make())
    assert [(visit.url, visit.verdict.outcome) for visit in visits] == [(url, "ok") for url in urls]
    assert (site.paths("slow").count("/robots.txt"), len(site.log)) == (1, 501)


def test_one_bad_url_loses_nothing_else(site):
    first, bad, last = inspect_many([site.url("{site}/ok"), "no-scheme.test/", site.url("{site}/private/")])
    assert (first.verdict.outcome, type(bad), last.verdict.outcome) == ("ok", ValueError, "blocked")


def test_an_error_that_is_not_the_sites_takes_only_its_own_place(site):
    with requests.Session() as session:
        session.proxies = {"http://proxied.test": site.origins["refused"]}
        dead, fine = inspect_many(["http://proxied.test/", site.url("{site}/ok")], client=session)
    assert (type(dead), fine.verdict.outcome) == (requests.exceptions.ProxyError, "ok")


def test_cancelling_the_visit_that_fetches_robots_txt_frees_the_others(site):
    async def run():
        crawler = Crawler()
        site.settings["slow_seconds"] = 30
        first = asyncio.create_task(inspect_async(site.url("{slow}/first"), crawler=crawler))
        while not site.log:
            await asyncio.sleep(0.01)
        others = asyncio.gather(*(inspect_async(site.url("{slow}/ok"), crawler=crawler) for _ in range(20)))
        await asyncio.sleep(0.2)
        site.settings["slow_seconds"] = 0
        first.cancel()
        visits = await asyncio.wait_for(others, 10)
        assert first.cancelled()
        return visits

    assert {visit.verdict.outcome for visit in asyncio.run(run())} == {"ok"}
    assert site.paths("slow").count("/robots.txt") == 2


def test_a_queue_for_the_clients_pool_is_not_the_sites_timeout(site):
    async def run():
        async with httpx.AsyncClient(limits=httpx.Limits(max_connections=1)) as client:
            visits = (inspect_async(site.url("{slow}/ok"), client=client, timeout=1) for _ in range(5))
            return await asyncio.gather(*visits)

    site.settings["slow_seconds"] = 0.3
    assert {visit.verdict.outcome for visit in asyncio.run(run())} == {"ok"}


def test_a_crawl_delay_of_a_day_returns_at_once_with_a_time(inspect, site):
    crawler, started = Crawler("examplebot"), time.time()
    assert inspect("{delay}/first", crawler=crawler).verdict.outcome == "ok"
    visit = inspect("{delay}/second", crawler=crawler)
    assert (visit.done, visit.verdict) == (True, None)
    assert visit.retry_at == pytest.approx(started + 86400, abs=10)
    assert time.time() - started < 10
    assert site.paths("delay") == ["/robots.txt", "/first"]


def test_a_short_retry_after_is_slept_through(any_inspect):
    inspect = any_inspect
    crawler, started = Crawler(), time.time()
    inspect("{site}/status/429?retry_after=1", crawler=crawler)
    assert inspect("{site}/ok", crawler=crawler, max_wait=0.1).verdict is None
    assert inspect("{site}/ok", crawler=crawler).verdict.outcome == "ok"
    assert time.time() - started >= 0.99


def test_a_mock_transport_works():
    def answer(request):
        return httpx.Response(200, text="User-agent: *\nDisallow: /cart")

    with httpx.Client(transport=httpx.MockTransport(answer)) as client:
        assert crawlrules.inspect("https://shop.test/cart", client=client).verdict.outcome == "blocked"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"agent": "bingbot", "crawler": Crawler("Googlebot")}, ValueError),
        ({"profile": "rfc9309", "crawler": Crawler("Googlebot")}, ValueError),
        ({"timeout": 0}, ValueError),
        ({"retries": -1}, ValueError),
        ({"proxy": "ftp://example.com"}, ValueError),
        ({"proxy": "http://127.0.0.1:9#secret@127.0.0.1:9"}, ValueError),
        ({"time_out": 1}, TypeError),
        ({"timeout": float("nan")}, ValueError),
        ({"client": httpx.AsyncClient()}, TypeError),
    ],
)
def test_a_wrong_argument_fetches_nothing(site, options, error):
    with pytest.raises(error):
        crawlrules.inspect(site.url("{site}/ok"), **options)
    assert site.log == []


def test_importing_the_package_imports_no_client():
    program = (
        "import sys; before = set(sys.modules); import crawlrules;"
        "assert not (set(sys.modules) - before) & {'httpx', 'asyncio', 'typing'};"
        "crawlrules.inspect; assert not sys.modules.keys() & {'httpx', 'requests', 'asyncio'}"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
