"""A response body, decompressed as it arrives. Clients inflate without bound, and accept a cut stream."""

import zlib
from collections.abc import Iterable

ACCEPT_ENCODING = "gzip, deflate"

_INFLATABLE = {b"gzip", b"x-gzip", b"deflate"}
# Servers also send values such as "none" and "UTF-8", which browsers ignore.
_CODINGS = _INFLATABLE | {b"br", b"zstd", b"compress"}
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_BARE_DEFLATE = -zlib.MAX_WBITS


class Body:
    """Holds at most `limit` bytes. What cannot be decoded raises `zlib.error`."""

    def __init__(self, limit: int, headers: Iterable[tuple[bytes, bytes]] = ()) -> None:
        self.data = bytearray()
        self._limit = limit
        declared = b",".join(value for name, value in headers if name.lower() == b"content-encoding")
        self._codings = [name for name in map(bytes.strip, declared.lower().split(b",")) if name in _CODINGS]
        self._inflater: zlib._Decompress | None = None
        self._unread = b""

    @property
    def is_full(self) -> bool:
        return len(self.data) >= self._limit

    def feed(self, chunk: bytes) -> None:
        if not self._codings:
            self.data += chunk[: self._limit - len(self.data)]
            return
        self._unread += chunk
        while self._unread and not self.is_full:
            if self._inflater is None or self._inflater.eof:
                if len(self._unread) < len(_GZIP_MAGIC):
                    return
                # RFC 1952 §2.2: members may follow one another. Anything else after the end is padding.
                if self._inflater and not self._unread.startswith(_GZIP_MAGIC):
                    self._unread = self._unread[: len(_GZIP_MAGIC)]
                    return
                self._inflater = zlib.decompressobj(self._format())
            self.data += self._inflater.decompress(self._unread, self._limit - len(self.data))
            self._unread = self._inflater.unused_data

    def finish(self) -> None:
        """Checks, after the last chunk, that the compressed stream was whole."""
        is_cut = not self._inflater.eof if self._inflater else bool(self._unread)
        if is_cut and not self.is_full:
            raise zlib.error("the compressed body ends early")

    def _format(self) -> int:
        if len(self._codings) > 1 or self._codings[0] not in _INFLATABLE:
            raise zlib.error(f"Content-Encoding {b', '.join(self._codings).decode()} was not asked for")
        # RFC 9110 §8.4.1.2: some servers send deflate without the header of RFC 1950 §2.2.
        has_header = self._unread[0] & 0x0F == 8 and int.from_bytes(self._unread[:2]) % 31 == 0
        is_bare = self._codings[0] == b"deflate" and not has_header and self._unread[:2] != _GZIP_MAGIC
        return _BARE_DEFLATE if is_bare else _GZIP_OR_ZLIB
