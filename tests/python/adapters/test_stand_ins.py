"""The stand-ins against the originals: where they agree, and each difference that the docs list."""

import http.client
import urllib.error
import urllib.robotparser
from datetime import time

import protego
import pytest

from crawlrules.protego import Protego
from crawlrules.robotparser import RobotFileParser
from crawlrules.scrapy import RobotsParser

FILE = """\
User-agent: examplebot
Allow: /cart/help
Disallow: /cart
Crawl-delay: 5
Request-rate: 3/20
Visit-time: 0600-0845

User-agent: *
Disallow: /admin

Sitemap: https://shop.test/sitemap.xml
Host: shop.test
"""
URLS = ["/", "", "/cart", "/cart/help", "https://shop.test/admin?x", "ftp://shop.test/cart", "/café"]


def parsed(kind, text):
    parser = kind()
    parser.parse(text.splitlines())
    return parser


@pytest.mark.parametrize("text", [FILE, ""])
@pytest.mark.parametrize("agent", ["examplebot", "ExampleBot/2.0", "other", "*", ""])
def test_an_ordinary_file_gets_the_originals_answers(text, agent):
    def of_protego(robots):
        methods = [robots.crawl_delay, robots.request_rate, robots.visit_time]
        facts = [list(robots.sitemaps), robots.preferred_host, *(method(agent) for method in methods)]
        return facts, [robots.can_fetch(url=url, user_agent=agent) for url in URLS]

    def of_urllib(robots):
        facts = [
            robots.site_maps(),
            robots.crawl_delay(agent),
            robots.request_rate(agent),
            robots.mtime() > 0,
        ]
        return facts, [robots.can_fetch(useragent=agent, url=url) for url in URLS]

    assert of_protego(Protego.parse(text)) == of_protego(protego.Protego.parse(text))
    assert of_urllib(parsed(RobotFileParser, text)) == of_urllib(
        parsed(urllib.robotparser.RobotFileParser, text)
    )
    for_scrapy = RobotsParser.from_crawler(None, text.encode())
    assert [for_scrapy.allowed(url.encode(), agent.encode()) for url in URLS] == of_protego(
        Protego.parse(text)
    )[1]


ALL = "User-agent: *\n"
BROWSER = "Mozilla/5.0 (X11; Linux x86_64) Chrome/120.0 Safari/537.36"


@pytest.mark.parametrize(
    ("text", "agent", "url", "allowed"),
    [
        ("User-agent: Safari\nDisallow: /", BROWSER, "/", True),
        ("User-agent: example\nDisallow: /", "examplebot", "/", True),
        ("User-agent: examplebot/1.0\nDisallow: /", "examplebot", "/", False),
        ("User-agent: a\nCrawl-delay: 1\nUser-agent: b\nDisallow: /", "a", "/", False),
        ("\ufeffUser-agent: *\nDisallow: /", "a", "/", False),
        (ALL + "#\n" * 260_000 + "Disallow: /", "a", "/", True),
        (ALL + "Disallow: /\nAllow: /d/index.html", "a", "/d/", False),
        (ALL + "Disallow: /", "Googlebot", "/robots.txt", False),
        (ALL + "Disallow: /%7Ea", "Googlebot", "/~a", True),
        (ALL + "Disallow: /", "AdsBot-Google", "/", True),
        (ALL + "Disallow: /b", "a", "/a/../b", False),
        ("User-agent: a\nNoindex: /x\nUser-agent: b\nDisallow: /", "a", "/", False),
        (ALL + "Disallow: /a$", "a", "/a$b", True),
        (ALL + "Disallow: https://shop.test/a", "a", "/https://shop.test/a", True),
        (ALL + "Disallow: /a:b", "a", "/a%3Ab", True),
        (ALL + "Disallowed: /a", "a", "/a", False),
        (ALL + "Disallow /a b", "a", "/a b", True),
        (ALL + "Disallow: /a\x0cDisallow: /b", "a", "/b", True),
        ("User-agent: *bot\nDisallow: /", "bot", "/", True),
        ("User-agent: examplebot news\nDisallow: /", "examplebot", "/", False),
        ("User-agent: Googlebot\nDisallow: /", "Google-InspectionTool", "/", False),
        (ALL + "Disallow: /\nAllow: /d/index.htm", "Googlebot", "/d/", True),
        (ALL + "Disallow: /a b", "Googlebot", "/a%20b", True),
    ],
    ids=range(23),
)
def test_where_protego_differs(text, agent, url, allowed):
    assert Protego.parse(text).can_fetch(url, agent) is allowed
    assert protego.Protego.parse(text).can_fetch(url, agent) is not allowed


@pytest.mark.parametrize(
    ("text", "agent", "url", "allowed"),
    [
        (ALL + "Disallow: /*.pdf$", "a", "/x.pdf", False),
        (ALL + "Disallow: /\nAllow: /open", "a", "/open", True),
        (ALL + "\nDisallow: /", "a", "/", False),
        (ALL + "Disallow: /a\n\n" + ALL + "Disallow: /b", "a", "/b", False),
        ("User-agent: bot\nDisallow: /", "examplebot", "/", True),
        (ALL + "Disallow: /a/b", "a", "/a%2Fb", True),
        (ALL + "Disallow: /", "a", "/robots.txt", True),
    ],
)
def test_where_urllib_differs(text, agent, url, allowed):
    # Only our side is asserted, because the original changes from one Python release to the next.
    assert parsed(RobotFileParser, text).can_fetch(agent, url) is allowed


def test_delays_and_rates():
    text = ALL + "Crawl-delay: 2.5\nCrawl-delay: 1\nRequest-rate: 1/5m 0600-0845"
    assert Protego.parse(text).crawl_delay("a") == 2.5
    assert Protego.parse(text).request_rate("a") == (1, 300, time(6), time(8, 45))
    assert parsed(RobotFileParser, text).crawl_delay("a") == 3


def test_misuse_raises():
    with pytest.raises(TypeError):
        Protego.parse(FILE.encode())
    with pytest.raises(ValueError, match="scheme"):
        Protego.parse(FILE).can_fetch("examplebot", "https://shop.test/cart")


def test_the_flags_of_robot_file_parser():
    parser = RobotFileParser("https://shop.test/robots.txt")
    assert (parser.host, parser.path, parser.can_fetch("a", "/")) == ("shop.test", "/robots.txt", False)
    parser.allow_all = True
    assert parser.can_fetch("a", "/")
    parser.disallow_all = True
    assert not parser.can_fetch("a", "/")


@pytest.mark.parametrize(
    ("url", "answers"),
    [
        ("{site}/robots.txt", [True, False]),
        ("{moved}/robots.txt", [True, True]),
        ("{missing}/robots.txt", [True, True]),
        ("{site}/status/403", [True, True]),
        ("{site}/status/429", [False, False]),
        ("{outage}/robots.txt", [False, False]),
    ],
)
def test_read(site, url, answers):
    parser = RobotFileParser(site.url(url))
    parser.read()
    assert [parser.can_fetch("a", path) for path in ["/", "/private/"]] == answers


def test_a_later_read_ends_an_outage(site):
    parser = RobotFileParser(site.url("{outage}/robots.txt"))
    parser.read()
    site.settings["outage"] = 0
    parser.read()
    assert parser.can_fetch("a", "/")


@pytest.mark.parametrize(
    ("origin", "error"), [("refused", urllib.error.URLError), ("cut", http.client.IncompleteRead)]
)
def test_read_raises_what_the_original_does(site, origin, error):
    with pytest.raises(error):
        RobotFileParser(site.origins[origin] + "/robots.txt").read()
