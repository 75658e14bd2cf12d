"""The class for the ROBOTSTXT_PARSER setting."""

from typing import Self

from scrapy.crawler import Crawler
from scrapy.robotstxt import RobotParser

from .._any_agent import AnyAgent


class RobotsParser(AnyAgent, RobotParser):
    """It is never told robots.txt's status, so outages need RobotsMiddleware."""

    @classmethod
    def from_crawler(cls, crawler: Crawler | None, robotstxt_body: bytes) -> Self:
        parser = cls(robotstxt_body)
        parser._profile = crawler.settings.get("CRAWLRULES_PROFILE") if crawler else None
        return parser

    def allowed(self, url: str | bytes, user_agent: str | bytes) -> bool:
        return self._allowed(url, user_agent)

    def crawl_delay(self, user_agent: str | bytes) -> float | None:
        return self._robots(user_agent).crawl_delay

    def sitemaps(self) -> list[str]:
        return self._robots("*").sitemaps
