"""Fetching with a requests Session.

`Session.send` keeps cookies, parses Location and reads a redirect's whole body even when it follows
nothing, so the request goes straight to the session's adapter.
"""

import contextlib
import copy
import http.client
import socket
from collections.abc import Mapping
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.hooks import default_hooks, dispatch_hook
from requests.utils import default_user_agent, select_proxy

from ._exchange import Exchange
from ._guards import PrivateAddressError, request_headers, require_public_address, require_public_name

_CHUNK_BYTES = 64 * 1024


def fetch(session: requests.Session, headers: Mapping[str, str], exchange: Exchange) -> None:
    step = exchange.step
    request = _prepare(session, headers, exchange)
    settings: Any = session.merge_environment_settings(step.url, {}, True, None, None)
    if not step.send_credentials:
        settings["cert"] = None
    with contextlib.ExitStack() as closing:
        adapter = session.get_adapter(step.url)
        if isinstance(adapter, HTTPAdapter):
            public_only = step.public_only and not select_proxy(step.url, settings["proxies"])
            adapter = _watched_adapter(adapter, exchange, public_only, closing)
        response = adapter.send(request, timeout=exchange.timeout, **settings)
        # These are only the hooks of `session.auth`: Digest answers its challenge in one.
        response = dispatch_hook("response", request.hooks, response, timeout=exchange.timeout, **settings)
        raw = closing.enter_context(response).raw
        pairs = ((name.encode("latin-1"), value.encode("latin-1")) for name, value in raw.headers.items())
        reader = exchange.begin(response.status_code, pairs)
        if raw.chunked:
            exchange.read(reader, raw.stream(_CHUNK_BYTES, decode_content=False))
        else:
            # `stream` would wait for all those bytes here, and lose the part that came before a timeout.
            exchange.read(reader, iter(lambda: raw.read1(_CHUNK_BYTES, decode_content=False), b""))


def _prepare(session: Any, headers: Mapping[str, str], exchange: Exchange) -> requests.PreparedRequest:
    step = exchange.step
    preparer = requests.Session.__new__(requests.Session)
    vars(preparer).update(vars(session), headers={}, params={}, hooks=default_hooks())
    if not step.send_credentials:
        # `trust_env` would add the password from .netrc.
        vars(preparer).update(auth=None, cookies=requests.cookies.RequestsCookieJar(), trust_env=False)
    sent = request_headers(session.headers, default_user_agent(), headers, step)
    request = preparer.prepare_request(requests.Request("GET", step.url, sent))
    # requests respells escapes, and the spelling is what robots.txt was asked about.
    request.url = step.url
    return request


class _FinalResponse(http.client.HTTPResponse):
    """http.client skips only status 100, and takes a 103 for the answer. This has it skip those too."""

    def _read_status(self) -> tuple[str, int, str]:
        version, status, reason = super()._read_status()  # type: ignore[misc]
        is_interim = http.client.SWITCHING_PROTOCOLS < status < http.client.OK
        return version, http.client.CONTINUE if is_interim else status, reason


def _watched_adapter(
    original: HTTPAdapter, exchange: Exchange, public_only: bool, closing: contextlib.ExitStack
) -> HTTPAdapter:
    """A copy with no retries, that opens its own connection with the original's TLS and proxy settings."""

    def own_pool(*arguments: Any, **options: Any) -> Any:
        pool: Any = copy.copy(original.get_connection_with_tls_context(*arguments, **options))
        pool.pool, pool.block = pool.QueueCls(1), False
        pool.ConnectionCls = _watched_connection(pool.ConnectionCls, exchange, public_only)
        return closing.enter_context(pool)

    # copy.copy would go through __getstate__, which drops a subclass's fields.
    adapter = object.__new__(type(original))
    vars(adapter).update(
        vars(original),
        max_retries=requests.adapters.Retry(0, read=False),  # type: ignore[attr-defined]
        get_connection_with_tls_context=own_pool,
    )
    return adapter


def _watched_connection(base: Any, exchange: Exchange, public_only: bool) -> type:
    class Connection(base):  # type: ignore[misc]
        response_class = _FinalResponse

        def _new_conn(self) -> socket.socket:
            if public_only:
                require_public_name(self.host)
            connected: socket.socket = super()._new_conn()
            if public_only:
                try:
                    require_public_address(connected.getpeername()[0])
                except PrivateAddressError:
                    connected.close()
                    raise
            exchange.socket = connected
            return connected

        def getresponse(self) -> Any:
            # TLS has replaced the socket by now.
            exchange.socket = getattr(self.sock, "socket", self.sock)
            return super().getresponse()

    return Connection
