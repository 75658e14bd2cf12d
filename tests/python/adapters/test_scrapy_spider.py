"""A real spider against the scripted site."""

import itertools
import threading
import time

import pytest
from run_spider import MIDDLEWARE, crawl

LINKS = "{site}/links?to=/a,/private/page,/to-blocked,/to-other-blocked,/to-other"


@pytest.mark.parametrize("settings", [MIDDLEWARE, {"ROBOTSTXT_PARSER": "crawlrules.scrapy.RobotsParser"}])
def test_no_disallowed_page_is_fetched(site, settings):
    result = crawl([site.url(LINKS)], settings)
    assert set(result["pages"]) == {site.url(url) for url in [LINKS, "{site}/a", "{other}/ok"]}
    assert not any("private" in request["path"].partition("?")[0] for request in site.log)
    assert sorted(result["parsed"]) == sorted(
        [[site.url("{site}/robots.txt"), False], [site.url("{other}/robots.txt"), True]]
    )
    stats = result["stats"]
    assert stats["robotstxt/request_count"] == stats["robotstxt/response_status_count/200"] == 2
    assert stats["robotstxt/forbidden"] >= 2


def test_an_outage_holds_requests_until_it_ends_and_starves_no_other_host(site):
    def end_outage_after_two_tries():
        while site.paths("outage").count("/robots.txt") < 2 and not site.closing.wait(0.01):
            pass
        time.sleep(0.1)
        site.settings["outage"] = 0

    threading.Thread(target=end_outage_after_two_tries, daemon=True).start()
    held = [site.url(f"{{outage}}/page/{number}") for number in range(30)]
    urls = [*held, site.url("{outage}/private/page"), site.url("{site}/ok")]
    awaited = site.url("{outage}/awaited")
    settings = MIDDLEWARE | {"CRAWLRULES_MAX_WAIT": 600, "CONCURRENT_REQUESTS": 3}
    result = crawl(urls, settings, speed=50, awaited=[awaited])
    assert result["pages"][0] == site.url("{site}/ok")
    assert sorted(result["pages"][1:]) == sorted([*held, awaited])
    assert [(error["url"], error["kind"]) for error in result["errors"]] == [(urls[-2], "IgnoreRequest")]
    assert site.paths("outage")[:3] == ["/robots.txt"] * 3
    assert len(site.paths("outage")) == 3 + 31
    assert result["parsed"][-1] == [site.url("{outage}/robots.txt"), False]


def test_a_long_outage_is_reported_for_each_request(site):
    urls = [site.url(f"{{outage}}/page/{number}") for number in range(5)]
    result = crawl(urls, {"ADDONS": {"crawlrules.scrapy.RobotsAddon": 0}}, speed=50)
    assert site.paths("outage") == ["/robots.txt"] * 2
    assert sorted((error["url"], error["kind"]) for error in result["errors"]) == [
        (url, "RequestHeld") for url in urls
    ]
    assert all(f"Gave up on <GET {url}>" in result["log"] for url in urls)
    assert (result["stats"]["robotstxt/gave_up"], result["stats"]["finish_reason"]) == (5, "robotstxt_held")


def test_requests_still_held_at_the_close_are_reported(site):
    result = crawl([site.url("{outage}/a"), site.url("{outage}/b")], MIDDLEWARE | {"CLOSESPIDER_TIMEOUT": 1})
    assert result["stats"]["robotstxt/held_at_close"] == 2
    assert site.url("<GET {outage}/b> was held") in result["log"]


def test_a_crawl_delay_of_a_day_gives_a_time_to_come_back(site):
    result = crawl([site.url("{delay}/a"), site.url("{delay}/b")], MIDDLEWARE)
    (error,) = result["errors"]
    assert error["retry_at"] == pytest.approx(time.time() + 86400, abs=60)
    assert len(site.paths("delay")) == 2


def test_a_crawl_delay_spaces_requests_and_loses_none(site):
    urls = [site.url(f"{{delay}}/page/{number}") for number in range(6)]
    result = crawl(urls, MIDDLEWARE | {"CRAWLRULES_MAX_WAIT": 1e6}, speed=86400 / 0.2)
    assert (sorted(result["pages"]), result["errors"]) == (urls, [])
    assert result["stats"]["elapsed_time_seconds"] > 0.9


