"""A caller's mistakes give a clear error, and objects survive pickling, threads and heavy use."""

import copy
import json
import math
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import crawlrules
from crawlrules import Crawler, History, RedirectChain, Robots, RobotsCache, Verdict, Visit

ROOT = Path(__file__).parents[2]
URL = "https://example.com/"
RULES = "User-agent: *\nDisallow: /cart"
SURROGATE = "\ud800"


def fetching(crawler=None):
    """A visit whose fetch of robots.txt is under way."""
    visit = (crawler or Crawler()).visit(URL)
    assert visit.next(0).kind == "robots"
    return visit


def finished(crawler=None):
    visit = fetching(crawler)
    for status, headers, body in [(200, {}, RULES), (301, {"Location": "/cart"}, None)]:
        visit.respond(0, status, headers, body)
        visit.next(0)
    return visit


def savable_objects():
    crawler, cache, history, chain = Crawler(), RobotsCache(), History(indexed=True), RedirectChain(URL)
    cache.respond(0, 200, body=RULES)
    history.record(5, crawlrules.classify(503))
    chain.follow(308, "/new")
    return [crawler, finished(crawler), cache, history, chain, Robots(RULES)]


def raises(kind, message, *calls):
    for call in calls:
        with pytest.raises(kind, match=message):
            call()


def test_calls_out_of_order():
    new, over = Crawler().visit(URL), finished()
    raises(RuntimeError, "call next", lambda: new.respond(0, 200), lambda: new.fail(0, "timeout"))
    raises(RuntimeError, "visit is over", lambda: over.respond(0, 200), lambda: over.fail(0, "timeout"))
    raises(RuntimeError, "finished visit", new.save, lambda: pickle.dumps(new))
    raises(RuntimeError, "has not been fetched", lambda: RobotsCache().check(0, URL))
    assert (new.next(0).kind, over.next(0).action) == ("robots", "done")


def test_a_refused_answer_leaves_the_fetch_open_and_starts_no_outage():
    crawler = Crawler()
    visit = fetching(crawler)
    raises(ValueError, "needs its body", lambda: visit.respond(0, 200))
    raises(ValueError, "classify_error", lambda: visit.respond(0, 0))
    raises(ValueError, "not a known network error", lambda: visit.fail(0, KeyError("bug")))
    assert (visit.next(0).kind, crawler.phase(0, URL)) == ("robots", "unknown")


@pytest.mark.parametrize("wrong", [None, 1.5, object(), [None], {1: 2}])
def test_wrong_types(wrong):
    takers = [Robots, Crawler, RedirectChain, RobotsCache, Robots(RULES).allowed, Robots(RULES).allowed_many]
    takers += [Crawler().visit, Crawler().load_origin, Crawler.load, Visit.load, Verdict.load, History.load]
    takers += [crawlrules.classify, crawlrules.classify_error, crawlrules.lint, crawlrules.is_public_address]
    takers += [lambda value: History().record(0, value), lambda value: fetching().respond(0, 404, [value])]
    raises(
        TypeError, "expected|instance|integer|iterable", *(lambda take=take: take(wrong) for take in takers)
    )


def test_wrong_values():
    raises(TypeError, "not str", lambda: Robots(RULES).allowed_many("/cart"), lambda: fetching().next("0"))
    raises(ValueError, "rfc9309", lambda: Crawler(profile="bing"))
    raises(ValueError, "no scheme", lambda: Robots(RULES).allowed("example.com/cart"))
    raises(ValueError, "max_wait", *(lambda s=s: Crawler().visit(URL, max_wait=s) for s in (-1, math.nan)))
    raises(ValueError, "at least 1", lambda: Crawler(max_origins=0))
    raises((ValueError, OverflowError), "large|outside", lambda: crawlrules.classify(2**64 + 200))


