import asyncio
import functools
import os
import socket

import httpx
import pytest
import requests

import crawlrules


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The resolver. A name maps to an address, an error, or a function that gives one. No other is found."""
    known = {"127.0.0.1": "127.0.0.1"}

    def resolve(host, port, *_arguments, **_options):
        name = host.decode() if isinstance(host, bytes) else host.encode("idna").decode()
        answer = known.get(name, socket.gaierror(socket.EAI_NONAME, "no such name"))
        answer = answer() if callable(answer) else answer
        if isinstance(answer, Exception):
            raise answer
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (answer, int(port or 0)))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    for variable in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    return known


def with_httpx(url, *arguments, settings=None, **options):
    with httpx.Client(**(settings or {})) as client:
        return crawlrules.inspect(url, *arguments, client=client, **options)


def with_httpx_async(url, *arguments, settings=None, **options):
    async def run():
        async with httpx.AsyncClient(**(settings or {})) as client:
            return await crawlrules.inspect_async(url, *arguments, client=client, **options)

    return asyncio.run(run())


def with_requests(url, *arguments, settings=None, **options):
    settings = settings or {}
    with requests.Session() as session:
        session.headers.update(settings.get("headers", {}))
        session.cookies.update(settings.get("cookies", {}))
        session.auth, session.params = settings.get("auth"), settings.get("params", {})
        session.proxies = {"http": settings["proxy"]} if "proxy" in settings else {}
        return crawlrules.inspect(url, *arguments, client=session, **options)


@pytest.fixture(params=[with_httpx, with_httpx_async, with_requests])
def inspect(request, site):
    """Each client. It takes `{site}` and the like in the URL, and a client's `settings` in httpx's words."""
    return functools.wraps(request.param)(lambda url, *a, **k: request.param(site.url(url), *a, **k))


def with_engine_async(url, *arguments, **options):
    return asyncio.run(crawlrules.inspect_async(url, *arguments, **options))


@pytest.fixture(params=[crawlrules.inspect, with_engine_async, with_httpx, with_httpx_async, with_requests])
def any_inspect(request, site):
    """The engine too, which does not see `names`. So use it only where no name is looked up."""
    return functools.wraps(request.param)(lambda url, *a, **k: request.param(site.url(url), *a, **k))
