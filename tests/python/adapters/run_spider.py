"""Runs a real Scrapy spider in its own process, as Twisted's reactor starts only once."""

import json
import socket
import subprocess
import sys
import time

MIDDLEWARE = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        "crawlrules.scrapy.RobotsMiddleware": 100,
    }
}
DEFAULTS = {
    "ROBOTSTXT_OBEY": True,
    "RETRY_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "INFO",
    "DOWNLOAD_DELAY": 0,
}


def crawl(urls, settings, *, speed=1, awaited=(), meta=None):
    """The spider's pages, errors, signals, stats and log. `speed` hurries the clock of crawlrules alone."""
    job = json.dumps([urls, DEFAULTS | settings, speed, awaited, meta or {}])
    done = subprocess.run([sys.executable, __file__, job], capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout) | {"log": done.stderr}


def inject_resolver():
    def resolve(host, port, *_arguments, **_options):
        if host not in ("127.0.0.1", "public.test", "internal.test", "rebinding.test"):
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", ("127.0.0.1", int(port or 0)))]

    def resolve_for_the_check(host, *arguments, **options):
        # Twisted connects by gethostbyname, so this public address is only ever looked at.
        if host == "rebinding.test":
            return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", ("192.0.2.1", 0))]
        return resolve(host, *arguments, **options)

    socket.getaddrinfo = resolve_for_the_check
    socket.gethostbyname = lambda host: resolve(host, 0)[0][4][0]


def hurry_clock(speed):
    from types import SimpleNamespace

    from crawlrules.scrapy import middleware, robots_download, waiting

    started, call_later, sleep = time.time(), waiting.call_later, middleware.sleep
    clock = SimpleNamespace(time=lambda: started + (time.time() - started) * speed)
    middleware.time = robots_download.time = waiting.time = clock
    waiting.call_later = lambda seconds, *rest: call_later(seconds / speed, *rest)
    middleware.sleep = lambda seconds: sleep(seconds / speed)


def main(urls, settings, speed, awaited, meta):
    import scrapy
    from scrapy.crawler import AsyncCrawlerProcess

    import crawlrules

    result = {"pages": [], "errors": [], "parsed": []}

    class Spider(scrapy.Spider):
        name = "test"

        async def start(self):
            for url in urls:
                yield scrapy.Request(
                    url, errback=self.failed, meta={"start": url} | meta, dont_filter="loop" in url
                )
            for url in awaited:
                result["pages"].append((await self.crawler.engine.download_async(scrapy.Request(url))).url)

        def parse(self, response):
            result["pages"].append(response.url)
            yield from response.follow_all(css="a", errback=self.failed)

        def failed(self, failure):
            try:
                verdict = crawlrules.classify_error(failure)
                kind = verdict.failure or verdict.outcome
            except ValueError:
                kind = type(failure.value).__name__
            error = {"start": failure.request.meta.get("start"), "url": failure.request.url, "kind": kind}
            result["errors"].append(error | {"retry_at": getattr(failure.value, "retry_at", None)})

    def parsed(robotparser, request, response):
        result["parsed"].append([response.url, robotparser.allowed("/private/x", b"Scrapy/2")])

    inject_resolver()
    hurry_clock(speed)
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(Spider)
    crawler.signals.connect(parsed, scrapy.signals.robots_parsed)
    process.crawl(crawler)
    process.start()
    print(json.dumps(result | {"stats": crawler.stats.get_stats()}, default=str))


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
