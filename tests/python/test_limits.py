"""Input past each limit is refused or cut, and hostile input below it is cheap.

Each case runs in its own process, under caps that work of quadratic cost would pass many times over.
"""

import subprocess
import sys

import pytest

import crawlrules
from crawlrules import Crawler, RedirectChain, Robots

KIB, MIB = 1 << 10, 1 << 20
CPU_SECONDS, MEMORY_BYTES = 10, 1024 * MIB
URL = "https://example.com/"
LONG_URL = URL + "a/" * 8000
TEXT = b"<h1>Tea</h1><p>Green and black."
NOINDEX = b"<meta name=robots content=noindex>"
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def page(body, headers=(), url=URL, agent="FooBot"):
    return crawlrules.classify_response(url, 200, [*headers], body, agent=agent)


def filled(unit, size):
    return unit * (size // len(unit))


@case
def robots_txt_past_500_kib():
    start, last = b"User-agent: *\n", b"\nDisallow: /a\n"
    full = start + b"#" * (500 * KIB - len(start) - len(last)) + last
    body = full + filled(b"Disallow: /b\n", 200 * MIB)
    assert Robots(body).allowed_many(["/a", "/b"]) == [False, True]
    assert Robots(b"\n" + body).allowed("/a")
    assert "past_size_limit" in [finding.code for finding in crawlrules.lint(body)]


@case
def robots_txt_line_past_16663_bytes():
    kept = "/" + "a" * (16_663 - len("Disallow: /"))
    robots = Robots(f"User-agent: *\nDisallow: {kept}b\nDisallow: /{'*' * 16_651}cd")
    assert robots.explain("/c").line == 3
    assert robots.explain("/c").rule.endswith("*c")


@case
def url_past_16_kib():
    calls = [Robots("").allowed, Crawler().visit, RedirectChain, crawlrules.robots_url]
    for call in calls:
        call(URL.ljust(16 * KIB, "a"))
        for size in (16 * KIB + 1, 100 * MIB):
            with pytest.raises(ValueError, match="16 KiB"):
                call(URL.ljust(size, "a"))
    assert RedirectChain(URL).follow(301, "/" + "a" * (100 * MIB)).outcome == "redirect_error"


@case
def crawler_name_past_4_kib():
    assert crawlrules.crawler_name("a" * 4 * KIB) == "a" * 4 * KIB
    for size in (4 * KIB + 1, 100 * MIB):
        with pytest.raises(ValueError, match="over the limit"):
            Crawler("a" * size)


@case
def endless_redirects():
    for kind, limit in [("page", 10), ("robots", 5)]:
        chain = RedirectChain(URL, kind)
        outcomes = [chain.follow(302, f"/{hop}").outcome for hop in range(limit + 1)]
        assert outcomes == ["redirect"] * limit + ["redirect_error"]


@case
def page_past_the_crawlers_size_limit():
    for agent, limit in [("Googlebot", 2 * MIB), ("FooBot", 15 * MIB)]:
        within = TEXT.ljust(limit - len(NOINDEX)) + NOINDEX
        assert page(within, agent=agent).outcome == "noindex"
        past = page(b" " + within + b"x" * (100 * MIB), agent=agent)
        assert (past.outcome, past.size_limited) == ("ok", True)
    pdf = [("Content-Type", "application/pdf")]
    cut = [page(b"x" * size, pdf, agent="Googlebot").size_limited for size in (63 * MIB, 64 * MIB)]
    assert cut == [False, True]


@case
def refreshes_and_canonicals_past_100():
    for count, is_read in [(99, True), (100, False)]:
        refreshes = [("Refresh", "never")] * count + [("Refresh", "0;url=/next")]
        assert (page(TEXT, refreshes).outcome == "redirect") == is_read
        links = b"<link rel=canonical href=ftp:x>" * count + b"<link rel=canonical href=/c>"
        assert (page(links + TEXT).canonical_url == URL + "c") == is_read


@case
def origins_past_max_origins():
    crawler = Crawler(max_origins=100)
    for number in range(100_000):
        visit = crawler.visit(f"https://{number}.example/")
        visit.next(0)
        visit.respond(0, 404)
    assert crawler.origin_count == 100


@case
def wait_past_max_wait():
    visit = Crawler("FooBot").visit(URL, max_wait=60)
    visit.next(0)
    visit.respond(0, 200, body="User-agent: *\nCrawl-delay: 61")
    visit.next(0)
    visit.respond(0, 301, {"Location": "/next"})
    assert (visit.next(0).action, visit.verdict, visit.retry_at) == ("done", None, 61)


@case
def exception_chain_past_32_links():
    def wrapped(times):
        error = ConnectionRefusedError()
        for _ in range(times):
            cause, error = error, Exception()
            error.__cause__ = cause
        return error

    assert crawlrules.classify_error(wrapped(31)).failure == "refused"
    for times in (32, 100_000):
        with pytest.raises(ValueError, match="not a known network error"):
            crawlrules.classify_error(wrapped(times))


@case
def hostile_robots_txt():
    units = [b"Allow:/\n", b"User-agent:a\n", b"User-agent:*\nx:\n", b"x\n", b"\xff", b"Allow:/*/index.htm\n"]
    bodies = [filled(unit, 499 * KIB) for unit in units]
    bodies.append(filled(b"Disallow: /" + b"*a" * 4000 + b"b\n", 499 * KIB))
    bodies.append(filled(b"Disallow: /*" + b"a" * 200 + b"b" + b"a" * 200 + b"\n", 499 * KIB))
    bodies.append(b"".join(b"Disallow: /*a%d*b\n" % number for number in range(24_000)))
    bodies.append(b"".join(b"Disallow: /" + b"a" * length + b"b\n" for length in range(980)))
    for body in bodies:
        body = b"User-agent: *\n" + body + b"\nDisallow: /z"
        crawlrules.lint(body)
        for profile in ("google", "rfc9309"):
            assert Robots(body, profile=profile).allowed_many(["/" + "a" * 16_000] * 5) == [True] * 5


@case
def deeply_nested_html():
    for unit in [b"<div>", b"<nav>", b"<b></i>", b"<!--x-->", b"<h1> </h1>", b"&not", b"<p hidden>"]:
        assert page(TEXT + filled(unit, 14 * MIB) + NOINDEX).directives.noindex


@case
def html_with_many_attributes():
    names = b"".join(b" a%d=b" % number for number in range(1_000_000))
    for tag in (b"meta", b"link", b"div"):
        assert page(b"<" + tag + names + b">" + NOINDEX + TEXT).outcome == "noindex"


@case
def html_with_many_references_to_a_long_url():
    for unit in [
        b"<link rel=canonical href=x>",
        b"<meta http-equiv=refresh content=0;ftp:>",
        b"<base href=//>",
    ]:
        assert page(filled(unit, 14 * MIB) + NOINDEX + TEXT, url=LONG_URL).outcome == "noindex"


@case
def many_and_long_headers():
    values = {"Link": "<x>;rel=canonical,", "Refresh": "0;ftp:", "X-Robots-Tag": "unavailable_after: Sat,"}
    for name, value in values.items():
        for headers in ([(name, value)] * 300_000, [(name, filled(value, 8 * MIB))]):
            assert page(None, [*headers, ("X-Robots-Tag", "noindex")], LONG_URL).outcome == "noindex"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize("name", CASES)
def test_under_caps(name):
    result = subprocess.run([sys.executable, __file__, name], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr or "killed at the cap on CPU time"


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    CASES[sys.argv[1]]()
