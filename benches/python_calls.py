"""Times every other public call through the Python binding, on small and large inputs."""

import pickle
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import lxml.html
from measure import File, race, read_workload, row

import crawlrules as cr

Item = TypeVar("Item")
URL, NOW, HTML = "https://example.com/a", 1.8e9, [("Content-Type", "text/html")]


def each(name: str, items: Sequence[Item], call: Callable[[Item], object]) -> None:
    def run() -> None:
        for item in items:
            call(item)

    row(name, *race(len(items), run, passes=5))


def pages(kind: str) -> None:
    bodies = [file.read_bytes() for file in sorted((Path(sys.argv[1]).parent / "pages" / kind).iterdir())]
    ours, theirs = race(
        len(bodies),
        lambda: [cr.classify_response(URL, 200, HTML, body) for body in bodies],
        lambda: [lxml.html.document_fromstring(body) for body in bodies],
        passes=20,
    )
    row(f"judging real {kind} pages", ours, "`lxml.html` parsing", theirs, 2)


def large_page() -> None:
    # Links are no text of the page's own, so this one is read to its end.
    body = (
        b"<title>Index</title>"
        + b'<li class="entry"><a href="/page?id=1">A page of the site</a></li>\n' * 30_000
    )
    ours, theirs = race(
        1, lambda: cr.classify_response(URL, 200, HTML, body), lambda: lxml.html.document_fromstring(body)
    )
    row("judging a 2 MB page of links", ours, "`lxml.html` parsing", theirs, 2)


def state(files: list[File]) -> None:
    crawler, origins = cr.Crawler(), [f"https://site{site}.example/" for site in range(len(files))]
    for origin, file in zip(origins, files, strict=True):
        visit = crawler.visit(origin)
        visit.next(NOW)
        visit.respond(NOW, 200, (), file.body)
    each("`Crawler.save`, all origins", [crawler], cr.Crawler.save)
    each("`Crawler.load`, all origins", [crawler.save()], cr.Crawler.load)
    each("`save_origin`", origins, crawler.save_origin)
    each("`load_origin`", [crawler.save_origin(origin) for origin in origins], crawler.load_origin)
    each(
        "pickling a `Robots`",
        [cr.Robots(f.body) for f in files],
        lambda robots: pickle.loads(pickle.dumps(robots)),
    )
    cache = cr.RobotsCache()
    each("`RobotsCache.respond`", files, lambda f: cache.respond(NOW, 200, (), f.body))
    each("`RobotsCache.check`", origins, lambda url: cache.check(NOW, url))
    each("a `RedirectChain` of one hop", origins, lambda url: cr.RedirectChain(url).follow(301, "/b"))
    history, verdicts = cr.History(), [cr.classify(200), cr.classify(503)]
    each("`History.record`", range(2000), lambda at: history.record(NOW + at, verdicts[at % 2]))
    each("`History.status`, 10,000 verdicts", [None] * 10, history.status)


def robots_txt(files: list[File]) -> None:
    large = b"User-agent: *\n" + b"".join(b"Disallow: /%d/page\n" % number for number in range(24_000))
    each("`explain`", [(cr.Robots(f.body), f.urls[0]) for f in files], lambda pair: pair[0].explain(pair[1]))
    each(
        "`allowed`, a URL to escape",
        [cr.Robots(f.body) for f in files],
        lambda robots: robots.allowed(URL + "/café au lait"),
    )
    each("`Robots`, 500 KiB", [large], cr.Robots)
    each("`lint`", [f.body for f in files], cr.lint)
    each("`lint`, 500 KiB", [large], cr.lint)
    each(
        "`diff`, 100 URLs",
        range(1, len(files)),
        lambda at: cr.diff(files[at - 1].body, files[at].body, files[at].urls),
    )
    each("`robots_url`", files[0].urls, cr.robots_url)


if __name__ == "__main__":
    pages("content")
    pages("error")
    large_page()
    each("`classify_error`, a name", ["ENOTFOUND", "timeout"] * 1000, cr.classify_error)
    each("`classify_error`, an exception", [ConnectionResetError(104, "reset")] * 1000, cr.classify_error)
    workload = read_workload()
    robots_txt(workload)
    state(workload)
