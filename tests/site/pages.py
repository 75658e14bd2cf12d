"""What the site answers. A path that is not scripted here is an ordinary page.

    /status/N              that status; ?retry_after=SECONDS adds the header
    /chain/N               N permanent redirects, the last of them to /chain/0
    /redirect?to=URL       a 302, or ?status=N
    /links?to=URL,URL      a page that links to these
    /raw?hex=HEX           those bytes, as the whole response
    /late                  a page, after `slow_seconds`
    /fault/NAME            see FAULTS
    /to-name               a hop to http://internal.test:PORT/ok, with the port of `other`. Follow it only
                           with an injected resolver, starting from a name such as public.test

and those of REDIRECTS and PAGES.
"""

import functools
import gzip
import socket
import struct
import zlib

PAGE = b"<!doctype html><title>Tides</title><p>High water comes twice a day, a little later each time.</p>"
NOINDEX = b'<!doctype html><meta name="robots" content="noindex">' + PAGE
RULES = b"User-agent: *\nDisallow: /private/\n"
TEXT = {"Content-Type": "text/plain"}
GZIP = {"Content-Encoding": "gzip"}
STALL_SECONDS = 30


def head(status, headers):
    fields = {"Content-Type": "text/html; charset=utf-8", **headers}
    lines = [f"HTTP/1.1 {status} Scripted", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
    return "\r\n".join(lines).encode("latin-1")


def send(exchange, status, body=b"", headers=None):
    exchange.wfile.write(head(status, {"Content-Length": len(body), **(headers or {})}) + body)


def send_and_close(exchange, data):
    exchange.wfile.write(data)
    exchange.close_connection = True


def half(status=200, body=PAGE):
    return head(status, {"Content-Length": len(body), "Connection": "close"}) + body[: len(body) // 2]


def stall(exchange, data=b""):
    send_and_close(exchange, data)
    exchange.site.closing.wait(STALL_SECONDS)


def reset(exchange, data=b""):
    send_and_close(exchange, data)
    # A reset discards what the client has not read yet.
    exchange.site.closing.wait(0.2 if data else 0)
    exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    exchange.connection.close()


def drip(exchange, data):
    """One byte every tenth of a second, so that no timer between reads ever fires."""
    send_and_close(exchange, data)
    for _ in range(STALL_SECONDS * 10):
        if exchange.site.closing.wait(0.1):
            break
        exchange.wfile.write(b"a")


@functools.cache
def bomb(start):
    """About 1 MB that inflates to 1 GiB. A full flush makes each block stand alone, so it can be repeated."""
    block, count = start.ljust(1 << 20), 1024
    deflate = zlib.compressobj(9, wbits=-15)
    packed = deflate.compress(block) + deflate.flush(zlib.Z_FULL_FLUSH)
    checksum = functools.reduce(lambda so_far, _: zlib.crc32(block, so_far), range(count), 0)
    trailer = struct.pack("<II", checksum, len(block) * count)
    return gzip.compress(b"")[:10] + packed * count + deflate.flush() + trailer


def early_hints(exchange):
    exchange.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </style.css>; rel=preload\r\n\r\n")
    send(exchange, 200, PAGE)


def late(exchange):
    exchange.site.closing.wait(exchange.site.settings["slow_seconds"])
    send(exchange, 200, PAGE)


def links(exchange):
    anchors = "".join(f'<a href="{target}">more</a>' for target in exchange.query["to"].split(","))
    send(exchange, 200, PAGE + anchors.encode())


def redirect(exchange, status, location):
    port = exchange.site.origins["other"].rpartition(":")[2]
    send(exchange, status, headers={"Location": location.format(**exchange.site.origins, other_port=port)})


def slow_robots(exchange):
    exchange.site.closing.wait(exchange.site.settings["slow_seconds"])
    send(exchange, 200, RULES, TEXT)


CHUNKED = head(200, {"Transfer-Encoding": "chunked", "Connection": "close"})
FAULTS = {
    "reset": reset,
    "reset-in-body": lambda x: reset(x, half()),
    "timeout": stall,
    "timeout-in-body": lambda x: stall(x, half()),
    "empty-reply": lambda x: send_and_close(x, b""),
    "truncated": lambda x: send_and_close(x, half()),
    "bad-chunk": lambda x: send_and_close(x, CHUNKED + b"5\r\nhello\r\nzz\r\nworld\r\n0\r\n\r\n"),
    "bad-gzip": lambda x: send(x, 200, PAGE, GZIP),
    "not-http": lambda x: send_and_close(x, b"220 mail.test ready\r\n\r\n"),
}

# Headers are sent as Latin-1, so each character here is one byte.
REDIRECTS = {
    "/moved": (301, "/ok"),
    "/temporary": (302, "/moved"),
    "/to-404": (301, "/status/404"),
    "/loop/a": (302, "/loop/b"),
    "/loop/b": (302, "/loop/a"),
    "/loop/self": (301, "/loop/self"),
    "/to-blocked": (301, "/private/page"),
    "/to-other": (302, "{other}/ok"),
    "/to-other-blocked": (302, "{other}/other-private/page"),
    "/to-other-and-back": (302, "{other}/to-site"),
    "/to-site": (302, "{site}/ok"),
    "/to-outage": (302, "{outage}/ok"),
    "/to-name": (302, "http://internal.test:{other_port}/ok"),
    "/location/utf8": (301, "/caf\xc3\xa9"),
    "/location/e9": (301, "/caf\xe9"),
    "/location/empty": (301, ""),
    "/location/invalid": (301, "http://[broken/"),
    "/location/mailto": (301, "mailto:someone@example.com"),
}

PAGES = {
    "/redirect": lambda x: redirect(x, int(x.query.get("status", 302)), x.query["to"]),
    "/links": links,
    "/raw": lambda x: send_and_close(x, bytes.fromhex(x.query["hex"])),
    "/endless-headers": lambda x: stall(x, b"HTTP/1.1 200 OK\r\n" + b"X-Filler: %s\r\n" % (b"a" * 999) * 999),
    "/location/missing": lambda x: send(x, 301),
    "/refresh": lambda x: send(x, 200, b'<meta http-equiv="refresh" content="0; url=/ok">' + PAGE),
    "/noindex": lambda x: send(x, 200, NOINDEX),
    "/noindex-header": lambda x: send(x, 200, PAGE, {"X-Robots-Tag": "noindex"}),
    "/empty": lambda x: send(x, 200),
    "/set-cookie": lambda x: send(x, 302, headers={"Location": "/ok", "Set-Cookie": "seen=1; Path=/"}),
    "/gzip/noindex": lambda x: send(x, 200, gzip.compress(NOINDEX), GZIP),
    "/gzip/bomb": lambda x: send(x, 200, bomb(PAGE), GZIP),
    "/gzip/cut": lambda x: send(x, 200, gzip.compress(PAGE)[:60], GZIP),
    "/late": late,
    "/early-hints": early_hints,
    "/accepted-slowly": lambda x: stall(x, half(202, PAGE * 2)),
    "/drip": lambda x: drip(x, head(200, {"Content-Length": 1000})),
    "/drip-in-head": lambda x: drip(x, b"HTTP/1.1 200 OK\r\nX-Slow: "),
    **{f"/fault/{name}": fault for name, fault in FAULTS.items()},
}

ROBOTS = {
    "site": lambda x: send(x, 200, RULES, TEXT),
    "tls": lambda x: send(x, 200, RULES, TEXT),
    "other": lambda x: send(x, 200, b"User-agent: *\nDisallow: /other-private/\n", TEXT),
    "outage": lambda x: send(x, 503) if x.site.settings["outage"] else send(x, 200, RULES, TEXT),
    "delay": lambda x: send(x, 200, RULES + b"Crawl-delay: 86400\n", TEXT),
    "slow": slow_robots,
    "paced": lambda x: send(x, 200, RULES + b"Crawl-delay: 0.3\n", TEXT),
    "cut_404": lambda x: send_and_close(x, half(404)),
    "missing": lambda x: send(x, 404, RULES, TEXT),
    "moved": lambda x: redirect(x, 301, "{other}/robots.txt"),
    "cut": lambda x: send_and_close(x, half(200, RULES)),
    "cut_gzip": lambda x: send(x, 200, gzip.compress(RULES)[:25], GZIP),
    "bomb": lambda x: send(x, 200, bomb(RULES), GZIP),
    "not_http": FAULTS["not-http"],
}


def answer(exchange, path):
    folder, _, last = path.rpartition("/")
    if path == "/robots.txt":
        ROBOTS[exchange.server.name](exchange)
    elif path in PAGES:
        PAGES[path](exchange)
    elif path in REDIRECTS:
        redirect(exchange, *REDIRECTS[path])
    elif folder == "/chain" and last != "0":
        redirect(exchange, 301, f"/chain/{int(last) - 1}")
    elif folder == "/status":
        wait = {"Retry-After": exchange.query["retry_after"]} if "retry_after" in exchange.query else {}
        send(exchange, int(last), b"" if last in ("204", "304") else PAGE, wait)
    else:
        send(exchange, 200, PAGE)