@pytest.mark.parametrize("time", [math.nan, math.inf, -math.inf])
def test_times_that_are_not_finite(time):
    visit, cache, verdict = fetching(), RobotsCache(), crawlrules.classify(200)
    takers = [visit.next, cache.is_due, cache.phase, cache.robots, History().status]
    takers += [lambda now: visit.respond(now, 404), lambda now: cache.fail(now, "timeout")]
    takers += [lambda now: History().record(now, verdict), lambda now: Crawler().phase(now, URL)]
    raises(ValueError, "finite", *(lambda take=take: take(time) for take in takers))


def test_lone_surrogates():
    takers = [Robots, Crawler, Robots(RULES).allowed, Crawler().visit, crawlrules.classify_error]
    takers += [
        lambda text: Robots(RULES).allowed_many([text]),
        lambda text: RedirectChain(URL).follow(301, text),
    ]
    raises(ValueError, "surrogate", *(lambda take=take: take(URL + SURROGATE) for take in takers))
    assert crawlrules.classify_error(ConnectionResetError(SURROGATE)).failure == "reset"


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("/café", "caf%E9"),
        ("/cafÃ©", "caf%C3%A9"),
        ("/é日", "%C3%A9%E6%97%A5"),
        (b"/caf\xe9", "caf%E9"),
        (b"/caf\xe9".decode(errors="surrogateescape"), "caf%E9"),
    ],
    ids=ascii,
)
def test_header_text_is_latin_1_unless_it_cannot_be(location, path):
    assert crawlrules.classify_response(URL, 301, {"Location": location}).target == URL + path
    assert RedirectChain(URL).follow(301, location).target == URL + path


def test_a_bug_raised_while_handling_a_network_error_is_refused():
    bug, wrapper = KeyError("bug"), RuntimeError("fetch failed")
    bug.__context__ = wrapper.__cause__ = ConnectionRefusedError()
    raises(ValueError, "KeyError", lambda: crawlrules.classify_error(bug))
    assert crawlrules.classify_error(wrapper).failure == "refused"


def test_a_cycle_of_exceptions_ends():
    first, second = Exception(), Exception()
    first.__cause__, second.__cause__, first.__context__ = second, first, first
    raises(ValueError, "not a known network error", lambda: crawlrules.classify_error(first))
    second.args = (TimeoutError(),)
    assert crawlrules.classify_error(first).failure == "timeout"


def test_objects_pickle_and_copy():
    for original in savable_objects():
        for twin in (pickle.loads(pickle.dumps(original)), copy.deepcopy(original)):
            assert (type(twin), twin.save()) == (type(original), original.save())


def test_results_pickle():
    verdict = crawlrules.classify_response(URL, 200, {"X-Robots-Tag": "noindex, max-image-preview:large"})
    results = [
        verdict,
        verdict.directives,
        Robots(RULES).explain("/cart"),
        *finished().hops,
        History().status(),
    ]
    results += [crawlrules.lint("Disallow: /")[0], crawlrules.diff("", RULES, ["/cart"])[0], verdict.outcome]
    assert pickle.loads(pickle.dumps(results)) == results
    step = pickle.loads(pickle.dumps(Crawler().visit(URL).next(0)))
    assert (step.action, step.url) == ("fetch", URL + "robots.txt")


def test_a_verdict_of_the_first_format_loads():
    saved = (ROOT / "tests/vectors/format-1/verdict.bin").read_bytes()
    assert Verdict.load(saved).save()[5:-4] == saved[5:-4]


def test_damaged_data_is_refused():
    for original in savable_objects():
        saved = original.save()
        damaged = [saved[:at] for at in range(len(saved))]
        damaged += [saved[:at] + bytes([saved[at] ^ 1]) + saved[at + 1 :] for at in range(len(saved))]
        for data in [*damaged, crawlrules.classify(200).save()]:
            with pytest.raises(ValueError, match="cannot load"):
                type(original).load(data)


