"""What a paused crawl keeps in JOBDIR: the requests that were held, and the reasons for holding them."""

import logging
import pickle
from pathlib import Path

from scrapy import Request, Spider
from scrapy.utils.request import request_from_dict

from .._native import Crawler

logger = logging.getLogger(__name__)


class JobFile:
    """A pickle, as Scrapy's own queues in that folder are."""

    def __init__(self, folder: str) -> None:
        self._path = Path(folder, "crawlrules.state")
        self._path.parent.mkdir(parents=True, exist_ok=True)

    def write(self, spider: Spider, crawlers: dict[str, Crawler], held: list[Request]) -> list[Request]:
        """Returns the requests that cannot be saved, such as those whose callback is a lambda."""
        saved, lost = [], []
        for request in held:
            try:
                saved.append(pickle.dumps(request.to_dict(spider=spider)))
            except (ValueError, TypeError, AttributeError, pickle.PicklingError):
                lost.append(request)
        draft = self._path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps((crawlers, saved)))
        draft.replace(self._path)
        logger.info("Saved %d held requests to %s", len(saved), self._path)
        return lost

    def read(self, spider: Spider) -> tuple[dict[str, Crawler], list[Request]]:
        if not self._path.exists():
            return {}, []
        crawlers, saved = pickle.loads(self._path.read_bytes())
        return crawlers, [request_from_dict(pickle.loads(request), spider=spider) for request in saved]
