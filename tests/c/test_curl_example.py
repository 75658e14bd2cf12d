"""examples/curl, built against the installed package and run against the loopback site."""

import csv
import gzip
import json
import resource
import time
from urllib.parse import urlencode, urlsplit

import pytest
from c_toolchain import HERE, ROOT, cmake_build, run

EXPECTED = json.loads((ROOT / "tests/site/expected.json").read_text())
# libcurl gives code 56 for bad chunking as well as for a reset.
NEAREST = {"{site}/fault/bad-chunk": {"failure": "reset"}}
SECRETS = ["--header", "Authorization: Bearer secret", "--header", "Cookie: id=1"]
DAY = 86400


@pytest.fixture(scope="module")
def program(c_prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("curl")
    # AddressSanitizer cannot run under a cap on memory, nor the vptr check without a spare file handle.
    checks = ["-fsanitize=undefined", "-fno-sanitize=vptr", "-fno-sanitize-recover=all"]
    cmake_build(ROOT / "examples/curl", folder, c_prefix, *checks)
    run(
        "cc", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", HERE / "no_dns.c", "-o", folder / "no_dns.so"
    )
    if "libcares" in run("ldd", folder / "crawl").stdout:
        pytest.skip("this libcurl resolves names with c-ares, which no_dns.c cannot replace")
    return folder / "crawl"


@pytest.fixture
def crawl(program, site):
    """Runs the example, with `{site}` and the like filled in. The result's `rows` are what it printed."""

    def crawl(*arguments, env=None, **options):
        env = {"LD_PRELOAD": str(program.with_name("no_dns.so")), **(env or {})}
        done = run(program, "--retries", "0", *map(site.url, arguments), env=env, **options)
        done.rows = list(csv.DictReader(done.stdout.splitlines(), delimiter="\t"))
        done.outcomes = [row["outcome"] for row in done.rows]
        return done

    return crawl


def limit(kind, value):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def named(site, name, origin):
    """The origin under a name, and the option that resolves that name to loopback."""
    host = f"{name}:{urlsplit(site.origins[origin]).port}"
    return f"http://{host}", f"{host}:127.0.0.1"


def raw(*parts):
    """The URL at which the site answers with these very bytes."""
    return "{site}/raw?" + urlencode({"hex": b"".join(parts).hex()})


def page_of(body, *headers):
    lines = [b"HTTP/1.1 200 OK", b"Content-Type: text/html", b"Content-Length: %d" % len(body), *headers]
    return raw(b"\r\n".join(lines), b"\r\n\r\n", body)


@pytest.mark.parametrize("case", EXPECTED["verdicts"] + EXPECTED["faults"], ids=lambda case: case["url"])
def test_the_scripted_site_and_each_fault(case, crawl, site):
    [row] = crawl("--agent", "Googlebot", "--timeout", "1", case["url"]).rows
    expected = {name: site.url(str(value)) for name, value in (case | NEAREST.get(case["url"], {})).items()}
    assert {name: row[name] for name in expected} == expected


def test_a_name_that_does_not_resolve(crawl):
    done = crawl("http://nowhere.test/")
    assert "no_dns: nowhere.test" in done.stderr
    assert (done.rows[0]["outcome"], done.rows[0]["failure"]) == ("robots_unreachable", "dns")


def test_a_trusted_certificate(crawl, site):
    assert crawl("--cacert", str(site.certificate), "{tls}/ok").outcomes == ["ok"]


def test_a_gzip_bomb_fits_in_less_memory_than_it_inflates_to(crawl):
    assert crawl("{site}/gzip/bomb", **limit(resource.RLIMIT_AS, 512 << 20)).outcomes == ["ok"]


TWO_MEMBERS = gzip.compress(b"<title>Tides</title>") + gzip.compress(
    b"<meta name=robots content=noindex>Tides"
)


@pytest.mark.parametrize(
    ("url", "outcome", "failure"),
    [
        (page_of(TWO_MEMBERS + b"\0\0", b"Content-Encoding: GZIP"), "noindex", "-"),
        (page_of(b"<p>Tides", b"Content-Encoding: none"), "ok", "-"),
        (page_of(b"<p>Tides", b"Content-Encoding: br"), "network_error", "decoding"),
        (raw(b"HTTP/1.1 103 Early Hints\r\n\r\n"), "network_error", None),
        (raw(b"HTTP/1.1 099 Low\r\nContent-Length: 0\r\n\r\n"), "network_error", "protocol"),
        ("{site}/endless-headers", "network_error", "protocol"),
    ],
    ids=[
        "gzip members",
        "no real coding",
        "unasked coding",
        "no final status",
        "status 99",
        "endless headers",
    ],
)
def test_odd_responses(url, outcome, failure, crawl):
    [row] = crawl("--timeout", "5", url).rows
    assert row["outcome"] == outcome
    assert failure in (None, row["failure"])


def test_a_servers_control_characters_never_reach_the_terminal(crawl):
    done = crawl(raw(b"HTTP/1.1 301 Moved\r\nLocation: /a\x1b[2J\x9b?\x07b\r\nContent-Length: 0\r\n\r\n"))
    assert done.rows[0]["final_url"].endswith("/a%1B[2J%9B?%07b")


def test_a_fault_of_our_own_is_not_held_against_the_site(crawl, tmp_path):
    done = crawl("--cacert", str(tmp_path / "absent.pem"), "{tls}/ok", "{site}/ok", status=1)
    assert done.outcomes == ["ok"]
    assert "not the site's" in done.stderr


def test_running_out_of_file_handles_is_not_a_refused_connection(crawl):
    urls = [f"{{site}}/page/{number}" for number in range(100)]
    done = crawl("--parallel", "100", *urls, status=1, **limit(resource.RLIMIT_NOFILE, 16))
    assert set(done.outcomes) == {"ok"}
    assert len(done.rows) + done.stderr.count("not the site's") == len(urls)


def test_500_concurrent_visits_fetch_robots_txt_once(crawl, site):
    urls = [f"{{slow}}/page/{number}" for number in range(500)]
    assert crawl("--parallel", "500", *urls).outcomes == ["ok"] * 500
    assert site.paths("slow").count("/robots.txt") == 1


def test_no_page_is_fetched_while_robots_txt_answers_503(crawl, site):
    done = crawl("{outage}/a", "{outage}/b", "{outage}/c")
    assert done.outcomes == ["robots_unreachable"] * 3
    assert site.paths("outage") == ["/robots.txt"]


def test_a_request_that_dies_is_not_repeated(crawl, site):
    crawl("{site}/fault/empty-reply")
    assert site.paths("site") == ["/robots.txt", "/fault/empty-reply"]


def test_a_range_goes_with_pages_and_a_language_with_every_request(crawl, site):
    crawl("--header", "Range: bytes=0-9", "--header", "Accept-Language: de", "{site}/to-other")
    assert [request["path"] for request in site.log if "range" in request["headers"]] == ["/to-other"]
    assert [request["headers"].get("accept-language") for request in site.log] == ["de"] * 4


def test_credentials_stop_at_the_first_hop_to_another_origin(crawl, site):
    assert crawl(*SECRETS, "{site}/to-other-and-back").outcomes == ["ok"]
    for secret in ("authorization", "cookie"):
        sent = [(request["origin"], request["path"]) for request in site.log if secret in request["headers"]]
        assert sent == [("site", "/robots.txt"), ("site", "/to-other-and-back")]


def test_cookies_are_not_kept(crawl, site):
    crawl("{site}/set-cookie")
    assert ["cookie" in request["headers"] for request in site.log] == [False] * 3


def test_asking_about_googlebot_is_not_posing_as_it(crawl, site):
    crawl("--agent", "Googlebot", "{site}/ok")
    [agent] = {request["headers"]["user-agent"] for request in site.log}
    assert "crawlrules" in agent and "google" not in agent.lower()
    crawl("--user-agent", "ExampleBot/1.0", "{site}/ok")
    assert site.log[-1]["headers"]["user-agent"] == "ExampleBot/1.0"


@pytest.fixture
def crawl_by_name(crawl, site):
    public, to_site = named(site, "public.test", "site")
    _, to_other = named(site, "internal.test", "other")
    return lambda *first: crawl("--resolve", to_site, "--resolve", to_other, *first, f"{public}/to-name")


def test_a_hop_to_a_name_with_a_private_address_is_refused(crawl_by_name, site):
    assert crawl_by_name().outcomes == ["redirect_error"]
    assert site.paths("other") == []


def test_that_hop_is_followed_on_a_network_said_to_be_private(crawl_by_name):
    assert crawl_by_name("--private").outcomes == ["ok"]


def test_that_hop_cannot_ride_on_an_earlier_connection(crawl_by_name, site):
    internal, _ = named(site, "internal.test", "other")
    assert crawl_by_name("--parallel", "1", f"{internal}/first").outcomes == ["ok", "redirect_error"]
    assert site.paths("other") == ["/robots.txt", "/first"]


def test_a_proxy_in_the_environment_is_not_used(crawl, site):
    assert crawl("{site}/ok", env={"http_proxy": site.origins["other"], "no_proxy": ""}).outcomes == ["ok"]
    assert site.paths("other") == []


def test_a_crawl_delay_of_a_day_gives_a_time_to_come_back(crawl, site):
    start = time.time()
    rows = crawl("--parallel", "1", "{delay}/first", "{delay}/second").rows
    assert time.time() - start < 5
    assert [row["outcome"] for row in rows] == ["ok", "-"]
    assert int(rows[1]["retry_at"]) == pytest.approx(start + DAY, abs=6)
    assert site.paths("delay") == ["/robots.txt", "/first"]


def test_it_waits_out_a_short_retry_after(crawl):
    start = time.time()
    done = crawl("--parallel", "1", "{site}/status/429?retry_after=1", "{site}/ok")
    assert done.outcomes == ["server_error", "ok"]
    assert time.time() - start >= 1


LINKS = "{site}/links?to=/a,a%23part,{other}/away,mailto:x@example.com,/private/page,/links?to=/deep,/b"


@pytest.mark.parametrize(
    ("budget", "fetched"),
    [("0", []), ("1", ["/a"]), ("100", ["/a", "/links?to=/deep", "/b", "/deep"])],
)
def test_links_are_followed_within_the_origin_and_the_budget(budget, fetched, crawl, site):
    crawl("--parallel", "1", "--links", budget, LINKS)
    assert site.paths("site")[2:] == fetched
    assert site.paths("other") == []


@pytest.mark.parametrize(
    ("html", "fetched"),
    [
        (b"<base href=/docs/><a href='a?x=1&amp;y'>A</a><a rel='ugc NoFollow' href=b>B", ["/docs/a?x=1&y"]),
        (b"<meta name=robots content=nofollow><a href=/a>A</a>", []),
        (b"<b>" * 2000, []),
    ],
    ids=["base and rel", "nofollow page", "deep nesting"],
)
def test_links_follow_the_pages_markup(html, fetched, crawl, site):
    crawl("--links", "9", page_of(html))
    assert site.paths("site")[2:] == fetched


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "usage"),
        (["example.com"], "no scheme"),
        (["--parallel", "0", "{site}/"], "--parallel cannot be 0"),
        (["--timeout", "nan", "{site}/"], "--timeout cannot be nan"),
        (["{site}/", "--links"], "--links needs a value"),
    ],
)
def test_a_bad_command_line_fetches_nothing(arguments, cause, crawl, site):
    assert cause in crawl(*arguments, status=2).stderr
    assert site.log == []
