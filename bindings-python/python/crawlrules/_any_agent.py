"""One robots.txt file for interfaces that name the crawler with each question."""

from urllib.parse import urlsplit, urlunsplit

from ._native import Robots

# A program that sends a different User-Agent each time must not grow without bound.
_MOST_AGENTS = 64


class AnyAgent:
    """A base for stand-ins. For speed, each asks `_compiled` itself, and `_allowed` if that raises."""

    _profile: str | None = None

    def __init__(self, body: bytes = b"") -> None:
        self._body = body
        self._compiled: dict[str | bytes, Robots] = {}

    def _robots(self, agent: str | bytes) -> Robots:
        robots = self._compiled.get(agent)
        if robots is None:
            if len(self._compiled) >= _MOST_AGENTS:
                self._compiled.clear()
            robots = self._compiled[agent] = Robots(self._body, agent_text(agent), self._profile)
        return robots

    def _allowed(self, url: str | bytes, agent: str | bytes) -> bool:
        robots = self._robots(agent)
        try:
            return robots.allowed(url)
        except ValueError:
            # The originals also take the empty string, and schemes such as ftp.
            parts = urlsplit(url if isinstance(url, str) else url.decode(errors="replace"))
            if url and not parts.netloc:
                raise
            return robots.allowed(urlunsplit(("http", "host", parts.path, parts.query, "")))


def agent_text(agent: str | bytes) -> str:
    """The originals give a crawler with no name the `*` group."""
    return (agent if isinstance(agent, str) else agent.decode("latin-1")).strip() or "*"
