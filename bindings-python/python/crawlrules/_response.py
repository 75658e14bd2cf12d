"""A page's response, for callers that ask to keep it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class Headers(Mapping[str, str]):
    """Names may be given in any case. Repeated headers are joined with commas, and values are Latin-1."""

    def __init__(self, pairs: Iterable[tuple[bytes, bytes]]) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in pairs:
            self._values.setdefault(name.decode("latin-1").lower(), []).append(value.decode("latin-1"))

    def get_list(self, name: str) -> list[str]:
        """Each value apart, as Set-Cookie needs."""
        return list(self._values.get(name.lower(), ()))

    def __getitem__(self, name: str) -> str:
        return ", ".join(self._values[name.lower()])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Headers({dict(self)})"


class Response(NamedTuple):
    """The body is decoded, and cut at the crawler's size limit."""

    status: int
    headers: Headers
    body: bytes
