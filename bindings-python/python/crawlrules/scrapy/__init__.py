"""For Scrapy: a ROBOTSTXT_PARSER, and a downloader middleware with robots.txt's whole life cycle."""

from .addon import RobotsAddon
from .middleware import RequestHeld, RobotsMiddleware
from .parser import RobotsParser

__all__ = ["RequestHeld", "RobotsAddon", "RobotsMiddleware", "RobotsParser"]