def test_each_fate_of_robots_txt_and_each_guard(site):
    to_private_name = site.url("{site}/to-name").replace("127.0.0.1", "public.test")
    to_private_address = site.url("{site}/to-other").replace("127.0.0.1", "public.test")
    fates = {
        "{missing}/private/page": None,
        "{cut_404}/private/page": None,
        "{moved}/other-private/page": "IgnoreRequest",
        "{cut}/ok": "RequestHeld",
        "{not_http}/ok": "RequestHeld",
        "{refused}/ok": "RequestHeld",
        "{bomb}/private/page": "IgnoreRequest",
        "{cut_gzip}/ok": "RequestHeld",
        to_private_name: "IgnoreRequest",
        to_private_address: "IgnoreRequest",
    }
    settings = {"CRAWLRULES_MAX_WAIT": 0, "DEFAULT_REQUEST_HEADERS": {"Authorization": "a", "X-Api-Key": "k"}}
    result = crawl([site.url(url) for url in fates], MIDDLEWARE | settings)
    found = {error["start"]: error["kind"] for error in result["errors"]} | dict.fromkeys(result["pages"])
    assert found == {site.url(url): kind for url, kind in fates.items()}
    (hop,) = [request for request in site.log if request["origin"] == "other"]
    assert not {"authorization", "x-api-key"} & set(hop["headers"])
    assert result["stats"]["robotstxt/private_redirect"] == 2


def test_requests_do_not_pile_up_behind_a_stalled_one(site):
    site.settings["slow_seconds"] = 2
    urls = [site.url("{paced}/late"), *(site.url(f"{{paced}}/page/{number}") for number in range(4))]
    settings = {
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    }
    assert len(crawl(urls, MIDDLEWARE | settings)["pages"]) == 5
    times = [request["time"] for request in site.log if request["path"] != "/robots.txt"]
    assert min(later - earlier for earlier, later in itertools.pairwise(times)) > 0.2


def test_a_retried_failure_gives_up_its_turn(site):
    urls = [site.url("{paced}/fault/empty-reply"), site.url("{paced}/ok")]
    result = crawl(urls, MIDDLEWARE | {"RETRY_ENABLED": True, "RETRY_TIMES": 1})
    assert site.paths("paced").count("/fault/empty-reply") >= 2
    assert result["pages"] == urls[1:]
    assert result["stats"]["elapsed_time_seconds"] < 30


def test_a_dead_proxy_starts_no_outage(site):
    result = crawl([site.url("{site}/ok")], MIDDLEWARE, meta={"proxy": site.origins["refused"]})
    assert [error["kind"] for error in result["errors"]] == ["refused"]
    assert "robotstxt/held" not in result["stats"]


def test_a_name_that_changes_its_answer_reaches_no_private_address(site):
    target = site.url("{other}/ok").replace("127.0.0.1", "rebinding.test")
    result = crawl(
        [site.url(f"{{site}}/redirect?to={target}").replace("127.0.0.1", "public.test")], MIDDLEWARE
    )
    assert site.paths("other") == []
    assert result["stats"]["robotstxt/private_redirect"] == 1


def test_a_paused_crawl_keeps_its_held_requests_and_their_hold(site, tmp_path):
    urls = [site.url(f"{{outage}}/page/{number}") for number in range(3)]
    settings = MIDDLEWARE | {"JOBDIR": str(tmp_path)}
    for start in (urls, []):
        assert crawl(start, settings | {"CLOSESPIDER_TIMEOUT": 1})["pages"] == []
    assert site.paths("outage") == ["/robots.txt"]
    site.settings["outage"] = 0
    assert sorted(crawl([], settings, speed=50)["pages"]) == urls
    assert crawl([], settings)["pages"] == []


def test_a_crawl_with_broken_urls_finishes(site):
    paths = [f"/status/500?page={n}" if n % 10 == 3 else f"/page/{n}" for n in range(300)]
    result = crawl([site.url("{site}" + path) for path in paths], MIDDLEWARE | {"RETRY_ENABLED": True})
    assert len(site.paths("site")) == 1 + 270 + 3 * 30
    assert "robotstxt/gave_up" not in result["stats"]
