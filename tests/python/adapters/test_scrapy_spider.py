"""A real spider against the scripted site."""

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
