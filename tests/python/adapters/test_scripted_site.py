"""Every fetcher gives the verdicts that the other languages give."""

import json
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

EXPECTED = json.loads((Path(__file__).parents[2] / "site" / "expected.json").read_text())


def test_each_scripted_url_and_fault_has_its_verdict(any_inspect, site):
    inspect = any_inspect

    def observed(case):
        visit = inspect(case["url"], timeout=1)
        facts = {**visit.verdict.to_dict(), "hops": len(visit.hops), "final_url": visit.final_url}
        return {name: case["url"] if name == "url" else facts[name] for name in case}

    cases = EXPECTED["verdicts"] + EXPECTED["faults"]
    inspect("{site}/gzip/bomb")  # The server makes it on first use, which can take over a second.
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(observed, cases))
    assert found == [{**c, "final_url": site.url(c["final_url"])} if "final_url" in c else c for c in cases]
    assert "/private/page" not in site.paths("site")
    assert {"/caf%C3%A9", "/caf%E9"} <= set(site.paths("site"))
    assert set(site.paths("outage")) == {"/robots.txt"}


def test_a_gzip_bomb_is_never_inflated(inspect):
    inspect("{site}/gzip/bomb")
    tracemalloc.start()
    try:
        verdict = inspect("{site}/gzip/bomb").verdict
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert verdict.outcome == "ok"
    assert peak < 16 << 20


@pytest.mark.parametrize("path", ["/drip", "/drip-in-head"])
def test_the_timeout_is_a_total_and_leaves_no_reader_behind(inspect, path):
    before, started = set(threading.enumerate()), time.monotonic()
    # With no robots.txt to fetch first, the drip comes on a new connection.
    assert inspect("{site}" + path, "FeedFetcher-Google", timeout=0.3).verdict.failure == "timeout"
    assert time.monotonic() - started < 3
    for thread in set(threading.enumerate()) - before:
        thread.join(3)
        assert not thread.is_alive()


def test_a_failure_outranks_the_status_of_robots_txt(inspect):
    verdict = inspect("{cut}/ok").verdict
    assert (verdict.outcome, verdict.failure) == ("robots_unreachable", "truncated")


def test_a_url_is_sent_as_robots_txt_was_asked_about_it(any_inspect, site):
    any_inspect("{site}//a%7Eb/%2F?q=%41")
    assert site.paths("site")[-1] == "//a%7Eb/%2F?q=%41"


@pytest.mark.parametrize("host", ["a..b.test", "a" * 70 + ".test", "*.test", "xn--ls8h.test"])
def test_a_hop_to_a_name_that_clients_refuse_is_a_verdict(inspect, host):
    verdict = inspect("{site}/redirect?to=http://" + host).verdict
    assert verdict.outcome == "robots_unreachable"
    assert verdict.failure.startswith("dns")