def test_node_and_python_load_what_the_other_saves():
    script = """
        const sdk = require("crawlrules");
        const [crawler, visit, cache, history, chain, robots] = JSON.parse(process.argv[1]).map(
          ([type, hex]) => sdk[type].load(Buffer.from(hex, "hex")),
        );
        cache.fail(90_000_000, "timeout");
        const saved = [crawler, cache].map((object) => Buffer.from(object.save()).toString("hex"));
        const seen = [visit.verdict.outcome, history.status().fixBy, chain.url, robots.allowed("/cart")];
        console.log(JSON.stringify([seen, ...saved]));
    """
    sent = json.dumps([(type(original).__name__, original.save().hex()) for original in savable_objects()])
    seen, crawler, cache = json.loads(subprocess.check_output(["node", "-e", script, sent], cwd=ROOT))
    assert seen == ["blocked", (5 + 2 * 86_400) * 1000, URL + "new", False]
    assert Crawler.load(bytes.fromhex(crawler)).phase(0, URL) == "current"
    assert RobotsCache.load(bytes.fromhex(cache)).outage_since == 90_000


def test_threads_that_share_a_visit_get_an_error_and_no_crash():
    # A body this large is parsed with the interpreter released, so the calls overlap.
    body = RULES + "\nDisallow: /a*b" * 30_000
    for _ in range(20):
        visit, start = fetching(), threading.Barrier(4)

        def respond(visit=visit, start=start):
            start.wait()
            visit.respond(0, 200, body=body)

        with ThreadPoolExecutor(4) as pool:
            errors = [future.exception() for future in [pool.submit(respond) for _ in range(4)]]
        assert errors.count(None) == 1
        for error in filter(None, errors):
            assert isinstance(error, RuntimeError)
            assert "thread" in str(error) or "no fetch is under way" in str(error)
        assert visit.next(0).kind == "page"


def test_threads_share_compiled_rules():
    robots, urls = Robots(RULES), ["/cart", "/"] * 20_000
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(robots.allowed_many, [urls] * 8)) == [[False, True] * 20_000] * 8


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_million_cycles_leak_nothing():
    def resident_bytes_after(cycles):
        for _ in range(cycles):
            visit = fetching()
            visit.respond(0, 200, [("Server", "test")], RULES)
            History().record(0, RedirectChain(URL).follow(301, "/new"))
            Robots(RULES).explain("/cart")
            RobotsCache().fail(0, "timeout")
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

    warm = resident_bytes_after(10_000)
    # The smallest allocation, leaked once a cycle, would come to 16 MB.
    assert resident_bytes_after(1_000_000) - warm < 4_000_000


def test_the_stub_matches_the_extension(tmp_path):
    # pyo3 adds an __all__, which nothing reads.
    (tmp_path / "allowed").write_text("crawlrules._native.__all__")
    command = [sys.executable, "-m", "mypy.stubtest", "--allowlist=allowed", "crawlrules._native"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("url", ["https://u:hun/ter2@host/", "https://u:hun#ter2@host/", "u:hun?ter2@host"])
def test_no_refusal_shows_a_password(url):
    with pytest.raises(ValueError, match="host") as raised:
        crawlrules.robots_url(url)
    assert "hun" not in str(raised.value) and "ter2" not in str(raised.value)


def test_a_fork_during_a_save_does_not_hang_the_child():
    program = """
import os, signal, threading, crawlrules
crawler = crawlrules.Crawler()
for number in range(30_000):
    visit = crawler.visit(f"https://site{number}.test/")
    visit.next(0)
    visit.respond(0, 404)
def save():
    while True:
        crawler.save()
threading.Thread(target=save, daemon=True).start()
for _ in range(40):
    if os.fork() == 0:
        signal.alarm(5)
        os._exit(crawler.origin_count != 30_000)
    if os.wait()[1] != 0:
        os._exit(1)
os._exit(0)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=60).returncode == 0
