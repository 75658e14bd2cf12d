"""Credentials, `public_only`, proxies and the User-Agent."""

import itertools
import socket

import httpx
import pytest
import requests

import crawlrules

SECRETS = {
    "headers": {"X-Api-Key": "key", "Accept-Language": "fr"},
    "auth": ("me", "pw"),
    "cookies": {"id": "7"},
}
SECRET_NAMES = {"authorization", "cookie", "x-api-key", "x-token"}
# A documentation address (RFC 5737). Tests only hand it to the check, and never connect to it.
PUBLIC = "192.0.2.1"


def by_name(site, name, path):
    return site.url("{site}" + path).replace("127.0.0.1", name)


def test_credentials_stay_on_the_first_origin(inspect, site):
    inspect("{site}/to-other-and-back", settings=SECRETS, headers={"X-Token": "token"})
    assert [(r["origin"], r["path"], SECRET_NAMES & set(r["headers"])) for r in site.log] == [
        ("site", "/robots.txt", SECRET_NAMES),
        ("site", "/to-other-and-back", SECRET_NAMES),
        ("other", "/robots.txt", set()),
        ("other", "/to-site", set()),
        ("site", "/ok", set()),
    ]
    assert {request["headers"]["accept-language"] for request in site.log} == {"fr"}


def test_credentials_do_not_follow_robots_txt_to_another_origin(inspect, site):
    inspect("{moved}/ok", settings={**SECRETS, "params": {"key": "secret"}})
    (hop,) = [request for request in site.log if request["origin"] == "other"]
    assert (hop["path"], SECRET_NAMES & set(hop["headers"])) == ("/robots.txt", set())


def test_headers_that_describe_a_page_do_not_go_with_robots_txt(inspect, site):
    inspect("{site}/ok", headers={"Range": "bytes=0-9", "If-None-Match": '"7"', "Accept": "text/html"})
    sent = [[r["headers"].get(name) for name in ("range", "if-none-match", "accept")] for r in site.log]
    assert sent == [[None, None, "*/*"], ["bytes=0-9", '"7"', "text/html"]]


def test_a_request_hook_signs_only_for_the_first_origin(site):
    with httpx.Client(event_hooks={"request": [lambda r: r.headers.update({"X-Token": "t"})]}) as client:
        crawlrules.inspect(site.url("{site}/to-other"), client=client)
    assert {(r["origin"], "x-token" in r["headers"]) for r in site.log} == {("site", True), ("other", False)}


def test_cookies_are_not_kept(inspect, site):
    assert len(inspect("{site}/set-cookie").hops) == 1
    assert not any("cookie" in request["headers"] for request in site.log)


@pytest.mark.parametrize("make", [lambda: httpx.Client(follow_redirects=True), requests.Session])
def test_the_client_is_left_as_it_was(site, make):
    with make() as client:
        headers = dict(client.headers)
        crawlrules.inspect(site.url("{site}/set-cookie"), client=client)
        assert (dict(client.headers), len(client.cookies)) == (headers, 0)
        assert str(client.get(site.url("{site}/set-cookie")).url) == site.url("{site}/ok")
        assert client.cookies["seen"] == "1"


def test_a_session_does_not_retry(site):
    with requests.Session() as session:
        retry = requests.adapters.Retry(3, status_forcelist=[503])
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
        assert crawlrules.inspect(site.url("{site}/status/503"), client=session).verdict.status == 503
    assert site.paths("site") == ["/robots.txt", "/status/503"]


def test_an_httpx_transport_does_not_retry(names):
    look_ups = []
    names["down.test"] = lambda: look_ups.append(1) or socket.gaierror(socket.EAI_AGAIN, "later")
    with httpx.Client(transport=httpx.HTTPTransport(retries=2)) as client:
        assert crawlrules.inspect("http://down.test/", client=client).verdict.failure == "dns_temporary"
    assert len(look_ups) == 1


def test_a_trusted_certificate_is_accepted(inspect, site, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(site.certificate))
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(site.certificate))
    assert inspect("{tls}/moved").verdict.outcome == "ok"
    assert inspect("{tls}/drip", timeout=0.5).verdict.failure == "timeout"


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ({}, crawlrules.USER_AGENT),
        ({"settings": {}}, crawlrules.USER_AGENT),
        ({"settings": {"headers": {"User-Agent": "Mine/1"}}}, "Mine/1"),
        ({"headers": {"User-Agent": "Mine/2"}}, "Mine/2"),
    ],
)
def test_the_user_agent_is_ours_unless_one_is_set(inspect, site, options, sent):
    inspect("{site}/to-other", "Googlebot", **options)
    assert {request["headers"]["user-agent"] for request in site.log} == {sent}


def test_a_hop_to_a_name_with_a_private_address_is_refused(inspect, site, names):
    names.update({"public.test": "127.0.0.1", "internal.test": "127.0.0.1"})
    verdict = inspect(by_name(site, "public.test", "/to-name")).verdict
    assert (verdict.outcome, verdict.rule) == ("redirect_error", "redirect.private_target")
    assert site.paths("other") == []
    assert inspect(by_name(site, "public.test", "/to-name"), private=True).verdict.outcome == "ok"


def test_a_name_that_changes_its_answer_is_refused_once_connected(inspect, site, names):
    answers = itertools.chain([PUBLIC], itertools.repeat("127.0.0.1"))
    names.update({"public.test": "127.0.0.1", "internal.test": answers.__next__})
    assert inspect(by_name(site, "public.test", "/to-name")).verdict.rule == "redirect.private_target"
    assert site.paths("other") == []


def test_an_open_connection_is_no_way_round(site, names):
    names.update({"public.test": "127.0.0.1", "internal.test": "127.0.0.1"})
    with httpx.Client() as client:
        client.get(site.url("{other}/ok").replace("127.0.0.1", "internal.test"))
        visit = crawlrules.inspect(by_name(site, "public.test", "/to-name"), client=client)
    assert (visit.verdict.rule, site.paths("other")) == ("redirect.private_target", ["/ok"])


def test_a_proxy_is_used_and_resolves_the_names(inspect, site):
    visit = inspect("http://public.test/to-name", settings={"proxy": site.origins["site"]})
    assert visit.verdict.outcome == "ok"
    assert site.paths("site")[0] == "http://public.test/robots.txt"
    assert site.paths("site")[-1].startswith("http://internal.test:")


def test_a_dead_proxy_is_raised_and_starts_no_outage(inspect, site):
    crawler = crawlrules.Crawler()
    with pytest.raises((httpx.ProxyError, requests.exceptions.ProxyError)):
        inspect("{site}/ok", crawler=crawler, settings={"proxy": site.origins["refused"]})
    assert inspect("{site}/ok", crawler=crawler).verdict.outcome == "ok"


@pytest.mark.parametrize(
    ("code", "failure"), [(socket.EAI_NONAME, "dns_not_found"), (socket.EAI_AGAIN, "dns_temporary")]
)
def test_a_dns_failure_keeps_its_kind(inspect, names, code, failure):
    names["down.test"] = socket.gaierror(code, "injected")
    verdict = inspect("http://down.test/").verdict
    assert (verdict.outcome, verdict.failure) == ("robots_unreachable", failure)
